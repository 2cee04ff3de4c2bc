// The methods of Tiles and Copies. support.cl describes the sections, and groups.cl the scratch.
//
// Only PTX is native in a kernel that has tiles. Elsewhere each work-item posts what it holds in
// rows of KILN_ITEMS slots, and then picks what it needs.

//@ kiln_post_tile
// Each work-item has half a row of a tile.
static inline void kiln_post_tile(int4 row, int item, local ulong *slots) {
  slots[item] = as_ulong(row.lo);
  slots[KILN_ITEMS + item] = as_ulong(row.hi);
}

//@ kiln_pick_tile
// Each work-item gets two elements of each quarter, as from ldmatrix.
static inline int4 kiln_pick_tile(bool by_column, int item, local ulong *slots) {
  int lane = item & 31;
  int parts[4] = {0, 0, 0, 0};
  for (int i = 0; i < 8; i++) {
    int along = lane % 4 * 2 + i % 2;
    int source = i / 2 * 8 + (by_column ? along : lane / 4);
    int element = by_column ? lane / 4 : along;
    uint bits = slots[element / 4 * KILN_ITEMS + item - lane + source] >> (element % 4 * 16);
    parts[i / 2] |= (bits & 0xffff) << (i % 2 * 16);
  }
  return (int4) (parts[0], parts[1], parts[2], parts[3]);
}

//@ kiln_spread_tile
static inline int4 kiln_spread_tile(int4 row, bool by_column, local ulong *scratch) {
#if KILN_NATIVE
  int lane = kiln_item() & 31;
  int own[4] = {row.x, row.y, row.z, row.w};
  int parts[4] = {0, 0, 0, 0};
  kiln_unroll
  for (int i = 0; i < 8; i++) {
    int along = lane % 4 * 2 + i % 2;
    int source = i / 2 * 8 + (by_column ? along : lane / 4);
    int element = by_column ? lane / 4 : along;
    uint bits = 0;
    kiln_unroll
    for (int pair = 0; pair < 4; pair++) {
      uint taken = kiln_lane_int(own[pair], source);
      bits = pair == element / 2 ? taken >> (element % 2 * 16) : bits;
    }
    parts[i / 2] |= (bits & 0xffff) << (i % 2 * 16);
  }
  return (int4) (parts[0], parts[1], parts[2], parts[3]);
#else
  kiln_post_tile(row, kiln_item(), scratch + KILN_TEAMS);
  barrier(CLK_LOCAL_MEM_FENCE);
  int4 tile = kiln_pick_tile(by_column, kiln_item(), scratch + KILN_TEAMS);
  barrier(CLK_LOCAL_MEM_FENCE);
  return tile;
#endif
}

//@ kiln_load_tile
static inline int4 kiln_load_tile(local short *data, int at, bool aligned, bool by_column, local ulong *scratch) {
#if KILN_NATIVE
  if (aligned || kiln_sub_group_ballot((at & 7) != 0, scratch) == 0) {
    int a, b, c, d;
    if (by_column) {
      __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
          : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(data + at) : "memory");
    } else {
      __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
          : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(data + at) : "memory");
    }
    return (int4) (a, b, c, d);
  }
#endif
  return kiln_spread_tile(as_int4(vload8(0, data + at)), by_column, scratch);
}

//@ kiln_post_factors
static inline void kiln_post_factors(int4 left, int low, int high, int item, local ulong *slots) {
  slots[item] = as_ulong(left.even);
  slots[KILN_ITEMS + item] = as_ulong(left.odd);
  slots[2 * KILN_ITEMS + item] = as_ulong((int2) (low, high));
}

//@ kiln_pick_sums
static inline float4 kiln_pick_sums(float4 sums, int item, local ulong *slots) {
  float each[4] = {sums.x, sums.y, sums.z, sums.w};
  int lane = item & 31;
  local ulong *team = slots + item - lane;
  for (int i = 0; i < 4; i++) {
    for (int k = 0; k < 16; k++) {
      int shift = k / 8 * 32 + k % 2 * 16;
      short a = (short) (team[i / 2 * KILN_ITEMS + (lane & 28) + k % 8 / 2] >> shift);
      short b = (short) (team[2 * KILN_ITEMS + (lane % 4 * 2 + i % 2) * 4 + k % 8 / 2] >> shift);
      each[i] += kiln_from_half_short(a) * kiln_from_half_short(b);
    }
  }
  return (float4) (each[0], each[1], each[2], each[3]);
}

