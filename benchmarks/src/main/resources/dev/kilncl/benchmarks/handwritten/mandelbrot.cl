kernel void mandelbrot(int size, float scale, int limit, global int *restrict counts) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  float cr = -2.0f + x * scale;
  float ci = -1.25f + y * scale;
  float zr = 0.0f;
  float zi = 0.0f;
  int steps = 0;
  while (steps < limit && zr * zr + zi * zi <= 4.0f) {
    float next = zr * zr - zi * zi + cr;
    zi = 2.0f * zr * zi + ci;
    zr = next;
    steps++;
  }
  counts[y * size + x] = steps;
}
