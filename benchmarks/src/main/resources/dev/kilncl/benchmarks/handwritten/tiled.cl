#define TILE 16

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void tiled(int n, global const float *restrict a, global const float *restrict b,
           global float *restrict c) {
  local float left[TILE][TILE];
  local float right[TILE][TILE];
  int x = get_local_id(0);
  int y = get_local_id(1);
  int column = get_global_id(0);
  int row = get_global_id(1);
  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < TILE; k++) {
      sum += left[y][k] * right[k][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