//@ kiln_multiply_add
// Multiplies 16 by 16 halves with 16 by 8.
static inline float4 kiln_multiply_add(int4 left, int low, int high, float4 sums, local ulong *scratch) {
#if KILN_NATIVE
  float each[4] = {sums.x, sums.y, sums.z, sums.w};
  __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(each[0]), "+f"(each[1]), "+f"(each[2]), "+f"(each[3])
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(low), "r"(high));
  return (float4) (each[0], each[1], each[2], each[3]);
#else
  kiln_post_factors(left, low, high, kiln_item(), scratch + KILN_TEAMS);
  barrier(CLK_LOCAL_MEM_FENCE);
  sums = kiln_pick_sums(sums, kiln_item(), scratch + KILN_TEAMS);
  barrier(CLK_LOCAL_MEM_FENCE);
  return sums;
#endif
}

//@ kiln_post_factors_double
static inline void kiln_post_factors_double(double upper, double lower, double right, int item, local ulong *slots) {
  slots[item] = as_ulong(upper);
  slots[KILN_ITEMS + item] = as_ulong(lower);
  slots[2 * KILN_ITEMS + item] = as_ulong(right);
}

//@ kiln_pick_sums_double
static inline double4 kiln_pick_sums_double(double4 sums, int item, local ulong *slots) {
  double each[4] = {sums.x, sums.y, sums.z, sums.w};
  int lane = item & 31;
  local ulong *team = slots + item - lane;
  for (int i = 0; i < 4; i++) {
    for (int k = 0; k < 4; k++) {
      double a = as_double(team[i / 2 * KILN_ITEMS + (lane & 28) + k]);
      each[i] = fma(a, as_double(team[2 * KILN_ITEMS + (lane % 4 * 2 + i % 2) * 4 + k]), each[i]);
    }
  }
  return (double4) (each[0], each[1], each[2], each[3]);
}

//@ kiln_multiply_add_double
// Multiplies 16 by 4 doubles with 4 by 8. A tensor core does that as a chain of fma. On Hopper the
// older instruction has half the speed.
static inline double4 kiln_multiply_add_double(double upper, double lower, double right, double4 sums, local ulong *scratch) {
#if KILN_NATIVE
  double each[4] = {sums.x, sums.y, sums.z, sums.w};
#if KILN_PTX >= 90
  __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(each[0]), "+d"(each[1]), "+d"(each[2]), "+d"(each[3]) : "d"(upper), "d"(lower), "d"(right));
#else
  kiln_unroll
  for (int i = 0; i < 4; i += 2) {
    __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(each[i]), "+d"(each[i + 1]) : "d"(i == 0 ? upper : lower), "d"(right));
  }
#endif
  return (double4) (each[0], each[1], each[2], each[3]);
#else
  kiln_post_factors_double(upper, lower, right, kiln_item(), scratch + KILN_TEAMS);
  barrier(CLK_LOCAL_MEM_FENCE);
  sums = kiln_pick_sums_double(sums, kiln_item(), scratch + KILN_TEAMS);
  barrier(CLK_LOCAL_MEM_FENCE);
  return sums;
#endif
}

//@ kiln_start_copy_$T short int long float double
static inline void kiln_start_copy_$T(global $T *from, int at, local $T *to, int place, bool aligned) {
  int count = 16 / sizeof($T);
#if KILN_PTX >= 80
  if (aligned && ((at | place) & (count - 1)) == 0) {
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "l"(to + place), "l"(from + at) : "memory");
    return;
  }
#endif
  for (int i = 0; i < count; i++) {
    to[place + i] = from[at + i];
  }
}

//@ kiln_commit
static inline void kiln_commit(void) {
#if KILN_PTX >= 80
  __asm__ volatile("cp.async.commit_group;" ::: "memory");
#endif
}

//@ kiln_await
// The instruction takes only a constant, and to wait for more does no harm.
static inline void kiln_await(int latest) {
#if KILN_PTX >= 80
  switch (clamp(latest, 0, 3)) {
    case 0: __asm__ volatile("cp.async.wait_group 0;" ::: "memory"); break;
    case 1: __asm__ volatile("cp.async.wait_group 1;" ::: "memory"); break;
    case 2: __asm__ volatile("cp.async.wait_group 2;" ::: "memory"); break;
    default: __asm__ volatile("cp.async.wait_group 3;" ::: "memory");
  }
#endif
}
