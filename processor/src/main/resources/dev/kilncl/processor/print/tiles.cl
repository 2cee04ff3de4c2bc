// The methods of Tiles. support.cl describes the sections, and groups.cl the scratch.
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
