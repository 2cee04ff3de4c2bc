package demo;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.function.IntUnaryOperator;

final class Values {
  private static final int[] WEIGHTS = {1, 4, 6, 4, 1};

  enum Edge {
    CLAMP,
    WRAP
  }

  record Span(float low, float high) {
    Span {
      if (low > high) {
        throw new IllegalArgumentException("empty span");
      }
    }

    Span widened(float by) {
      return new Span(low - by, high + by);
    }
  }

  @Kernel
  static void blur(@Index int i, Edge edge, int[] in, int[] out) {
    int[] window = new int[5];
    for (int k = 0; k < window.length; k++) {
      int at = i + k - 2;
      window[k] =
          switch (edge) {
            case CLAMP -> in[Math.max(0, Math.min(at, in.length - 1))];
            case WRAP -> in[Math.floorMod(at, in.length)];
          };
    }
    out[i] = sum(WEIGHTS.length, k -> WEIGHTS[k] * window[k]) / 16;
  }

  private static int sum(int count, IntUnaryOperator term) {
    int sum = 0;
    for (int k = 0; k < count; k++) {
      sum += term.applyAsInt(k);
    }
    return sum;
  }

  @Kernel(combine = "hull")
  static Span bounds(@Index int i, float margin, Span[] spans) {
    return spans[i].widened(margin);
  }

  static Span hull(Span a, Span b) {
    return new Span(Math.min(a.low(), b.low()), Math.max(a.high(), b.high()));
  }
}
