kernel void saxpy(float a, global const float *restrict x, global float *restrict y) {
  size_t i = get_global_id(0);
  y[i] = a * x[i] + y[i];
}

kernel void saxpy4(float a, global const float4 *restrict x, global float4 *restrict y) {
  size_t i = get_global_id(0);
  y[i] = a * x[i] + y[i];
}
