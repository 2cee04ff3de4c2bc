package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.SubGroup;
import dev.kilncl.kernel.Team;
import dev.kilncl.kernel.WorkItem;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/**
 * Scans in two passes over the input: one sums each span, and one scans it from the sum of those
 * before it. A sub-group has a span.
 */
final class SpanScan {
  static final int SPAN = 1024;
  static final int SPANS_IN_GROUP = Spans.GROUP / SubGroup.SIZE;

  private static final int STEP = SubGroup.SIZE;

  private SpanScan() {}

  /** A number of any type. */
  interface Sum<S> {
    S plus(S other);

    /** The sum of the work-items before this one. */
    S before(Team team);

    S ofLast(Team team);
  }

  /** The elements of an array, which are {@code zero} beyond its end. */
  record Input<S>(int length, IntFunction<S> elements, S zero) {
    S get(int i) {
      return Spans.holds(i, length) ? elements.apply(i) : zero;
    }
  }

  record Output<S>(int length, ObjIntConsumer<S> elements) {
    void set(int i, S value) {
      if (Spans.holds(i, length)) {
        elements.accept(value, i);
      }
    }
  }

  private static int span(WorkItem w) {
    return w.groupId(0) * SPANS_IN_GROUP + w.subGroup().id();
  }

  private static <S extends Sum<S>> void sum(WorkItem w, Input<S> in, Output<S> sums) {
    SubGroup team = w.subGroup();
    S sum = in.zero();
    for (int step = 0; step < SPAN; step += STEP) {
      sum = sum.plus(in.get(span(w) * SPAN + step + team.itemIndex()));
    }
    sum = sum.before(team).plus(sum);
    if (team.itemIndex() == STEP - 1) {
      sums.set(span(w), sum);
    }
  }

  private static <S extends Sum<S>> void scan(
      WorkItem w, boolean inclusive, Input<S> in, Input<S> starts, Output<S> out) {
    SubGroup team = w.subGroup();
    S carry = starts.get(span(w));
    for (int step = 0; step < SPAN; step += 4 * STEP) {
      int i = span(w) * SPAN + step + team.itemIndex();
      // No load may pass a store, since the scan may be in place. Four at once fill the bus.
      S first = in.get(i);
      S second = in.get(i + STEP);
      S third = in.get(i + 2 * STEP);
      S fourth = in.get(i + 3 * STEP);
      carry = step(team, inclusive, carry, first, out, i);
      carry = step(team, inclusive, carry, second, out, i + STEP);
      carry = step(team, inclusive, carry, third, out, i + 2 * STEP);
      carry = step(team, inclusive, carry, fourth, out, i + 3 * STEP);
    }
  }

  private static <S extends Sum<S>> S step(
      Team team, boolean inclusive, S carry, S own, Output<S> out, int i) {
    S before = own.before(team);
    S through = before.plus(own);
    out.set(i, carry.plus(inclusive ? through : before));
    return carry.plus(through.ofLast(team));
  }

  record IntSum(int value) implements Sum<IntSum> {
    static Input<IntSum> in(int[] array) {
      return new Input<>(array.length, i -> new IntSum(array[i]), new IntSum(0));
    }

    static Output<IntSum> out(int[] array) {
      return new Output<>(array.length, (sum, i) -> array[i] = sum.value);
    }

    @Override
    public IntSum plus(IntSum other) {
      return new IntSum(value + other.value);
    }

    @Override
    public IntSum before(Team team) {
      return new IntSum(team.exclusiveScan(Reduction.SUM, value));
    }

    @Override
    public IntSum ofLast(Team team) {
      return new IntSum(team.broadcast(value, STEP - 1));
    }
  }

  record LongSum(long value) implements Sum<LongSum> {
    static Input<LongSum> in(long[] array) {
      return new Input<>(array.length, i -> new LongSum(array[i]), new LongSum(0));
    }

    static Output<LongSum> out(long[] array) {
      return new Output<>(array.length, (sum, i) -> array[i] = sum.value);
    }

    @Override
    public LongSum plus(LongSum other) {
      return new LongSum(value + other.value);
    }

    @Override
    public LongSum before(Team team) {
      return new LongSum(team.exclusiveScan(Reduction.SUM, value));
    }

    @Override
    public LongSum ofLast(Team team) {
      return new LongSum(team.broadcast(value, STEP - 1));
    }
  }

  record FloatSum(float value) implements Sum<FloatSum> {
    static Input<FloatSum> in(float[] array) {
      return new Input<>(array.length, i -> new FloatSum(array[i]), new FloatSum(0));
    }

    static Output<FloatSum> out(float[] array) {
      return new Output<>(array.length, (sum, i) -> array[i] = sum.value);
    }

    @Override
    public FloatSum plus(FloatSum other) {
      return new FloatSum(value + other.value);
    }

    @Override
    public FloatSum before(Team team) {
      return new FloatSum(team.exclusiveScan(Reduction.SUM, value));
    }

    @Override
    public FloatSum ofLast(Team team) {
      return new FloatSum(team.broadcast(value, STEP - 1));
    }
  }

  record DoubleSum(double value) implements Sum<DoubleSum> {
    static Input<DoubleSum> in(double[] array) {
      return new Input<>(array.length, i -> new DoubleSum(array[i]), new DoubleSum(0));
    }

    static Output<DoubleSum> out(double[] array) {
      return new Output<>(array.length, (sum, i) -> array[i] = sum.value);
    }

    @Override
    public DoubleSum plus(DoubleSum other) {
      return new DoubleSum(value + other.value);
    }

    @Override
    public DoubleSum before(Team team) {
      return new DoubleSum(team.exclusiveScan(Reduction.SUM, value));
    }

    @Override
    public DoubleSum ofLast(Team team) {
      return new DoubleSum(team.broadcast(value, STEP - 1));
    }
  }

  @Kernel(group = Spans.GROUP)
  static void sumSpans(WorkItem w, int[] in, int[] sums) {
    sum(w, IntSum.in(in), IntSum.out(sums));
  }

  @Kernel(group = Spans.GROUP)
  static void sumSpans(WorkItem w, long[] in, long[] sums) {
    sum(w, LongSum.in(in), LongSum.out(sums));
  }

  @Kernel(group = Spans.GROUP)
  static void sumSpans(WorkItem w, float[] in, float[] sums) {
    sum(w, FloatSum.in(in), FloatSum.out(sums));
  }

  @Kernel(group = Spans.GROUP)
  static void sumSpans(WorkItem w, double[] in, double[] sums) {
    sum(w, DoubleSum.in(in), DoubleSum.out(sums));
  }

  @Kernel(group = Spans.GROUP)
  static void scanSpans(WorkItem w, boolean inclusive, int[] in, int[] starts, int[] out) {
    scan(w, inclusive, IntSum.in(in), IntSum.in(starts), IntSum.out(out));
  }

  @Kernel(group = Spans.GROUP)
  static void scanSpans(WorkItem w, boolean inclusive, long[] in, long[] starts, long[] out) {
    scan(w, inclusive, LongSum.in(in), LongSum.in(starts), LongSum.out(out));
  }

  @Kernel(group = Spans.GROUP)
  static void scanSpans(WorkItem w, boolean inclusive, float[] in, float[] starts, float[] out) {
    scan(w, inclusive, FloatSum.in(in), FloatSum.in(starts), FloatSum.out(out));
  }

  @Kernel(group = Spans.GROUP)
  static void scanSpans(WorkItem w, boolean inclusive, double[] in, double[] starts, double[] out) {
    scan(w, inclusive, DoubleSum.in(in), DoubleSum.in(starts), DoubleSum.out(out));
  }
}
