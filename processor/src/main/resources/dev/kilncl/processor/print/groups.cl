// The collective operations. support.cl describes the sections.
//
// With KILN_SUB_GROUPS the device has sub-groups of 32: by inline PTX with KILN_PTX, else by Intel's
// extension. Without it they go through the scratch, which starts with a slot for each sub-group
// and goes on with one for each work-item. After an operation's last barrier a work-item touches
// only its own slot, so the next operation needs no barrier before it.

//@ kiln_group_kernel
#define KILN_TEAMS ((KILN_ITEMS + 31) / 32)
#ifdef KILN_SUB_GROUPS
#define KILN_NATIVE 1
#else
#define KILN_NATIVE 0
#endif
#if KILN_NATIVE && !defined(KILN_PTX)
#pragma OPENCL EXTENSION cl_intel_subgroups : enable
#define KILN_SUB_GROUP_SIZE __attribute__((intel_reqd_sub_group_size(32)))
#else
#define KILN_SUB_GROUP_SIZE
#endif
#define KILN_GROUP_SIZE __attribute__((reqd_work_group_size(KILN_SIZE_X, KILN_SIZE_Y, KILN_SIZE_Z)))
#define kiln_group_kernel kernel KILN_GROUP_SIZE KILN_SUB_GROUP_SIZE

//@ kiln_base
// NVIDIA's compiler would add a slice's offset anew to each index, in 64 bits.
static inline global const void *kiln_base(global const void *start) {
#ifdef KILN_NVIDIA
  __asm__("" : "+l"(start));
#endif
  return start;
}

//@ kiln_item
static kiln_in_entry int kiln_item(void) {
  int row = (KILN_SIZE_Y > 1 ? get_local_id(1) : 0) + (KILN_SIZE_Z > 1 ? get_local_id(2) * KILN_SIZE_Y : 0);
  return (int) get_local_id(0) + row * KILN_SIZE_X;
}

//@ kiln_lanes
// How many work-items this sub-group has.
static inline int kiln_lanes(void) {
  return KILN_ITEMS % 32 == 0 ? 32 : min(32, KILN_ITEMS - (kiln_item() & -32));
}

//@ kiln_zero
static kiln_in_entry void kiln_zero(local uint4 *memory, int units) {
  kiln_unroll
  for (int first = 0; first < units; first += KILN_ITEMS) {
    if (first + kiln_item() < units) {
      memory[first + kiln_item()] = 0;
    }
  }
}

//@ kiln_group_barrier
static inline void kiln_group_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

//@ kiln_sub_group_barrier
static inline void kiln_sub_group_barrier(void) {
#if KILN_NATIVE && defined(KILN_PTX)
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
#elif KILN_NATIVE
  sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#else
  kiln_group_barrier();
#endif
}

//@ kiln_slot_$T int long float double
static inline ulong kiln_slot_$T($T value) { return as_u$I(value); }

//@ kiln_value_$T int long float double
static inline $T kiln_value_$T(ulong slot) { return as_$T((u$I) slot); }

//@ kiln_operations
enum { KILN_SUM, KILN_PRODUCT, KILN_MIN, KILN_MAX, KILN_AND, KILN_OR, KILN_XOR };

//@ kiln_fold_$T int long
// Takes one of kiln_operations, which is a constant wherever this is inlined.
static inline $T kiln_fold_$T(int operation, $T a, $T b) {
  return operation == KILN_SUM ? ($T) ((u$T) a + (u$T) b)
      : operation == KILN_PRODUCT ? ($T) ((u$T) a * (u$T) b)
      : operation == KILN_MIN ? kiln_min_$T(a, b)
      : operation == KILN_MAX ? kiln_max_$T(a, b)
      : operation == KILN_AND ? a & b
      : operation == KILN_OR ? a | b : a ^ b;
}

//@ kiln_fold_$T float double
// Takes one of kiln_operations, which is a constant wherever this is inlined.
static inline $T kiln_fold_$T(int operation, $T a, $T b) {
  return operation == KILN_SUM ? a + b
      : operation == KILN_PRODUCT ? a * b
      : operation == KILN_MIN ? kiln_min_$T(a, b) : kiln_max_$T(a, b);
}

//@ kiln_identity_$T int long
// Of one of kiln_operations.
static inline $T kiln_identity_$T(int operation) {
  $T most = ($T) (~(u$T) 0 >> 1);
  return operation == KILN_MIN ? most : operation == KILN_MAX ? ~most : operation == KILN_AND ? -1 : operation == KILN_PRODUCT;
}

//@ kiln_identity_$T float double
// Of one of kiln_operations.
static inline $T kiln_identity_$T(int operation) {
  return operation == KILN_MIN ? INFINITY : operation == KILN_MAX ? -INFINITY : operation == KILN_PRODUCT;
}

