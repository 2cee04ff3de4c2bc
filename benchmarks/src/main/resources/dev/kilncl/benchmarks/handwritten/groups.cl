// The kernels of LocalMemory.java, line by line.
#pragma OPENCL FP_CONTRACT OFF

#define SIDE 16
#define ITEMS 256
#define RADIUS 3
#define IN global const float *restrict
#define OUT global float *restrict
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

kernel void transpose(int n, IN in, OUT out) {
  local float tile[SIDE * (SIDE + 1)];
  int x = get_local_id(0);
  int y = get_local_id(1);
  tile[y * (SIDE + 1) + x] = in[get_global_id(1) * n + get_global_id(0)];
  SYNC;
  out[(get_group_id(0) * SIDE + y) * n + get_group_id(1) * SIDE + x] = tile[x * (SIDE + 1) + y];
}

kernel void multiply(int n, IN a, IN b, OUT c) {
  local float left[SIDE * SIDE];
  local float right[SIDE * SIDE];
  int x = get_local_id(0);
  int y = get_local_id(1);
  float sum = 0;
  for (int from = 0; from < n; from += SIDE) {
    left[y * SIDE + x] = a[get_global_id(1) * n + from + x];
    right[y * SIDE + x] = b[(from + y) * n + get_global_id(0)];
    SYNC;
    for (int k = 0; k < SIDE; k++) {
      sum += left[y * SIDE + k] * right[k * SIDE + x];
    }
    SYNC;
  }
  c[get_global_id(1) * n + get_global_id(0)] = sum;
}

kernel void smooth(IN in, OUT out) {
  local float near[ITEMS + 2 * RADIUS];
  int own = get_local_id(0);
  near[own] = in[get_global_id(0)];
  if (own < 2 * RADIUS) {
    near[ITEMS + own] = in[get_global_id(0) + ITEMS];
  }
  SYNC;
  float sum = 0;
  for (int k = 0; k <= 2 * RADIUS; k++) {
    sum += near[own + k];
  }
  out[get_global_id(0)] = sum;
}

kernel void sum(IN in, OUT out) {
  local float sums[ITEMS];
  int own = get_local_id(0);
  sums[own] = in[get_global_id(0)];
  for (int half_ = ITEMS / 2; half_ > 0; half_ /= 2) {
    SYNC;
    if (own < half_) {
      sums[own] += sums[own + half_];
    }
  }
  if (own == 0) {
    out[get_group_id(0)] = sums[0];
  }
}

kernel void scan(IN in, OUT out) {
  local float sums[ITEMS];
  int own = get_local_id(0);
  sums[own] = in[get_global_id(0)];
  for (int reach = 1; reach < ITEMS; reach *= 2) {
    SYNC;
    float before = own >= reach ? sums[own - reach] : 0;
    SYNC;
    sums[own] += before;
  }
  out[get_global_id(0)] = sums[own];
}

kernel void attract(int n, IN places, OUT pulls) {
  local float others[ITEMS];
  float place = places[get_global_id(0)];
  float pull = 0;
  for (int from = 0; from < n; from += ITEMS) {
    others[get_local_id(0)] = places[from + get_local_id(0)];
    SYNC;
    for (int k = 0; k < ITEMS; k++) {
      float apart = others[k] - place;
      pull += apart / (apart * apart + 0.01f);
    }
    SYNC;
  }
  pulls[get_global_id(0)] = pull;
}
