package dev.kilncl.algorithms;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.Grid;

/**
 * A pass of {@link RadixSort} in which a group sorts a tile in local memory, so that it writes runs
 * of neighbours. A group has a work-item for each digit.
 *
 * <p>Chained, it is Adinets and Merrill's Onesweep: {@code totals} counts the digits of all keys,
 * and a tile looks back through {@code table} for those before it. Otherwise the table says where
 * each tile's keys go.
 */
final class TileSort {
  private static final int GROUP = Digits.RADIX;
  private static final int TEAMS = GROUP / SubGroup.SIZE;

  /** How many keys a work-item holds. With these the group fits the 32 KiB that OpenCL promises. */
  private static final int KEYS = 20;

  private static final int PAIRS = 16;

  /** How many keys a group counts before a chained sort. */
  private static final int COUNTED = 128 * GROUP;

  private TileSort() {}

  static int tile(boolean hasValues) {
    return (hasValues ? PAIRS : KEYS) * GROUP;
  }

  static void countAll(DeviceContext context, DeviceInts keys, DeviceInts totals) {
    TileSortLauncher.on(context)
        .countPlaces(Grid.groups(Spans.count(keys.length(), COUNTED)), keys, totals);
  }

  @Kernel(group = GROUP)
  static void countPlaces(WorkItem w, int[] keys, int[] totals) {
    int[] counts = w.localInts(Digits.PLACES * Digits.RADIX);
    int[] own = new int[8];
    for (int step = 0; step < COUNTED; step += own.length * GROUP) {
      int first = w.groupId(0) * COUNTED + step + w.itemIndex();
      for (int k = 0; k < own.length; k++) {
        own[k] = get(keys, first + k * GROUP);
      }
      for (int k = 0; k < own.length; k++) {
        if (first + k * GROUP < keys.length) {
          for (int place = 0; place < Digits.PLACES; place++) {
            Atomics.add(counts, place * Digits.RADIX + Digits.of(own[k], place), 1);
          }
        }
      }
    }
    w.barrier();
    for (int place = 0; place < Digits.PLACES; place++) {
      int at = place * Digits.RADIX + w.itemIndex();
      Atomics.add(totals, at, counts[at]);
    }
  }

  @Kernel(group = GROUP)
  static void count(WorkItem w, int place, int tile, int[] keys, int[] table) {
    int[] counts = w.localInts(Digits.RADIX);
    for (int step = 0; step < tile; step += GROUP) {
      int i = w.groupId(0) * tile + step + w.itemIndex();
      if (Spans.holds(i, keys.length)) {
        Atomics.add(counts, Digits.of(keys[i], place), 1);
      }
    }
    w.barrier();
    table[Digits.entry(w, w.itemIndex())] = counts[w.itemIndex()];
  }

  @Kernel(group = GROUP)
  static void moveKeys(
      WorkItem w,
      int place,
      boolean isChained,
      int[] totals,
      int[] table,
      int[] keys,
      int[] keysOut) {
    int[] staged = w.localInts(KEYS * GROUP);
    move(
        w,
        new Pass(place, isChained, totals, table),
        keys,
        keysOut,
        staged,
        new int[KEYS],
        new int[KEYS]);
  }

