kernel void matmul(int n, global const float *restrict a, global const float *restrict b,
                   global float *restrict c) {
  int column = get_global_id(0);
  int row = get_global_id(1);
  float sum = 0.0f;
  for (int k = 0; k < n; k++) {
    sum += a[row * n + k] * b[k * n + column];
  }
  c[row * n + column] = sum;
}

// The same loop, for compilers that neither unroll it nor simplify its addresses by themselves.
kernel void matmul_unrolled(int n, global const float *restrict a, global const float *restrict b,
                            global float *restrict c) {
  int column = get_global_id(0);
  int row = get_global_id(1);
  a += row * n;
  b += column;
  float sum = 0.0f;
#pragma unroll 8
  for (int k = 0; k < n; k++, b += n) {
    sum += a[k] * *b;
  }
  c[row * n + column] = sum;
}
