// The loops of ProgramFixture.java.
kernel void divide(int first, uint count, global int *in, int io, global int *out, int oo,
                   global int *faults, int slot) {
  if (get_global_id(0) >= count) return;
  int i = first + get_global_id(0);
  if (in[io + i] != 0) out[oo + i] = 100 / in[io + i];
  else if (atomic_cmpxchg(faults + 16 * slot, 0, 1) == 0) faults[16 * slot + 4] = i;
}

kernel void sum(int first, uint count, global int *in, int io, global long *cell,
                global long *partials, int direct) {
  if (get_local_id(0) > 0) return;
  long total = 0;
  for (uint k = get_group_id(0); k < count; k += get_num_groups(0)) total += in[io + first + k];
  if (direct) cell[0] = total;
  else partials[get_group_id(0)] = total;
}

kernel void finish(global long *partials, uint count, uint place, int continues,
                   global long *cell) {
  if (get_local_id(0) > 0) return;
  long total = continues ? partials[place] : 0;
  for (uint k = 0; k < count; k++) total += partials[k];
  cell[0] = partials[place] = total;
}
