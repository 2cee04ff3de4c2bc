package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.Grid;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/**
 * Fourier transforms by Stockham's algorithm, which needs no reordering. Each step joins four
 * transforms of {@code span} points into one; if that does not come out even, the first joins two.
 * Short transforms take all their steps in local memory.
 */
record Fft(DeviceContext context, Form form) {
  /** How many points a group holds. */
  private static final int LOCAL = 4 * Spans.GROUP;

  /**
   * One step of all transforms of {@code n} points, whose results are divided by {@code divisor}.
   */
  record Step(int n, int span, int radix, int sign, int divisor) {
    static Step first(int n, int sign) {
      return of(n, 1, Integer.numberOfTrailingZeros(n) % 2 == 0 ? 4 : 2, sign);
    }

    Step next() {
      return of(n, span * radix, 4, sign);
    }

    private static Step of(int n, int span, int radix, int sign) {
      return new Step(n, span, radix, sign, sign > 0 && span * radix == n ? n : 1);
    }
  }

  private interface Launch<A> {
    void run(int butterflies, Step step, A in, A out);
  }

  void run(int n, int sign, DeviceFloats data) {
    FftLauncher kernels = FftLauncher.on(context);
    if (isShort(n, Float.BYTES)) {
      kernels.inGroup(grid(data), n, sign, data);
    } else {
      inSteps(Step.first(n, sign), data, context::floats, kernels::step, data::copyFrom);
    }
  }

  void run(int n, int sign, DeviceDoubles data) {
    FftLauncher kernels = FftLauncher.on(context);
    if (isShort(n, Double.BYTES)) {
      kernels.inGroup(grid(data), n, sign, data);
    } else {
      inSteps(Step.first(n, sign), data, context::doubles, kernels::step, data::copyFrom);
    }
  }

  /**
   * A group needs two copies of its points, and half a copy's room for its collective operations.
   */
  private boolean isShort(int n, int bytes) {
    return form != Form.CORES
        && n >= 4
        && n <= LOCAL
        && context.device().localMemoryBytes() >= 5L * LOCAL * bytes;
  }

  private static Grid grid(DeviceArray data) {
    return Grid.groups(Spans.count(data.length() / 2, LOCAL));
  }

  private static <A extends DeviceArray> void inSteps(
      Step first, A data, IntFunction<A> allocate, Launch<A> launch, Consumer<A> copyBack) {
    try (A other = allocate.apply(data.length())) {
      boolean isInData = true;
      for (Step step = first; step.span() < step.n(); step = step.next()) {
        launch.run(
            data.length() / 2 / step.radix(),
            step,
            isInData ? data : other,
            isInData ? other : data);
        isInData = !isInData;
      }
      if (!isInData) {
        copyBack.accept(other);
      }
    }
  }

  @Kernel
  static void step(@Index int butterfly, Step step, float[] in, float[] out) {
    join(butterfly, step, i -> Complex.OfFloat.load(in, i), (z, i) -> z.store(out, i));
  }

  @Kernel
  static void step(@Index int butterfly, Step step, double[] in, double[] out) {
    join(butterfly, step, i -> Complex.OfDouble.load(in, i), (z, i) -> z.store(out, i));
  }

  @Kernel(group = Spans.GROUP)
  static void inGroup(WorkItem w, int n, int sign, float[] data) {
    float[] near = w.localFloats(4 * LOCAL);
    transform(
        w,
        Step.first(n, sign),
        data.length / 2,
        new Points<Complex.OfFloat>(i -> Complex.OfFloat.load(data, i), (z, i) -> z.store(data, i)),
        new Points<Complex.OfFloat>(
            i -> Complex.OfFloat.load(near, i), (z, i) -> z.store(near, i)));
  }

  @Kernel(group = Spans.GROUP)
  static void inGroup(WorkItem w, int n, int sign, double[] data) {
    double[] near = w.localDoubles(4 * LOCAL);
    transform(
        w,
        Step.first(n, sign),
        data.length / 2,
        new Points<Complex.OfDouble>(
            i -> Complex.OfDouble.load(data, i), (z, i) -> z.store(data, i)),
        new Points<Complex.OfDouble>(
            i -> Complex.OfDouble.load(near, i), (z, i) -> z.store(near, i)));
  }

  private record Points<C>(IntFunction<C> get, ObjIntConsumer<C> set) {}

  /** The steps go to and fro between the halves of {@code near}. */
  private static <C extends Complex<C>> void transform(
      WorkItem w, Step first, int points, Points<C> data, Points<C> near) {
    int start = w.groupId(0) * LOCAL;
    for (int i = w.itemIndex(); i < LOCAL && start + i < points; i += Spans.GROUP) {
      near.set().accept(data.get().apply(start + i), i);
    }
    w.barrier();
    int half = 0;
    for (Step step = first; step.span() < step.n(); step = step.next()) {
      int from = half;
      int to = half ^ LOCAL;
      for (int butterfly = w.itemIndex();
          butterfly * step.radix() < LOCAL;
          butterfly += Spans.GROUP) {
        join(
            butterfly,
            step,
            i -> near.get().apply((from + i) & (2 * LOCAL - 1)),
            (z, i) -> near.set().accept(z, (to + i) & (2 * LOCAL - 1)));
      }
      w.barrier();
      half = to;
    }
    for (int i = w.itemIndex(); i < LOCAL && start + i < points; i += Spans.GROUP) {
      data.set().accept(near.get().apply((half & LOCAL) + i), start + i);
    }
  }

  private static <C extends Complex<C>> void join(
      int butterfly, Step step, IntFunction<C> in, ObjIntConsumer<C> out) {
    int stride = step.radix() == 2 ? step.n() / 2 : step.n() / 4;
    int own = butterfly & (stride - 1);
    int part = own & (step.span() - 1);
    int from = (butterfly - own) * step.radix() + own;
    int to = (butterfly - part) * step.radix() + part;
    C a = in.apply(from);
    C b = in.apply(from + stride);
    if (step.radix() == 2) {
      out.accept(a.plus(b).over(step.divisor()), to);
      out.accept(a.minus(b).over(step.divisor()), to + 1);
      return;
    }
    C once = a.turn(step.sign() * part, 4 * step.span());
    C twice = once.times(once);
    b = b.times(once);
    C c = in.apply(from + 2 * stride).times(twice);
    C d = in.apply(from + 3 * stride).times(twice.times(once));
    C turned = b.minus(d).quarterTurn(step.sign());
    out.accept(a.plus(c).plus(b.plus(d)).over(step.divisor()), to);
    out.accept(a.minus(c).plus(turned).over(step.divisor()), to + step.span());
    out.accept(a.plus(c).minus(b.plus(d)).over(step.divisor()), to + 2 * step.span());
    out.accept(a.minus(c).minus(turned).over(step.divisor()), to + 3 * step.span());
  }
}
