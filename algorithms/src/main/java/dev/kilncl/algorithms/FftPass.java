package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;

/**
 * One pass of {@link Fft} over the data. A group transforms some <em>lines</em> in local memory, in
 * place, by steps of decimation in frequency. The first step reads the input and the last one
 * writes the output, each with its work-items along whatever lies side by side there.
 */
final class FftPass {
  /**
   * Of the points that a group holds. Small groups are faster, unless that takes a further pass.
   */
  static final int BYTES = 16 << 10;

  /** The same for {@code strided}, which a device with the least local memory cannot run. */
  static final int MORE_BYTES = 2 * BYTES;

  static final int RADIX_BITS = 5;

  private FftPass() {}

  /**
   * What a pass does.
   *
   * @param length of a line
   * @param radices of the steps, from the lowest bits up
   * @param lines that a group takes
   * @param total how many lines there are
   * @param stride how far apart a line's points are in the input
   * @param span the same in the output
   * @param inner how many transforms are interleaved, as the columns of a matrix are
   * @param signIn -1 to take conjugates as they are read
   * @param signOut the same as they are written
   * @param divisor of the results
   */
  record Plan(
      int length,
      long radices,
      int lines,
      int total,
      int stride,
      int span,
      int inner,
      int signIn,
      int signOut,
      int divisor) {
    /** The same with constants, for lines that are whole transforms and not interleaved. */
    Plan whole() {
      return new Plan(length, radices, lines, total, 1, 1, 1, signIn, signOut, divisor);
    }
  }

  private static <C extends Complex<C>> void weighted(
      WorkItem w,
      Plan plan,
      int lengthBits,
      Points<C> in,
      Points<C> before,
      Points<C> out,
      Points<C> after) {
    run(
        w,
        plan,
        in.local(w, BYTES),
        new FftSide.Weighted<>(in, before, lengthBits, plan.inner),
        new FftSide.Weighted<>(out, after, lengthBits, plan.inner));
  }

  private static <C extends Complex<C>> void plain(
      WorkItem w, int bytes, Plan plan, Points<C> in, Points<C> out) {
    run(w, plan, in.local(w, bytes), new FftSide.Plain<>(in), new FftSide.Plain<>(out));
  }

  private static <C extends Complex<C>> void run(
      WorkItem w, Plan plan, Points<C> near, FftSide<C> in, FftSide<C> out) {
    int block = plan.length;
    for (long rest = plan.radices; rest != 0; rest >>>= RADIX_BITS) {
      int radix = radix(rest);
      switch (radix) {
        case 2 -> step(w, plan, 2, block, near, in, out);
        case 3 -> step(w, plan, 3, block, near, in, out);
        case 4 -> step(w, plan, 4, block, near, in, out);
        case 5 -> step(w, plan, 5, block, near, in, out);
        case 7 -> step(w, plan, 7, block, near, in, out);
        case 8 -> step(w, plan, 8, block, near, in, out);
        default -> step(w, plan, 16, block, near, in, out);
      }
      block = quotient(block, radix);
      w.barrier();
    }
  }

  /** Splits transforms of {@code block} points by the radix. */
  private static <C extends Complex<C>> void step(
      WorkItem w, Plan plan, int radix, int block, Points<C> near, FftSide<C> in, FftSide<C> out) {
    boolean isFirst = block == plan.length;
    boolean isLast = block == radix;
    int each = plan.length / radix;
    int gap = block / radix;
    boolean goesAcross = isFirst ? plan.stride > 1 : isLast && plan.span > 1;
    int side = goesAcross ? plan.lines : each;
    Points<C> x = near.own(radix);
    for (int butterfly = w.itemIndex(); butterfly < plan.lines * each; butterfly += w.itemCount()) {
      int slow = quotient(butterfly, side);
      int fast = butterfly - slow * side;
      int line = goesAcross ? fast : slow;
      int own = goesAcross ? slow : fast;
      int number = w.groupId(0) * plan.lines + line;
      if (number >= plan.total) {
        continue;
      }
      int part = own - quotient(own, gap) * gap;
      int at =
          line * plan.length + (isLast ? reversed(own, plan.radices) : own - part) * radix + part;
      if (isFirst) {
        read(plan, radix, number, own, in, x);
      } else {
        for (int j = 0; j < radix; j++) {
          x.set(j, near.get(spread(at + j * gap, near)));
        }
      }
      Butterflies.transform(radix, x);
      if (isLast) {
        int first = start(number, plan.span, plan.length) + own * plan.span;
        C scale = x.get(0).reciprocals(plan.divisor, plan.signOut * plan.divisor);
        FftSide.Run<C> run = out.run(first, each * plan.span);
        for (int j = 0; j < radix; j++) {
          x.set(j, x.get(j).scaled(scale));
        }
        weigh(radix, run, x);
        for (int j = 0; j < radix; j++) {
          out.points().set(run.place(j), x.get(j));
        }
      } else {
        Butterflies.twiddle(radix, x, part, block);
        for (int j = 0; j < radix; j++) {
          near.set(spread(at + j * gap, near), x.get(j));
        }
      }
    }
  }

