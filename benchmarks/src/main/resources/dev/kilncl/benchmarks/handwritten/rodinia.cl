// Six computations of Rodinia.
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

kernel void conduct(
    int y_extent, int x_extent,
    int n,
    global const float *restrict power,
    global const float *restrict in,
    global float *restrict out) {
  int y = get_global_id(1);
  int x = get_global_id(0);
  if (y >= y_extent || x >= x_extent) {
    return;
  }
  float here = in[y * n + x];
  float down = in[max(y - 1, 0) * n + x] + in[min(y + 1, n - 1) * n + x] - 2 * here;
  float across = in[y * n + max(x - 1, 0)] + in[y * n + min(x + 1, n - 1)] - 2 * here;
  out[y * n + x] = here + 0.1f * (power[y * n + x] + 0.9f * down + 1.1f * across + 0.2f * (80 - here));
}

kernel void coefficients(
    int y_extent, int x_extent,
    int n,
    float noise,
    global const float *restrict image,
    global float *restrict c) {
  int y = get_global_id(1);
  int x = get_global_id(0);
  if (y >= y_extent || x >= x_extent) {
    return;
  }
  float here = image[y * n + x];
  float north = image[max(y - 1, 0) * n + x] - here;
  float south = image[min(y + 1, n - 1) * n + x] - here;
  float west = image[y * n + max(x - 1, 0)] - here;
  float east = image[y * n + min(x + 1, n - 1)] - here;
  float gradient = (north * north + south * south + west * west + east * east) / (here * here);
  float laplacian = (north + south + west + east) / here;
  float level = 1 + 0.25f * laplacian;
  float variation = (0.5f * gradient - 0.0625f * laplacian * laplacian) / (level * level);
  float value = 1 / (1 + (variation - noise) / (noise * (1 + noise)));
  c[y * n + x] = value < 0 ? 0 : value > 1 ? 1 : value;
}

kernel void diffuse(
    int y_extent, int x_extent,
    int n,
    global const float *restrict image,
    global const float *restrict c,
    global float *restrict out) {
  int y = get_global_id(1);
  int x = get_global_id(0);
  if (y >= y_extent || x >= x_extent) {
    return;
  }
  int at = y * n + x;
  int below = min(y + 1, n - 1) * n + x;
  int right = y * n + min(x + 1, n - 1);
  float here = image[at];
  float own = image[max(y - 1, 0) * n + x] + image[y * n + max(x - 1, 0)] - 2 * here;
  out[at] = here + 0.125f * (c[at] * own + c[below] * (image[below] - here) + c[right] * (image[right] - here));
}

kernel void extend(
    int x_extent,
    int n,
    int row,
    global const int *restrict wall,
    global const int *restrict in,
    global int *restrict out) {
  int x = get_global_id(0);
  if (x >= x_extent) {
    return;
  }
  int least = min(in[max(x - 1, 0)], min(in[x], in[min(x + 1, n - 1)]));
  out[x] = least + wall[row * n + x];
}

kernel void distances(
    int i_extent,
    float latitude,
    float longitude,
    global const float *restrict places,
    global float *restrict out) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  float north = places[2 * i] - latitude;
  float east = places[2 * i + 1] - longitude;
  out[i] = sqrt(north * north + east * east);
}

kernel void assign(
    int i_extent,
    int clusters,
    int features,
    global const float *restrict points,
    global const float *restrict centres,
    global int *restrict nearest) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  int best = 0;
  float least = FLT_MAX;
  for (int c = 0; c < clusters; c++) {
    float sum = 0;
    for (int k = 0; k < features; k++) {
      float off = points[i * features + k] - centres[c * features + k];
      sum += off * off;
    }
    if (sum < least) {
      least = sum;
      best = c;
    }
  }
  nearest[i] = best;
}

kernel void multipliers(
    int i_extent,
    int n,
    int at,
    global const float *restrict a,
    global float *restrict m) {
  int i = get_global_id(0);
  if (i >= i_extent) {
    return;
  }
  m[at + 1 + i] = a[(at + 1 + i) * n + at] / a[at * n + at];
}

kernel void eliminate(
    int i_extent, int j_extent,
    int n,
    int at,
    global const float *restrict m,
    global float *restrict a) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= i_extent || j >= j_extent) {
    return;
  }
  a[(at + 1 + i) * n + at + j] -= m[at + 1 + i] * a[at * n + at + j];
}