//@ kiln_lane_$T int float
#if KILN_NATIVE
static inline $T kiln_lane_$T($T value, int lane) {
#ifdef KILN_PTX
  int bits;
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(bits) : "r"(as_int(value)), "r"(lane));
  return as_$T(bits);
#else
  return intel_sub_group_shuffle(value, (uint) lane & 31);
#endif
}
#endif

//@ kiln_lane_$T long double
#if KILN_NATIVE
static inline $T kiln_lane_$T($T value, int lane) {
  int2 halves = as_int2(value);
  return as_$T((int2) (kiln_lane_int(halves.x, lane), kiln_lane_int(halves.y, lane)));
}
#endif

//@ kiln_take_$T int long float double
// Gives the value of any work-item of the group.
static inline $T kiln_take_$T($T value, int item, local ulong *scratch) {
  scratch[KILN_TEAMS + kiln_item()] = kiln_slot_$T(value);
  barrier(CLK_LOCAL_MEM_FENCE);
  value = kiln_value_$T(scratch[KILN_TEAMS + item]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

//@ kiln_sub_group_shuffle_$T int long float double
static inline $T kiln_sub_group_shuffle_$T($T value, uint source, local ulong *scratch) {
#if KILN_NATIVE
  return kiln_lane_$T(value, source);
#else
  return kiln_take_$T(value, (kiln_item() & -32) + source % kiln_lanes(), scratch);
#endif
}

//@ kiln_group_shuffle_$T int long float double
static inline $T kiln_group_shuffle_$T($T value, uint source, local ulong *scratch) {
  return kiln_take_$T(value, source % KILN_ITEMS, scratch);
}

//@ kiln_group_broadcast_$T int long float double
static inline $T kiln_group_broadcast_$T($T value, uint source, local ulong *scratch) {
  if (kiln_item() == source % KILN_ITEMS) {
    scratch[0] = kiln_slot_$T(value);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  value = kiln_value_$T(scratch[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

//@ kiln_redux
// Takes one of kiln_operations but the product.
#if KILN_NATIVE && KILN_PTX >= 80
#define KILN_REDUX(name) __asm__ volatile("redux.sync." name " %0, %0, -1;" : "+r"(value)); break
static inline int kiln_redux(int operation, int value) {
  switch (operation) {
    case KILN_SUM: KILN_REDUX("add.s32");
    case KILN_MIN: KILN_REDUX("min.s32");
    case KILN_MAX: KILN_REDUX("max.s32");
    case KILN_AND: KILN_REDUX("and.b32");
    case KILN_OR: KILN_REDUX("or.b32");
    default: KILN_REDUX("xor.b32");
  }
  return value;
}
#endif

//@ kiln_sub_group_reduce_$T int long float double
static inline $T kiln_sub_group_reduce_$T(int operation, $T value, local ulong *scratch) {
#if KILN_NATIVE
#if KILN_PTX >= 80
  // Only int has an instruction.
  if (sizeof(value) == 4 && ($T) 0.5f == 0 && operation != KILN_PRODUCT) {
    return kiln_redux(operation, (int) value);
  }
#endif
  kiln_unroll
  for (int reach = 16; reach > 0; reach /= 2) {
    value = kiln_fold_$T(operation, value, kiln_lane_$T(value, kiln_item() ^ reach));
  }
  return value;
#else
  int lane = kiln_item() & 31;
  for (int reach = 16; reach > 0; reach /= 2) {
    $T other = kiln_take_$T(value, min(kiln_item() + reach, KILN_ITEMS - 1), scratch);
    value = lane < min(reach, kiln_lanes() - reach) ? kiln_fold_$T(operation, value, other) : value;
  }
  return kiln_take_$T(value, kiln_item() - lane, scratch);
#endif
}

//@ kiln_sub_group_inclusive_scan_$T int long float double
static inline $T kiln_sub_group_inclusive_scan_$T(int operation, $T value, local ulong *scratch) {
  int lane = kiln_item() & 31;
#if KILN_NATIVE
  kiln_unroll
#endif
  for (int reach = 1; reach < 32; reach *= 2) {
#if KILN_NATIVE
    $T before = kiln_lane_$T(value, lane - reach);
#else
    $T before = kiln_take_$T(value, max(kiln_item() - reach, 0), scratch);
#endif
    value = lane >= reach ? kiln_fold_$T(operation, before, value) : value;
  }
  return value;
}

//@ kiln_previous_$T int long float double
// Turns a sub-group's inclusive scan into its exclusive one.
static inline $T kiln_previous_$T(int operation, $T scanned, local ulong *scratch) {
  int lane = kiln_item() & 31;
  $T before = kiln_sub_group_shuffle_$T(scanned, max(lane - 1, 0), scratch);
  return lane == 0 ? kiln_identity_$T(operation) : before;
}

//@ kiln_sub_group_exclusive_scan_$T int long float double
static inline $T kiln_sub_group_exclusive_scan_$T(int operation, $T value, local ulong *scratch) {
  return kiln_previous_$T(operation, kiln_sub_group_inclusive_scan_$T(operation, value, scratch), scratch);
}

//@ kiln_totals_$T int long float double
// Folds what the last work-item of each of the first sub-groups holds, and at least the first's.
static inline $T kiln_totals_$T(int operation, $T value, int count, local ulong *scratch) {
  if ((kiln_item() & 31) == kiln_lanes() - 1) {
    scratch[kiln_item() >> 5] = kiln_slot_$T(value);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  value = kiln_value_$T(scratch[0]);
  kiln_unroll
  for (int team = 1; team < KILN_TEAMS; team++) {
    $T more = kiln_fold_$T(operation, value, kiln_value_$T(scratch[team]));
    value = team < count ? more : value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

//@ kiln_group_reduce_$T int long float double
static inline $T kiln_group_reduce_$T(int operation, $T value, local ulong *scratch) {
  return kiln_totals_$T(operation, kiln_sub_group_reduce_$T(operation, value, scratch), KILN_TEAMS, scratch);
}

//@ kiln_group_inclusive_scan_$T int long float double
static inline $T kiln_group_inclusive_scan_$T(int operation, $T value, local ulong *scratch) {
  $T own = kiln_sub_group_inclusive_scan_$T(operation, value, scratch);
  $T before = kiln_totals_$T(operation, own, kiln_item() >> 5, scratch);
  return kiln_item() < 32 ? own : kiln_fold_$T(operation, before, own);
}

//@ kiln_group_exclusive_scan_$T int long float double
static inline $T kiln_group_exclusive_scan_$T(int operation, $T value, local ulong *scratch) {
  $T scanned = kiln_sub_group_inclusive_scan_$T(operation, value, scratch);
  $T own = kiln_previous_$T(operation, scanned, scratch);
  $T before = kiln_totals_$T(operation, scanned, kiln_item() >> 5, scratch);
  return kiln_item() < 32 ? own : (kiln_item() & 31) == 0 ? before : kiln_fold_$T(operation, before, own);
}

//@ kiln_sub_group_ballot
static inline int kiln_sub_group_ballot(bool condition, local ulong *scratch) {
#if KILN_NATIVE && defined(KILN_PTX)
  int bits;
  __asm__ volatile("{ .reg .pred p; setp.ne.b32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }" : "=r"(bits) : "r"((int) condition));
  return bits;
#elif KILN_NATIVE
  return (int) sub_group_reduce_add((uint) condition << (kiln_item() & 31));
#else
  return kiln_sub_group_reduce_int(KILN_OR, (int) ((uint) condition << (kiln_item() & 31)), scratch);
#endif
}

//@ kiln_sub_group_count
static inline int kiln_sub_group_count(bool condition, local ulong *scratch) {
  return popcount(kiln_sub_group_ballot(condition, scratch));
}

//@ kiln_group_count
// It is a barrier too.
static inline int kiln_group_count(bool condition, local ulong *scratch) {
#if KILN_NATIVE && defined(KILN_PTX)
  int count;
  __asm__ volatile("{ .reg .pred p; setp.ne.b32 p, %1, 0; barrier.red.popc.u32 %0, 0, p; }" : "=r"(count) : "r"((int) condition) : "memory");
  return count;
#elif KILN_NATIVE
  kiln_group_barrier();
  return kiln_totals_int(KILN_SUM, kiln_sub_group_count(condition, scratch), KILN_TEAMS, scratch);
#else
  volatile local int *total = (local int *) scratch;
  if (kiln_item() == 0) {
    *total = 0;
  }
  kiln_group_barrier();
  if (condition) {
    atomic_inc(total);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  int count = *total;
  barrier(CLK_LOCAL_MEM_FENCE);
  return count;
#endif
}

//@ kiln_checkpoint
// A barrier that says whether the group must leave. The fault is reported first, since a work-item
// that waits on an atomic gets here only once it has seen that.
static inline bool kiln_checkpoint(kiln_fault *fault, int x, int y, int z, local ulong *scratch) {
  if (fault->site) {
    kiln_report(fault->record, 0, *fault, x, y, z);
  }
  return kiln_group_count(fault->site != 0, scratch) != 0;
}

//@ kiln_sub_group_checkpoint
static inline bool kiln_sub_group_checkpoint(kiln_fault *fault, int x, int y, int z, local ulong *scratch) {
  if (fault->site) {
    kiln_report(fault->record, 0, *fault, x, y, z);
  }
  return kiln_sub_group_ballot(fault->site != 0, scratch) != 0;
}
