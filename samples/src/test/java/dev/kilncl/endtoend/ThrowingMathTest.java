package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The numeric methods that throw, on the pairs of edge values that they accept and refuse. */
class ThrowingMathTest {
  private static final int METHODS = 25;
  private static final int REFUSALS = 6;

  @Kernel
  static void apply(@Index int i, int method, long[] left, long[] right, long[] out) {
    out[i] = evaluate(method, left[i], right[i]);
  }

  private static long evaluate(int method, long a, long b) {
    int x = (int) a;
    int y = (int) b;
    return switch (method) {
      case 0 -> Math.addExact(x, y);
      case 1 -> Math.subtractExact(x, y);
      case 2 -> Math.multiplyExact(x, y);
      case 3 -> Math.incrementExact(x);
      case 4 -> Math.decrementExact(x);
      case 5 -> Math.negateExact(x);
      case 6 -> Math.absExact(x);
      case 7 -> Math.addExact(a, b);
      case 8 -> Math.subtractExact(a, b);
      case 9 -> Math.multiplyExact(a, b);
      case 10 -> Math.multiplyExact(a, y);
      case 11 -> Math.incrementExact(a);
      case 12 -> Math.decrementExact(a);
      case 13 -> Math.negateExact(a);
      case 14 -> Math.absExact(a);
      case 15 -> Math.toIntExact(a);
      case 16 -> Math.floorDiv(x, y);
      case 17 -> Math.floorMod(x, y);
      case 18 -> Math.floorDiv(a, b);
      case 19 -> Math.floorMod(a, y);
      case 20 -> Integer.divideUnsigned(x, y);
      case 21 -> Integer.remainderUnsigned(x, y);
      case 22 -> Long.divideUnsigned(a, b);
      case 23 -> Long.remainderUnsigned(a, b);
      default -> Math.addExact(x++, x++) + (long) x;
    };
  }

  /** All pairs of edge values that the method accepts, or all that it refuses. */
  private static List<long[]> pairs(int method, boolean accepted) {
    long[] values =
        LongStream.concat(
                Arrays.stream(Values.longs()), LongStream.of(46_340, 46_341, 3_037_000_499L))
            .toArray();
    return Arrays.stream(values)
        .boxed()
        .flatMap(a -> Arrays.stream(values).mapToObj(b -> new long[] {a, b}))
        .filter(pair -> accepts(method, pair) == accepted)
        .toList();
  }

  private static boolean accepts(int method, long[] pair) {
    try {
      evaluate(method, pair[0], pair[1]);
      return true;
    } catch (ArithmeticException e) {
      return false;
    }
  }

  private Call call(int method, List<long[]> pairs) {
    return Call.of(this, "apply")
        .over(pairs.size())
        .with(
            method,
            pairs.stream().mapToLong(pair -> pair[0]).toArray(),
            pairs.stream().mapToLong(pair -> pair[1]).toArray(),
            new long[pairs.size()]);
  }

  @OnEachBackend
  void acceptedArgumentsGiveJavasResults(Backend backend) {
    for (int method = 0; method < METHODS; method++) {
      call(method, pairs(method, true)).assertMatchesJava(backend);
    }
  }

  @OnEachBackend
  void refusedArgumentsGiveJavasMessages(Backend backend) {
    for (int method = 0; method < METHODS; method++) {
      List<long[]> refused = pairs(method, false);
      for (int k = 0; k < REFUSALS; k++) {
        call(method, List.of(refused.get(k * refused.size() / REFUSALS)))
            .assertFaultsLikeJava(backend);
      }
    }
  }
}
