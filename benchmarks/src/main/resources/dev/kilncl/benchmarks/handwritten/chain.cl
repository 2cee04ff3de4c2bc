kernel void multiply(global const float *a, global const float *b, global float *out) {
  int i = get_global_id(0);
  out[i] = a[i] * b[i];
}

kernel void gather(global const float *x, global const int *places, global float *out) {
  int i = get_global_id(0);
  out[i] = x[places[i]];
}

kernel void add(global const float *a, global const float *b, global float *out) {
  int i = get_global_id(0);
  out[i] = a[i] + b[i];
}

kernel void limit(float most, global const float *x, global float *out) {
  int i = get_global_id(0);
  out[i] = x[i] > most ? most : x[i];
}