  /** After the first pass, a line joins transforms of earlier ones, and has twiddles for that. */
  private static <C extends Complex<C>> void read(
      Plan plan, int radix, int number, int own, FftSide<C> in, Points<C> x) {
    int each = plan.length / radix;
    int first = start(number, plan.stride, plan.length) + own * plan.stride;
    C sign = x.get(0).reciprocals(1, plan.signIn);
    FftSide.Run<C> run = in.run(first, each * plan.stride);
    for (int j = 0; j < radix; j++) {
      x.set(j, in.points().get(run.place(j)));
    }
    weigh(radix, run, x);
    for (int j = 0; j < radix; j++) {
      x.set(j, x.get(j).scaled(sign));
    }
    if (plan.span > plan.inner) {
      int inner = Math.max(1, plan.inner);
      int part = number % Math.max(1, plan.span) / inner;
      int whole = plan.span / inner * plan.length;
      Butterflies.twiddle(radix, x, part * each, whole);
      C common = x.get(0).root(part * own, whole);
      for (int j = 0; j < radix; j++) {
        x.set(j, x.get(j).times(common));
      }
    }
  }

  private static <C extends Complex<C>> void weigh(int radix, FftSide.Run<C> run, Points<C> x) {
    if (run.hasWeights()) {
      Points<C> weights = x.own(radix);
      for (int j = 0; j < radix; j++) {
        weights.set(j, run.weights().get(run.number(j)));
      }
      for (int j = 0; j < radix; j++) {
        x.set(j, x.get(j).times(weights.get(j)));
      }
    }
  }

  /** Where a line starts, if so many are interleaved. */
  private static int start(int line, int interleaved, int length) {
    int column = interleaved > 1 ? line % interleaved : 0;
    return (line - column) * length + column;
  }

  /** Where the steps before the last have left the block that gives some first result. */
  private static int reversed(int result, long radices) {
    int place = 0;
    int digits = result;
    for (long rest = radices; rest >>> RADIX_BITS != 0; rest >>>= RADIX_BITS) {
      int higher = quotient(digits, radix(rest));
      place = (place - higher) * radix(rest) + digits;
      digits = higher;
    }
    return place;
  }

  private static int radix(long radices) {
    return (int) radices & ~(-1 << RADIX_BITS);
  }

  /** Exact for the few thousand points of a group, and faster than a division of integers. */
  private static int quotient(int dividend, int divisor) {
    return (int) ((dividend + 0.5f) * (1f / divisor));
  }

  /** Puts points that are a power of two apart into different banks. */
  static int spread(int point, Points<?> near) {
    return (point ^ ((point >> 4 ^ point >> 8) & 15)) & (near.count() - 1);
  }

  @Kernel(group = Spans.GROUP / 2)
  static void whole(WorkItem w, Plan plan, float[] in, float[] out) {
    plain(w, BYTES, plan.whole(), Points.of(in), Points.of(out));
  }

  @Kernel(group = Spans.GROUP / 2)
  static void whole(WorkItem w, Plan plan, double[] in, double[] out) {
    plain(w, BYTES, plan.whole(), Points.of(in), Points.of(out));
  }

  @Kernel(group = Spans.GROUP)
  static void strided(WorkItem w, Plan plan, float[] in, float[] out) {
    plain(w, MORE_BYTES, plan, Points.of(in), Points.of(out));
  }

  @Kernel(group = Spans.GROUP)
  static void strided(WorkItem w, Plan plan, double[] in, double[] out) {
    plain(w, MORE_BYTES, plan, Points.of(in), Points.of(out));
  }

  @Kernel(group = Spans.GROUP / 2)
  static void weighted(
      WorkItem w,
      Plan plan,
      int lengthBits,
      float[] in,
      float[] before,
      float[] out,
      float[] after) {
    weighted(
        w, plan, lengthBits, Points.of(in), Points.of(before), Points.of(out), Points.of(after));
  }

  @Kernel(group = Spans.GROUP / 2)
  static void weighted(
      WorkItem w,
      Plan plan,
      int lengthBits,
      double[] in,
      double[] before,
      double[] out,
      double[] after) {
    weighted(
        w, plan, lengthBits, Points.of(in), Points.of(before), Points.of(out), Points.of(after));
  }

  @Kernel(group = 1)
  static void onCore(
      WorkItem w,
      Plan plan,
      int lengthBits,
      float[] in,
      float[] before,
      float[] out,
      float[] after) {
    weighted(
        w, plan, lengthBits, Points.of(in), Points.of(before), Points.of(out), Points.of(after));
  }

  @Kernel(group = 1)
  static void onCore(
      WorkItem w,
      Plan plan,
      int lengthBits,
      double[] in,
      double[] before,
      double[] out,
      double[] after) {
    weighted(
        w, plan, lengthBits, Points.of(in), Points.of(before), Points.of(out), Points.of(after));
  }
}
