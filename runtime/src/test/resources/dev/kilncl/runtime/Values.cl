// The device side of Values.java. The tests keep indices in range, and launches in one piece.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define INDEX const int i = get_global_id(0); if (i >= count) return

typedef struct { int x; float y; } Point;
typedef struct { uchar unused; } Empty;
typedef struct {
  uchar z; double d; char b; ushort c; int color; Empty e; Point p; short s; long l;
} Mixed;

kernel void nothing(void) {}

kernel void shift(uint count, global Mixed *in, int io, global Mixed *out, int oo,
                  global uchar *written) {
  INDEX;
  Mixed m = in[io + i];
  m.z = !m.z; m.d += 1; m.b++; m.c++; m.color = (m.color + 1) % 3; m.p.x++; m.s++; m.l++;
  out[oo + i] = m;
  if (written) written[i] = 1;
}

kernel void fill(uint count, int x, float y, int color, global Point *points, global uchar *pw,
                 global int *colors, global uchar *cw) {
  INDEX;
  points[i].x = x;
  points[i].y = y;
  if (pw) pw[i] = 1;
  colors[i] = color;
  if (cw) cw[i] = 1;
}

kernel void number(uint count, int n, global int *plain, global int *evens, global uchar *written) {
  INDEX;
  plain[i] = n;
  evens[i] = n;
  if (written) written[i] = 1;
}

kernel void layer(uint count, int layers, int rows, int columns, global int *cube, global int *out,
                  global int *bias) {
  INDEX;
  out[i] += cube[(layers - 1) * rows * columns + i] + bias[0];
}

// Only the first three groups leave a share, so the host has others to skip.
#define FIRST_OF_GROUP(sharers) \
  const uint sharers = min((uint) get_num_groups(0), 3u), group = get_group_id(0); \
  if (get_local_id(0) > 0 || group >= sharers || group >= count) return; \
  filled[group] = 1

kernel void total(uint count, global Point *points, int po, global Point *partials,
                  global int *filled) {
  FIRST_OF_GROUP(sharers);
  Point sum = {0, 0};
  for (uint k = group; k < count; k += sharers) {
    sum.x += points[po + k].x;
    sum.y += points[po + k].y;
  }
  partials[group] = sum;
}

kernel void last(uint count, global int *partials, global int *filled) {
  FIRST_OF_GROUP(sharers);
  partials[group] = group + (count - 1 - group) / sharers * sharers;
}

kernel void fail(int site, global int *faults, int slot) {
  if (get_global_id(0) != 2) return;
  faults[16 * slot] = site;
  faults[16 * slot + 4] = 2;
}

kernel void say(uint count, global int *fails, global int *output, global int *faults, int slot) {
  INDEX;
  if (output[0] <= output[1]) {
    int at = atomic_add(output, 7);
    if (at + 7 <= output[1]) {
      output[at] = 1;
      output[at + 1] = -5;
      output[at + 2] = -1;
      output[at + 3] = as_int(1.5f);
      output[at + 5] = 'k';
    }
  }
  if (fails[0]) faults[16 * slot] = 5;
}

kernel void probe(global int *out) {
  if (get_global_id(0) > 0) return;
  out[0] = KILN_ASSERTS_0;
  out[1] = KILN_ASSERTS_1;
  out[2] = get_local_size(0);
}
