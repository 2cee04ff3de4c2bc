// The linear algebra and statistics of PolyBench/GPU.
// Each kernel takes its extents first.

kernel void copy(
    int i_extent,
    global const float *restrict from,
    global float *restrict to) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  to[i] = from[i];
}

kernel void scaledProduct(
    int i_extent, int j_extent,
    int n,
    float alpha,
    float beta,
    global const float *restrict a,
    global const float *restrict b,
    global float *restrict c) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  c[i * n + j] *= beta;
  for (int k = 0; k < n; k++) {
    c[i * n + j] += alpha * a[i * n + k] * b[k * n + j];
  }
}

kernel void product(
    int i_extent, int j_extent,
    int n,
    global const float *restrict a,
    global const float *restrict b,
    global float *restrict c) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  c[i * n + j] = 0;
  for (int k = 0; k < n; k++) {
    c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

kernel void rankUpdate(
    int i_extent, int j_extent,
    int n,
    float alpha,
    float beta,
    global const float *restrict a,
    global float *restrict c) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  c[i * n + j] *= beta;
  for (int k = 0; k < n; k++) {
    c[i * n + j] += alpha * a[i * n + k] * a[j * n + k];
  }
}

kernel void twoRankUpdates(
    int i_extent, int j_extent,
    int n,
    float alpha,
    float beta,
    global const float *restrict a,
    global const float *restrict b,
    global float *restrict c) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  c[i * n + j] *= beta;
  for (int k = 0; k < n; k++) {
    c[i * n + j] += alpha * a[i * n + k] * b[j * n + k] + alpha * b[i * n + k] * a[j * n + k];
  }
}

kernel void timesVector(
    int i_extent,
    int n,
    global const float *restrict a,
    global const float *restrict x,
    global float *restrict y) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  y[i] = 0;
  for (int k = 0; k < n; k++) {
    y[i] += a[i * n + k] * x[k];
  }
}

kernel void transposedTimesVector(
    int j_extent,
    int n,
    global const float *restrict a,
    global const float *restrict x,
    global float *restrict y) {
  int j = get_global_id(0);
  if (j >= j_extent) {
    return;
  }
  y[j] = 0;
  for (int k = 0; k < n; k++) {
    y[j] += a[k * n + j] * x[k];
  }
}

kernel void addTimesVector(
    int i_extent,
    int n,
    global const float *restrict a,
    global const float *restrict x,
    global float *restrict y) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  for (int k = 0; k < n; k++) {
    y[i] += a[i * n + k] * x[k];
  }
}

kernel void addTransposedTimesVector(
    int j_extent,
    int n,
    global const float *restrict a,
    global const float *restrict x,
    global float *restrict y) {
  int j = get_global_id(0);
  if (j >= j_extent) {
    return;
  }
  for (int k = 0; k < n; k++) {
    y[j] += a[k * n + j] * x[k];
  }
}

kernel void twoTimesVector(
    int i_extent,
    int n,
    float alpha,
    float beta,
    global const float *restrict a,
    global const float *restrict b,
    global const float *restrict x,
    global float *restrict t,
    global float *restrict y) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  t[i] = 0;
  y[i] = 0;
  for (int k = 0; k < n; k++) {
    t[i] += a[i * n + k] * x[k];
    y[i] += b[i * n + k] * x[k];
  }
  y[i] = alpha * t[i] + beta * y[i];
}

kernel void columnNorm(
    int only_extent,
    int n,
    int at,
    global const float *restrict a,
    global float *restrict r) {
  int only = get_global_id(0);
  if (only >= only_extent) {
    return;
  }
  float squares = 0;
  for (int k = 0; k < n; k++) {
    squares += a[k * n + at] * a[k * n + at];
  }
  r[at * n + at + only] = sqrt(squares);
}

kernel void normalise(
    int i_extent,
    int n,
    int at,
    global const float *restrict a,
    global const float *restrict r,
    global float *restrict q) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  q[i * n + at] = a[i * n + at] / r[at * n + at];
}

kernel void project(
    int j_extent,
    int n,
    int at,
    global float *restrict a,
    global float *restrict r,
    global const float *restrict q) {
  int j = get_global_id(0);
  if (j >= j_extent) {
    return;
  }
  if (j > at) {
    r[at * n + j] = 0;
    for (int k = 0; k < n; k++) {
      r[at * n + j] += q[k * n + at] * a[k * n + j];
    }
    for (int k = 0; k < n; k++) {
      a[k * n + j] -= q[k * n + at] * r[at * n + j];
    }
  }
}

kernel void means(
    int j_extent,
    int n,
    global const float *restrict data,
    global float *restrict mean) {
  int j = get_global_id(0);
  if (j >= j_extent) {
    return;
  }
  mean[j] = 0;
  for (int k = 0; k < n; k++) {
    mean[j] += data[k * n + j];
  }
  mean[j] /= n;
}

kernel void deviations(
    int j_extent,
    int n,
    global const float *restrict data,
    global const float *restrict mean,
    global float *restrict spread) {
  int j = get_global_id(0);
  if (j >= j_extent) {
    return;
  }
  spread[j] = 0;
  for (int k = 0; k < n; k++) {
    spread[j] += (data[k * n + j] - mean[j]) * (data[k * n + j] - mean[j]);
  }
  spread[j] = sqrt(spread[j] / n);
}

kernel void centre(
    int i_extent, int j_extent,
    int n,
    global const float *restrict data,
    global const float *restrict mean,
    global float *restrict out) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  out[i * n + j] = data[i * n + j] - mean[j];
}

kernel void standardise(
    int i_extent, int j_extent,
    int n,
    float root,
    global const float *restrict data,
    global const float *restrict mean,
    global const float *restrict spread,
    global float *restrict out) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  out[i * n + j] = (data[i * n + j] - mean[j]) / (root * spread[j]);
}

kernel void columnProducts(
    int i_extent,
    int n,
    global const float *restrict data,
    global float *restrict out) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  for (int j = i; j < n; j++) {
    out[i * n + j] = 0;
    for (int k = 0; k < n; k++) {
      out[i * n + j] += data[k * n + i] * data[k * n + j];
    }
    out[j * n + i] = out[i * n + j];
  }
}
