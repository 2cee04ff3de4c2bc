kernel void stencil(int side, global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int z = get_global_id(2);
  int plane = side * side;
  int at = z * plane + y * side + x;
  float value = in[at];
  if (x > 0 && y > 0 && z > 0 && x < side - 1 && y < side - 1 && z < side - 1) {
    value = 0.4f * value + 0.1f * (in[at - 1] + in[at + 1] + in[at - side] + in[at + side] +
                                   in[at - plane] + in[at + plane]);
  }
  out[at] = value;
}
