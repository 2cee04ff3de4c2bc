kernel void convolution(int side, int radius, global const float *restrict weights,
                        global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  float sum = 0.0f;
  for (int dy = -radius; dy <= radius; dy++) {
    global const float *row = in + clamp(y + dy, 0, side - 1) * side;
    for (int dx = -radius; dx <= radius; dx++) {
      sum += *weights++ * row[clamp(x + dx, 0, side - 1)];
    }
  }
  out[y * side + x] = sum;
}
