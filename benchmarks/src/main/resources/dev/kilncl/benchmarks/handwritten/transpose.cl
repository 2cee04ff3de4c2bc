kernel void by_writes(int side, global const float *restrict in, global float *restrict out) {
  int row = get_global_id(0);
  int column = get_global_id(1);
  out[column * side + row] = in[row * side + column];
}

kernel void by_reads(int side, global const float *restrict in, global float *restrict out) {
  int column = get_global_id(0);
  int row = get_global_id(1);
  out[column * side + row] = in[row * side + column];
}
