package dev.kilncl.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one thread's device arrays hold, and which of its faults nobody has seen. */
final class Model {
  /** Stands for a value that a faulted launch left unspecified. */
  static final long UNKNOWN = Long.MIN_VALUE;

  /** A range of some memory's values. */
  static final class Range {
    private final long[] memory;
    private final int start;
    final int length;

    Range(int[] values) {
      this(Arrays.stream(values).asLongStream().toArray(), 0, values.length);
    }

    private Range(long[] memory, int start, int length) {
      this.memory = memory;
      this.start = start;
      this.length = length;
    }

    Range slice(int from, int to) {
      return new Range(memory, start + from, to - from);
    }

    long[] values() {
      return Arrays.copyOfRange(memory, start, start + length);
    }

    void set(IntUnaryOperator valueAt) {
      for (int i = 0; i < length; i++) {
        memory[start + i] = valueAt.applyAsInt(i);
      }
    }

    boolean overlaps(Range other) {
      return memory == other.memory
          && Math.max(start, other.start) < Math.min(start + length, other.start + other.length);
    }

    boolean overlapsInPart(Range other) {
      return overlaps(other) && start != other.start;
    }
  }

  private record Fault(Object queue, List<Range> marks) {
    boolean marks(Range range) {
      return marks.stream().anyMatch(range::overlaps);
    }
  }

  private final List<Fault> unseen = new ArrayList<>();

  /** Notes a command that makes each element of one range from that of another. */
  void compute(Range in, Range out, IntUnaryOperator function) {
    long[] values = in.values();
    for (int i = 0; i < values.length; i++) {
      out.memory[out.start + i] =
          values[i] == UNKNOWN ? UNKNOWN : function.applyAsInt((int) values[i]);
    }
    for (Fault fault : unseen) {
      if (fault.marks(in)) {
        fault.marks().add(out);
      }
    }
  }

  /** Notes a launch that faults. */
  void fault(Object queue, Range out) {
    Arrays.fill(out.memory, out.start, out.start + out.length, UNKNOWN);
    unseen.add(new Fault(queue, new ArrayList<>(List.of(out))));
  }

  /** Notes a read, and returns how many faults it throws. */
  int read(Range range) {
    return take(fault -> fault.marks(range));
  }

  /** Notes a wait for one queue, or for all, and returns how many faults it throws. */
  int finish(@Nullable Object queue) {
    return take(fault -> queue == null || fault.queue().equals(queue));
  }

  int unseenFaults() {
    return unseen.size();
  }

  private int take(Predicate<Fault> chosen) {
    int before = unseen.size();
    unseen.removeIf(chosen);
    return before - unseen.size();
  }
}
