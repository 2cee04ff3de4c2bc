package dev.kilncl.algorithms;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.WorkItem;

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

  /** How many narrow keys a work-item holds, and wide ones. So a group fits in 32 KiB. */
  private static final int KEYS = 19;

  private static final int PAIRS = 16;
  private static final int WIDE = 8;

  private TileSort() {}

  record Pass(Digits digits, boolean isChained, boolean votes) {}

  static int keysOfItem(boolean isWide, boolean hasValues) {
    return isWide ? WIDE : hasValues ? PAIRS : KEYS;
  }

  private static void moveKeys(
      WorkItem w, int count, Pass pass, int[] totals, int[] table, Column in, Column out) {
    move(
        w,
        pass,
        totals,
        table,
        in,
        out,
        in.local(w, count * GROUP),
        new int[count],
        new int[count]);
  }

  private static void movePairs(
      WorkItem w,
      int count,
      Pass pass,
      int[] totals,
      int[] table,
      Column in,
      Column out,
      int[] values,
      int[] valuesOut) {
    Column staged = in.local(w, count * GROUP);
    int[] slots = new int[count];
    int[] targets = new int[count];
    int first = move(w, pass, totals, table, in, out, staged, slots, targets);
    long[] own = new long[count];
    for (int k = 0; k < count; k++) {
      own[k] = Column.of(values).getOr(first + k * SubGroup.SIZE, 0);
    }
    w.barrier();
    for (int k = 0; k < count; k++) {
      staged.put(slots[k], own[k]);
    }
    w.barrier();
    for (int k = 0; k < count; k++) {
      Column.of(valuesOut).put(targets[k], staged.get(k * GROUP + w.itemIndex()));
    }
  }

  /**
   * Moves a tile's keys, and returns the index of this work-item's first.
   *
   * @param slots gets where in {@code staged} each of its keys went
   * @param targets gets where each key went that it took from there
   */
  private static int move(
      WorkItem w,
      Pass pass,
      int[] totals,
      int[] table,
      Column in,
      Column out,
      Column staged,
      int[] slots,
      int[] targets) {
    int[] counts = w.localInts(TEAMS * Digits.RADIX);
    int[] shifts = w.localInts(2 * GROUP);
    SubGroup team = w.subGroup();
    Digits digits = pass.digits;
    int tile =
        pass.isChained
            ? Spans.ticket(w, () -> Atomics.add(table, w.groupCount(0) * Digits.RADIX, 1))
            : w.groupId(0);
    int first = (tile * TEAMS + team.id()) * slots.length * SubGroup.SIZE + team.itemIndex();
    int row = team.id() * Digits.RADIX;
    long[] keys = new long[slots.length];
    for (int k = 0; k < keys.length; k++) {
      // The last tile is filled with keys that end up beyond the array.
      keys[k] =
          in.getOr(
              first + k * SubGroup.SIZE,
              in.decode(in.top() >>> (Digits.places(in.isWide()) - digits.places()) * Digits.BITS));
    }
    for (int k = 0; k < keys.length; k++) {
      Atomics.add(counts, row + digits.of(in, keys[k]), 1);
    }
    w.barrier();
    int digit = w.itemIndex();
    int count = 0;
    for (int t = 0; t < TEAMS; t++) {
      count += counts[t * Digits.RADIX + digit];
    }
    if (pass.isChained && tile > 0) {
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
    if (pass.votes) {
      for (int k = 0; k < keys.length; k++) {
        slots[k] = rankByVotes(team, counts, row, digits.of(in, keys[k]));
        staged.put(slots[k], keys[k]);
      }
    } else {
      for (int k = 0; k < keys.length; k++) {
        slots[k] =
            rankInMemory(
                team,
                shifts,
                k % 2 * GROUP + team.id() * SubGroup.SIZE,
                counts,
                row,
                digits.of(in, keys[k]));
        staged.put(slots[k], keys[k]);
      }
    }
    shifts[digit] =
        (pass.isChained
                ? lookBack(w, digits, totals, table, tile, count)
                : table[Digits.entry(w, digit)])
            - start;
    w.barrier();
    for (int k = 0; k < targets.length; k++) {
      int slot = k * GROUP + w.itemIndex();
      long key = staged.get(slot);
      targets[k] = slot + shifts[digits.of(in, key)];
      out.put(targets[k], key);
    }
    return first;
  }

  /** Takes the next slots for a sub-group's digits, in the order of its work-items. */
  private static int rankByVotes(SubGroup team, int[] next, int row, int digit) {
    int equal = -1;
    for (int bit = 0; bit < Digits.BITS; bit++) {
      boolean isSet = (digit & 1 << bit) != 0;
      int others = team.ballot(isSet);
      equal &= isSet ? others : ~others;
    }
    int before = Integer.bitCount(equal & ~(-1 << team.itemIndex()));
    int last = SubGroup.SIZE - 1 - Integer.numberOfLeadingZeros(equal);
    int earlier = team.itemIndex() == last ? Atomics.add(next, row + digit, before + 1) : 0;
    return team.shuffle(earlier, last) + before;
  }

  /**
   * The same with two barriers. The sub-group has 32 zeros from {@code at} on, which the next call
   * must not use. They get a bit for each work-item, by either half of its digit.
   */
  private static int rankInMemory(
      SubGroup team, int[] marks, int at, int[] next, int row, int digit) {
    Atomics.or(marks, at + (digit & 15), 1 << team.itemIndex());
    Atomics.or(marks, at + 16 + (digit >> 4), 1 << team.itemIndex());
    team.barrier();
    int equal = marks[at + (digit & 15)] & marks[at + 16 + (digit >> 4)];
    int slot = next[row + digit] + Integer.bitCount(equal & ~(-1 << team.itemIndex()));
    team.barrier();
    marks[at + team.itemIndex()] = 0;
    if (equal >>> team.itemIndex() == 1) {
      next[row + digit] = slot + 1;
    }
    return slot;
  }

  /**
   * Returns where the tile's first key with this work-item's digit goes. An entry of the table is 0
   * at first, then one more than its tile's count, and at last the complement of where its keys
   * end.
   */
  private static int lookBack(
      WorkItem w, Digits digits, int[] totals, int[] table, int tile, int count) {
    int digit = w.itemIndex();
    int start = 0;
    if (tile == 0) {
      start =
          w.exclusiveScan(
              Reduction.SUM,
              (int) Column.of(totals).getOr(digits.place() * Digits.RADIX + digit, 0));
    }
    int entry = 0;
    int other = tile - 1;
    while (entry >= 0 && other >= 0) {
      entry = Atomics.get(table, other * Digits.RADIX + digit);
      if (entry != 0) {
        start += entry < 0 ? ~entry : entry - 1;
        other--;
      }
    }
    Atomics.set(table, tile * Digits.RADIX + digit, ~(start + count));
    return start;
  }

  @Kernel(group = GROUP)
  static void moveKeys(WorkItem w, Pass pass, int[] totals, int[] table, int[] in, int[] out) {
    moveKeys(w, KEYS, pass, totals, table, Column.of(in), Column.of(out));
  }

  @Kernel(group = GROUP)
  static void moveKeys(WorkItem w, Pass pass, int[] totals, int[] table, long[] in, long[] out) {
    moveKeys(w, WIDE, pass, totals, table, Column.of(in), Column.of(out));
  }

  @Kernel(group = GROUP)
  static void moveKeys(WorkItem w, Pass pass, int[] totals, int[] table, float[] in, float[] out) {
    moveKeys(w, KEYS, pass, totals, table, Column.of(in), Column.of(out));
  }

  @Kernel(group = GROUP)
  static void moveKeys(
      WorkItem w, Pass pass, int[] totals, int[] table, double[] in, double[] out) {
    moveKeys(w, WIDE, pass, totals, table, Column.of(in), Column.of(out));
  }

  @Kernel(group = GROUP)
  static void movePairs(
      WorkItem w,
      Pass pass,
      int[] totals,
      int[] table,
      int[] in,
      int[] out,
      int[] values,
      int[] valuesOut) {
    movePairs(w, PAIRS, pass, totals, table, Column.of(in), Column.of(out), values, valuesOut);
  }

  @Kernel(group = GROUP)
  static void movePairs(
      WorkItem w,
      Pass pass,
      int[] totals,
      int[] table,
      long[] in,
      long[] out,
      int[] values,
      int[] valuesOut) {
    movePairs(w, WIDE, pass, totals, table, Column.of(in), Column.of(out), values, valuesOut);
  }

  @Kernel(group = GROUP)
  static void movePairs(
      WorkItem w,
      Pass pass,
      int[] totals,
      int[] table,
      float[] in,
      float[] out,
      int[] values,
      int[] valuesOut) {
    movePairs(w, PAIRS, pass, totals, table, Column.of(in), Column.of(out), values, valuesOut);
  }

  @Kernel(group = GROUP)
  static void movePairs(
      WorkItem w,
      Pass pass,
      int[] totals,
      int[] table,
      double[] in,
      double[] out,
      int[] values,
      int[] valuesOut) {
    movePairs(w, WIDE, pass, totals, table, Column.of(in), Column.of(out), values, valuesOut);
  }
}
