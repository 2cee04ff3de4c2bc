// The collective operations of work-items that take turns. support.cl describes the sections.
//
// Each work-item posts its operands in the scratch and pauses. The first to go on settles them: it
// copies them out of the way of the next operation's, and folds them.

//@ kiln_turns_kernel
#ifdef KILN_INTEL_CPU
// One work-item has nothing to vectorise, and this vectoriser crashes on jumps into loops.
#define kiln_turns_kernel kernel __attribute__((reqd_work_group_size(1, 1, 1), intel_vec_len_hint(1)))
#else
#define kiln_turns_kernel kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#endif

//@ kiln_clear
static inline void kiln_clear(local uint4 *memory, int units) {
  for (int i = 0; i < units; i++) {
    memory[i] = 0;
  }
}

//@ kiln_post_$T int long float double
static inline void kiln_post_$T($T value, int item, local ulong *slots) { slots[item] = kiln_slot_$T(value); }

//@ kiln_settled
static inline local ulong *kiln_settled(int rows, int item, local ulong *scratch) {
  local ulong *settled = scratch + rows * KILN_ITEMS;
  if (item == 0) {
    for (int i = 0; i < rows * KILN_ITEMS; i++) {
      settled[i] = scratch[i];
    }
  }
  return settled;
}

//@ kiln_pick_$T int long float double
static inline $T kiln_pick_$T(uint source, bool on_group, int item, local ulong *slots) {
  int first = on_group ? 0 : item & -32;
  uint count = on_group ? KILN_ITEMS : min(32, KILN_ITEMS - first);
  return kiln_value_$T(slots[first + source % count]);
}

//@ kiln_reduce_slots_$T int long float double
// Folds in the order of the native form.
static inline void kiln_reduce_slots_$T(int operation, local ulong *mine, int lanes) {
  for (int reach = 16; reach > 0; reach /= 2) {
    for (int i = 0; i < min(reach, lanes - reach); i++) {
      mine[i] = kiln_slot_$T(kiln_fold_$T(operation, kiln_value_$T(mine[i]), kiln_value_$T(mine[i + reach])));
    }
  }
  for (int i = 1; i < lanes; i++) {
    mine[i] = mine[0];
  }
}

//@ kiln_scan_slots_$T int long float double
// Folds in the order of the native form.
static inline void kiln_scan_slots_$T(int operation, local ulong *mine, int lanes) {
  for (int reach = 1; reach < lanes; reach *= 2) {
    for (int i = lanes - 1; i >= reach; i--) {
      mine[i] = kiln_slot_$T(kiln_fold_$T(operation, kiln_value_$T(mine[i - reach]), kiln_value_$T(mine[i])));
    }
  }
}

//@ kiln_forms
enum { KILN_REDUCE, KILN_INCLUSIVE_SCAN, KILN_EXCLUSIVE_SCAN };

//@ kiln_fold_all_$T int long float double
// Takes one of kiln_forms.
static void kiln_fold_all_$T(int form, int operation, bool on_group, local ulong *slots) {
  $T before = 0;
  for (int first = 0; first < KILN_ITEMS; first += 32) {
    local ulong *team = slots + first;
    int lanes = min(32, KILN_ITEMS - first);
    bool carries = on_group && first > 0;
    if (form == KILN_REDUCE) {
      kiln_reduce_slots_$T(operation, team, lanes);
    } else {
      kiln_scan_slots_$T(operation, team, lanes);
    }
    for (int i = 0; carries && i < lanes; i++) {
      team[i] = kiln_slot_$T(kiln_fold_$T(operation, before, kiln_value_$T(team[i])));
    }
    $T total = kiln_value_$T(team[lanes - 1]);
    if (form == KILN_EXCLUSIVE_SCAN) {
      for (int i = lanes - 1; i > 0; i--) {
        team[i] = team[i - 1];
      }
      team[0] = kiln_slot_$T(carries ? before : kiln_identity_$T(operation));
    }
    before = total;
  }
}

//@ kiln_pick_folded_$T int long float double
static inline $T kiln_pick_folded_$T(int form, int operation, bool on_group, int item, local ulong *slots) {
  if (item == 0) {
    kiln_fold_all_$T(form, operation, on_group, slots);
  }
  return kiln_value_$T(slots[form == KILN_REDUCE && on_group ? KILN_ITEMS - 1 : item]);
}
