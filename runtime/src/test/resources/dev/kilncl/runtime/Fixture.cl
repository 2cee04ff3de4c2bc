// The device side of Fixture.java. Only saxpy checks its indices: the tests keep the rest in range.
#if KILN_PROGRAM == 0
void fault(global int *faults, int slot, int site, int index, int length, int i) {
  global int *record = faults + 16 * slot;
  if (atomic_cmpxchg(record, 0, site) == 0) {
    record[1] = index;
    record[2] = length;
    record[4] = i;
  }
}

void share(long value, local long *values, global long *partials) {
  values[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    long total = 0;
    for (uint k = 0; k < get_local_size(0); k++) total += values[k];
    partials[get_group_id(0)] = total;
  }
}

kernel void saxpy_fast(int first, uint count, float a, global float *x, int xo, global float *y,
                       int yo) {
  uint start = 4 * get_global_id(0);
  for (uint k = start; k < min(start + 4, count); k++) y[yo + first + k] += a * x[xo + first + k];
}

kernel void saxpy_checked(int first, uint count, float a, global float *x, int xo, int xn,
                          global float *y, int yo, int yn, global int *faults, int slot) {
  if (get_global_id(0) >= count) return;
  int i = first + get_global_id(0);
  if (i >= xn || i >= yn) fault(faults, slot, 1, i, i >= xn ? xn : yn, i);
  else y[yo + i] += a * x[xo + i];
}

kernel void divide(int first, uint count, global int *in, int io, global int *out, int oo,
                   global int *faults, int slot) {
  if (get_global_id(0) >= count) return;
  int i = first + get_global_id(0);
  int divisor = in[io + i];
  if (divisor == 0) fault(faults, slot, 2, 0, 0, i);
  else out[oo + i] = 100 / divisor;
}

kernel void increment(int first, uint count, global int *in, int io, global int *out, int oo) {
  if (get_global_id(0) >= count) return;
  int i = first + get_global_id(0);
  out[oo + i] = in[io + i] + 1;
}

kernel void sum(int first, uint count, global int *in, int io, global long *partials) {
  local long values[256];
  long total = 0;
  for (uint k = get_global_id(0); k < count; k += get_global_size(0)) total += in[io + first + k];
  share(total, values, partials);
}

kernel void series(long first, uint count, global long *partials) {
  local long values[256];
  long total = 0;
  for (uint k = get_global_id(0); k < count; k += get_global_size(0)) total += first + k;
  share(total, values, partials);
}

kernel void place(int firstY, uint countY, int firstX, uint countX, int width, global int *out,
                  int oo) {
  if (get_global_id(0) >= countX || get_global_id(1) >= countY) return;
  int x = firstX + get_global_id(0);
  int y = firstY + get_global_id(1);
  out[oo + y * width + x] = 1000 * y + x;
}
#elif KILN_PROGRAM == 1
kernel void broken(void) { an_undeclared_name = 1; }
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void scalars(uchar z, char b, short s, ushort c, int n, long l, float f, double d,
                    global long *out) {
  if (get_global_id(0) > 0) return;
  vstore8((long8)((long) z, (long) b, (long) s, (long) c, (long) n, l, (long) f, (long) d), 0, out);
}
#endif
