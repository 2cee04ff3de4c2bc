package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.function.BinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

class LambdaTest {
  private static final int N = 300;

  interface Maker<T> {
    T make(int a, int b);
  }

  record Line(int slope, int offset) {
    Line(int slope) {
      this(slope, 1);
    }

    int at(int x) {
      return slope * x + offset;
    }

    Line plus(Line other) {
      return new Line(slope + other.slope, offset ^ other.offset);
    }

    int sumTo(int n) {
      return sum(n, x -> at(x) + slope) + sum(n, this::at);
    }
  }

  private static int sum(int n, IntUnaryOperator term) {
    int sum = 0;
    for (int k = 0; k < n; k++) {
      sum = sum * 3 + term.applyAsInt(k);
    }
    return sum;
  }

  private static void repeat(int n, IntConsumer action) {
    for (int k = 0; k < n; k++) {
      action.accept(k);
    }
  }

  private static int sumOfTwice(int n, IntUnaryOperator term) {
    return sum(n, k -> term.applyAsInt(term.applyAsInt(k)));
  }

  private static IntUnaryOperator adding(int amount) {
    return k -> k + amount;
  }

  private static <T> T fold(int n, IntFunction<T> make, BinaryOperator<T> join) {
    T result = make.apply(0);
    for (int k = 1; k < n; k++) {
      result = join.apply(result, make.apply(k));
    }
    return result;
  }

  private static <T> int measure(Maker<T> maker, int seed, ToIntFunction<T> size) {
    return size.applyAsInt(maker.make(seed, -seed));
  }

  private static long join(LongBinaryOperator operator, long a, long b) {
    return operator.applyAsLong(a, b);
  }

  private static int square(int k) {
    return k * k;
  }

  @Kernel
  static void capture(@Index int i, Line line, int[] in, int[] out) {
    int[] cells = new int[4];
    repeat(6, k -> cells[(i + k) % 4] += line.at(k));
    IntUnaryOperator firstOdd =
        from -> {
          for (int k = from; k < in.length; k++) {
            if ((in[k] & 1) != 0) {
              return k;
            }
          }
          return -1;
        };
    out[6 * i] = sum(4, k -> cells[k] + in[i]);
    out[6 * i + 1] = sum(3, row -> sum(row + 1, column -> in[row + column] * i));
    out[6 * i + 2] = sum(3, firstOdd) + firstOdd.applyAsInt(i);
    out[6 * i + 3] = sumOfTwice(3, adding(i));
    out[6 * i + 4] = line.sumTo(i % 5);
    repeat(2, k -> out[6 * i + 5] += k + i);
  }

  @OnEachBackend
  void lambdasCaptureValuesArraysAndLambdas(Backend backend) {
    Call.of(this, "capture")
        .over(N)
        .with(new Line(7, -3), Values.randomInts(N), new int[6 * N])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void refer(@Index int i, Line[] lines, long[] out) {
    Line line = lines[i];
    IntUnaryOperator bound = line::at;
    // The reference keeps the receiver that it was made with.
    line = new Line(0);
    out[6 * i] = sum(4, bound) + line.offset();
    out[6 * i + 1] = sum(i % 7, LambdaTest::square) + sum(i % 9, Integer::bitCount);
    out[6 * i + 2] = LambdaTest.<Line>measure(Line::new, i, Line::offset);
    out[6 * i + 3] = join(Math::max, i, 100) + join(Long::sum, i, 1L << 40);
    out[6 * i + 4] = join(Math::floorMod, -i, 7);
    out[6 * i + 5] = sum(3, lines[i]::at);
    lines[i] = fold(1 + i % 6, Line::new, Line::plus);
  }

  @OnEachBackend
  void everyKindOfMethodReferenceWorks(Backend backend) {
    Line[] lines = IntStream.range(0, N).mapToObj(i -> new Line(i, ~i)).toArray(Line[]::new);
    Call.of(this, "refer").over(N).with(lines, new long[6 * N]).assertMatchesJava(backend);
  }

  @Kernel
  static void window(@Index int i, int[] in, int[] out) {
    out[i] = sum(3, k -> element(in, i + k));
  }

  private static int element(int[] array, int at) {
    return array[at];
  }

  @OnEachBackend
  void aFaultPassesThroughALambda(Backend backend) {
    Call window = Call.of(this, "window").with(Values.randomInts(N), new int[N]);
    window.over(N - 2).assertMatchesJava(backend);
    window.over(N - 1).assertFaultsLikeJava(backend);
  }
}
