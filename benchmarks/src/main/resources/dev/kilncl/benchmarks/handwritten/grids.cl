// The convolutions and the field solver of PolyBench/GPU.
// Each kernel takes its extents first.

kernel void convolvePlane(
    int i_extent, int j_extent,
    int n,
    global const float *restrict a,
    global float *restrict b) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  if (i > 0 && j > 0 && i < n - 1 && j < n - 1) {
    int at = i * n + j;
    float above = 0.1f * a[at - n - 1] + 0.3f * a[at - n] - 0.2f * a[at - n + 1];
    float level = 0.4f * a[at - 1] + 0.9f * a[at] - 0.6f * a[at + 1];
    float below = 0.7f * a[at + n - 1] - 0.5f * a[at + n] + 0.8f * a[at + n + 1];
    b[at] = above + level + below;
  }
}

kernel void convolveCube(
    int i_extent, int j_extent, int k_extent,
    int n,
    global const float *restrict a,
    global float *restrict b) {
  int i = get_global_id(2);
  int j = get_global_id(1);
  int k = get_global_id(0);
  if (i >= i_extent || j >= j_extent || k >= k_extent) {
    return;
  }
  if (i > 0 && j > 0 && k > 0 && i < n - 1 && j < n - 1 && k < n - 1) {
    int plane = n * n;
    int at = i * plane + j * n + k;
    float front = 2 * a[at - plane - n - 1] + 3 * a[at - plane - n + 1] - 4 * a[at - plane + 1] + 5 * a[at - plane + n + 1];
    float middle = 6 * a[at - n] - 7 * a[at] + 8 * a[at + n];
    float back = 9 * a[at + plane - n - 1] - 2 * a[at + plane - n + 1] + 3 * a[at + plane + 1] + 4 * a[at + plane + n + 1];
    b[at] = front + middle + back;
  }
}

kernel void updateEy(
    int i_extent, int j_extent,
    int n,
    int step,
    global const float *restrict source,
    global const float *restrict hz,
    global float *restrict ey) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  if (i == 0) {
    ey[j] = source[step];
  } else {
    ey[i * n + j] -= 0.5f * (hz[i * n + j] - hz[(i - 1) * n + j]);
  }
}

kernel void updateEx(
    int i_extent, int j_extent,
    int n,
    global const float *restrict hz,
    global float *restrict ex) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  if (j > 0) {
    ex[i * n + j] -= 0.5f * (hz[i * n + j] - hz[i * n + j - 1]);
  }
}

kernel void updateHz(
    int i_extent, int j_extent,
    int n,
    global const float *restrict ex,
    global const float *restrict ey,
    global float *restrict hz) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  if (i < n - 1 && j < n - 1) {
    hz[i * n + j] -= 0.7f * (ex[i * n + j + 1] - ex[i * n + j] + ey[(i + 1) * n + j] - ey[i * n + j]);
  }
}
