kernel void histogram(global const float *restrict values, float low, float scale,
                      global int *restrict counts) {
  atomic_inc(counts + (int) ((values[get_global_id(0)] - low) * scale));
}