  @Kernel(group = GROUP)
  static void movePairs(
      WorkItem w,
      int place,
      boolean isChained,
      int[] totals,
      int[] table,
      int[] keys,
      int[] keysOut,
      int[] values,
      int[] valuesOut) {
    int[] staged = w.localInts(PAIRS * GROUP);
    int[] slots = new int[PAIRS];
    int[] targets = new int[PAIRS];
    int first =
        move(w, new Pass(place, isChained, totals, table), keys, keysOut, staged, slots, targets);
    w.barrier();
    for (int k = 0; k < PAIRS; k++) {
      set(staged, slots[k], get(values, first + k * SubGroup.SIZE));
    }
    w.barrier();
    for (int k = 0; k < PAIRS; k++) {
      set(valuesOut, targets[k], staged[k * GROUP + w.itemIndex()]);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Pass(int place, boolean isChained, int[] totals, int[] table) {}

  /**
   * Moves a tile's keys, and returns the index of this work-item's first.
   *
   * @param slots gets where in {@code staged} each of its keys went
   * @param targets gets where each key went that it took from there
   */
  private static int move(
      WorkItem w, Pass pass, int[] in, int[] out, int[] staged, int[] slots, int[] targets) {
    int[] counts = w.localInts(TEAMS * Digits.RADIX);
    int[] shifts = w.localInts(Digits.RADIX);
    SubGroup team = w.subGroup();
    int[] table = pass.table();
    int tile =
        pass.isChained()
            ? Spans.ticket(w, () -> Atomics.add(table, w.groupCount(0) * Digits.RADIX, 1))
            : w.groupId(0);
    int first = tile * staged.length + team.id() * slots.length * SubGroup.SIZE + team.itemIndex();
    int row = team.id() * Digits.RADIX;

    int[] keys = new int[slots.length];
    for (int k = 0; k < keys.length; k++) {
      keys[k] = get(in, first + k * SubGroup.SIZE);
    }
    for (int k = 0; k < keys.length; k++) {
      slots[k] = rank(team, counts, row, Digits.of(keys[k], pass.place()));
    }
    w.barrier();

    int digit = w.itemIndex();
    int count = 0;
    for (int t = 0; t < TEAMS; t++) {
      count += counts[t * Digits.RADIX + digit];
    }
    if (pass.isChained() && tile > 0) {
      Atomics.set(table, tile * Digits.RADIX + digit, count + 1);
    }
    int start = w.exclusiveScan(Reduction.SUM, count);
    int next = start;
    for (int t = 0; t < TEAMS; t++) {
      int own = counts[t * Digits.RADIX + digit];
      counts[t * Digits.RADIX + digit] = next;
      next += own;
    }
    w.barrier();

    for (int k = 0; k < keys.length; k++) {
      slots[k] += counts[row + Digits.of(keys[k], pass.place())];
      set(staged, slots[k], keys[k]);
    }
    shifts[digit] =
        (pass.isChained() ? lookBack(w, pass, tile, count) : table[Digits.entry(w, digit)]) - start;
    w.barrier();

    for (int k = 0; k < targets.length; k++) {
      int slot = k * GROUP + w.itemIndex();
      targets[k] = slot + shifts[Digits.of(staged[slot], pass.place())];
      set(out, targets[k], staged[slot]);
    }
    return first;
  }

  /** Counts a sub-group's digits, and returns how many equal ones came before this work-item's. */
  private static int rank(SubGroup team, int[] counts, int row, int digit) {
    int equal = -1;
    for (int bit = 0; bit < Digits.BITS; bit++) {
      int own = digit << (Integer.SIZE - 1 - bit) >> (Integer.SIZE - 1);
      equal &= ~(team.ballot(own != 0) ^ own);
    }
    int before = Integer.bitCount(equal & ~(-1 << team.itemIndex()));
    int last = SubGroup.SIZE - 1 - Integer.numberOfLeadingZeros(equal);
    int earlier = team.itemIndex() == last ? Atomics.add(counts, row + digit, before + 1) : 0;
    return team.shuffle(earlier, last) + before;
  }

  /**
   * Returns where the tile's first key with this work-item's digit goes. An entry of the table is 0
   * at first, then one more than its tile's count, and at last the complement of where its keys
   * end.
   */
  private static int lookBack(WorkItem w, Pass pass, int tile, int count) {
    int digit = w.itemIndex();
    int start = 0;
    if (tile == 0) {
      start = w.exclusiveScan(Reduction.SUM, pass.totals()[pass.place() * Digits.RADIX + digit]);
    }
    int entry = 0;
    int other = tile - 1;
    while (entry >= 0 && other >= 0) {
      entry = Atomics.get(pass.table(), other * Digits.RADIX + digit);
      if (entry != 0) {
        start += entry < 0 ? ~entry : entry - 1;
        other--;
      }
    }
    Atomics.set(pass.table(), tile * Digits.RADIX + digit, ~(start + count));
    return start;
  }

  /** The last tile is filled with keys that end up beyond the array. */
  private static int get(int[] array, int i) {
    return Spans.holds(i, array.length) ? array[i] : Integer.MAX_VALUE;
  }

  private static void set(int[] array, int i, int value) {
    if (Spans.holds(i, array.length)) {
      array[i] = value;
    }
  }
}
