package dev.kilncl.endtoend;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
final class RecursionTest {
  private static final int N = 64;

  static long fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  static int ackermann(int m, int n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
  }

  static int female(int n) {
    return n == 0 ? 1 : n - male(female(n - 1));
  }

  static int male(int n) {
    return n == 0 ? 0 : n - female(male(n - 1));
  }

  static int queens(int size, int columns, int left, int right) {
    int count = columns == (1 << size) - 1 ? 1 : 0;
    for (int free = ~(columns | left | right) & ((1 << size) - 1); free != 0; free &= free - 1) {
      int bit = free & -free;
      count += queens(size, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return count;
  }

  static int throughLambda(int n) {
    IntUnaryOperator again = m -> 3 * throughLambda(m) + n;
    return switch (n % 3) {
      case 0 -> n == 0 ? 1 : again.applyAsInt(n - 1);
      case 1 -> throughLambda(n - 1) - 1;
      default -> n;
    };
  }

  @Kernel
  static void computes(@Index int i, long[] out) {
    out[5 * i] = fibonacci(i % 16);
    out[5 * i + 1] = ackermann(i % 3, i % 5);
    out[5 * i + 2] = 100 * female(i % 14) + male(i % 12);
    out[5 * i + 3] = queens(1 + i % 7, 0, 0, 0);
    out[5 * i + 4] = throughLambda(i);
  }

  @OnEachBackend
  void methodsCallThemselvesAndEachOther(Backend backend) {
    Call.of(this, "computes").over(N).with((Object) new long[5 * N]).assertMatchesJava(backend);
  }

  static void sort(int[] a, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(a, from, middle);
    sort(a, middle, to);
    int[] merged = new int[to - from];
    for (int k = 0, l = from, r = middle; k < merged.length; k++) {
      merged[k] = r == to || (l < middle && a[l] <= a[r]) ? a[l++] : a[r++];
    }
    System.arraycopy(merged, 0, a, from, merged.length);
  }

  @Kernel
  static void sortsRows(@Index int row, int width, int[] a) {
    sort(a, row * width, (row + 1) * width);
  }

  static int[] sorted(int[] a) {
    if (a.length < 2) {
      return a;
    }
    int[] left = sorted(Arrays.copyOfRange(a, 0, a.length / 2));
    int[] right = sorted(Arrays.copyOfRange(a, a.length / 2, a.length));
    int[] merged = new int[a.length];
    for (int k = 0, l = 0, r = 0; k < merged.length; k++) {
      merged[k] =
          r == right.length || (l < left.length && left[l] <= right[r]) ? left[l++] : right[r++];
    }
    return merged;
  }

  @Kernel
  static void sortsCopies(@Index int i, int[] a, int[] out) {
    out[i] = Arrays.hashCode(sorted(Arrays.copyOf(a, 4 * i)));
  }

  @OnEachBackend
  void shortArraysTakeLittleRoomBesideLongOnes(Backend backend) {
    Call.of(this, "sortsCopies")
        .over(N)
        .with(Values.randomInts(4 * N), new int[N])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void eachCallHasItsOwnArrays(Backend backend) {
    Call.of(this, "sortsRows")
        .over(N)
        .with(37, Values.randomInts(37 * N))
        .assertMatchesJava(backend);
  }

  static long sum(int n) {
    return n == 0 ? 0 : n + sum(n - 1);
  }

  static long sumLast(int n, long soFar) {
    return n == 0 ? soFar : sumLast(n - 1, soFar + n);
  }

  @Kernel(reduce = Reduction.SUM)
  static long shallow(@Index int i, int n) {
    return sum(n + i);
  }

  @Kernel(reduce = Reduction.SUM, depth = 1000)
  static long deep(@Index int i, int n) {
    return sum(n + i) + sumLast(2 * n, i);
  }

  static long steps(int n, long soFar) {
    return switch (n % 3) {
      case 0 -> n == 0 ? soFar : steps(n - 1, soFar + 1);
      case 1 -> steps(n - 1, 3 * soFar);
      default -> steps(n - 2, soFar ^ n);
    };
  }

  static void counts(int n, long[] sum) {
    switch (n % 2) {
      case 0 -> {
        if (n > 0) {
          counts(n - 1, sum);
        }
      }
      default -> {
        sum[0] += n;
        counts(n - 1, sum);
      }
    }
  }

  @Kernel
  static void loops(@Index int i, long[] out) {
    long[] sum = {steps(500 + i, 1)};
    counts(500 + i, sum);
    out[i] = sum[0];
  }

  @OnEachBackend
  void lastCallsInASwitchDoNotNest(Backend backend) {
    Call.of(this, "loops").over(N).with((Object) new long[N]).assertMatchesJava(backend);
  }

  @Test
  void depthIsLimitedAsTheKernelSays() {
    Call tooDeep = Call.of(this, "shallow").over(3).with(900);
    assertThrows(StackOverflowError.class, () -> tooDeep.onJavaArrays(Backend.OPENCL));
    Call.of(this, "shallow")
        .over(3)
        .with(60)
        .foldedBy(Reduction.SUM)
        .assertMatchesJava(Backend.OPENCL);
    Call.of(this, "deep")
        .over(3)
        .with(900)
        .foldedBy(Reduction.SUM)
        .assertMatchesJava(Backend.OPENCL);
  }

  static int descends(int n, int[] trail) {
    trail[0] = 3 * trail[0] + n;
    try {
      return n % 5 == 4 ? 100 / (n - 9) : n == 0 ? trail[n % 2] : 1 + climbs(n - 1, trail);
    } catch (IllegalStateException e) {
      return descends(n / 2, trail);
    } finally {
      trail[1] = 7 * trail[1] + n;
    }
  }

  static int climbs(int n, int[] trail) {
    if (n % 7 == 6) {
      throw new IllegalStateException("at " + n);
    }
    return descends(n, trail);
  }

  @Kernel
  static void unwinds(@Index int i, int first, int[] out) {
    int[] trail = new int[2];
    out[i] = descends(first + i, trail) + 31 * trail[0] + trail[1];
  }

  static Integer widens(int n, Integer given) {
    Integer inner = n == 0 ? given : widens(n - 1, n + given);
    given = n % 2 == 0 ? null : given;
    return given == null ? inner : Integer.valueOf(inner + given);
  }

  @Kernel
  static void assignsItsParameter(@Index int i, int[] out) {
    out[i] = widens(i, i);
  }

  @OnEachBackend
  void anExceptionPassesTheHandlersOfEachCall(Backend backend) {
    Call.of(this, "unwinds").over(9).with(0, new int[9]).assertMatchesJava(backend);
    Call.of(this, "unwinds").over(5).with(14, new int[5]).assertMatchesJava(backend);
    Call.of(this, "unwinds").over(1).with(12, new int[1]).assertFaultsLikeJava(backend);
  }

  private static final class Parser {
    private final byte[] text;
    private int at;
    private int depth;

    Parser(byte[] text, int at) {
      this.text = text;
      this.at = at;
    }

    int sum() {
      depth++;
      try {
        int value = quotient();
        for (; text[at] == '+'; value += quotient()) {
          at++;
        }
        return value;
      } finally {
        depth--;
      }
    }

    private int quotient() {
      int value = atom();
      while (text[at] == '/') {
        at++;
        try {
          value /= atom();
        } catch (ArithmeticException byZero) {
          value = -depth;
        }
      }
      return value;
    }

    private int atom() {
      int first = text[at++];
      if (first == '(') {
        int value = sum();
        at++;
        return value;
      } else if (first == '[') {
        try {
          return sum();
        } catch (IllegalArgumentException unknown) {
          return -at;
        }
      } else if (first < '0' || first > '9') {
        throw new IllegalArgumentException("at " + at);
      }
      return first - '0';
    }
  }

  @Kernel
  static void parses(@Index int i, byte[] text, int[] out) {
    out[i] = new Parser(text, 12 * i).sum();
  }

  @OnEachBackend
  void aParserHasHandlersAtEachLevel(Backend backend) {
    byte[] text = "1+(8/2+3)/2;(4/(2/0))+1;2+[3+(4/?  ;".getBytes(StandardCharsets.US_ASCII);
    Call.of(this, "parses").over(3).with(text, new int[3]).assertMatchesJava(backend);
  }

  private static class Link {
    int weight;
    Link next;

    Link(int weight) {
      this.weight = weight;
    }
  }

  private static final class Joint extends Link {
    Joint(Link next) {
      super(1);
      this.next = next;
    }
  }

  private static Link extend(int levels, Link last) {
    Link own = new Joint(last);
    if (levels == 0) {
      return own;
    }
    Link deeper = last;
    try {
      deeper = extend(levels - 1, own);
    } catch (NullPointerException none) {
      last.weight = -1;
    }
    return extend(levels - 1, deeper.next);
  }

  @Kernel
  static void extendsAChain(@Index int i, int[] out) {
    for (Link link = extend(i, new Joint(new Link(i))); link != null; link = link.next) {
      out[i] = 3 * out[i] + link.weight;
    }
  }

  @OnEachBackend
  void aCalleeMayReturnFewerClassesThanItsCallExpects(Backend backend) {
    Call.of(this, "extendsAChain").over(5).with((Object) new int[5]).assertMatchesJava(backend);
  }

  @OnEachBackend
  void aParameterMayGetAValueThatNoCallGivesIt(Backend backend) {
    Call.of(this, "assignsItsParameter")
        .over(9)
        .with((Object) new int[9])
        .assertMatchesJava(backend);
  }
}
