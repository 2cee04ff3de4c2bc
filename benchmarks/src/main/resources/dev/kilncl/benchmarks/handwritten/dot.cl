#define MAX_GROUP 1024

void store_group_sum(float4 sum, local float *sums, global float *partials) {
  uint item = get_local_id(0);
  sums[item] = (sum.x + sum.y) + (sum.z + sum.w);
  for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) {
      sums[item] += sums[item + step];
    }
  }
  if (item == 0) {
    partials[get_group_id(0)] = sums[0];
  }
}

// Neighbouring work-items read neighbouring vectors, as a GPU wants.
kernel void dot4_strided(int vectors, global const float4 *restrict x,
                         global const float4 *restrict y, global float *restrict partials) {
  local float sums[MAX_GROUP];
  float4 sum = 0.0f;
  int stride = get_global_size(0);
  for (int i = get_global_id(0); i < vectors; i += stride) {
    sum += x[i] * y[i];
  }
  store_group_sum(sum, sums, partials);
}

// Each work-item reads a run of its own, as a CPU wants.
kernel void dot4_blocked(int vectors, global const float4 *restrict x,
                         global const float4 *restrict y, global float *restrict partials) {
  local float sums[MAX_GROUP];
  float4 sum = 0.0f;
  int share = (vectors + get_global_size(0) - 1) / get_global_size(0);
  int first = get_global_id(0) * share;
  int end = min(first + share, vectors);
  for (int i = first; i < end; i++) {
    sum += x[i] * y[i];
  }
  store_group_sum(sum, sums, partials);
}
