package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceFloats;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

class ReductionTest {
  private static final int N = 10_007;
  private static final List<Reduction> ARITHMETIC =
      List.of(Reduction.SUM, Reduction.PRODUCT, Reduction.MIN, Reduction.MAX);
  private static final List<Reduction> BITWISE =
      List.of(Reduction.AND, Reduction.OR, Reduction.XOR);

  @OnEachBackend
  @Tag(Backend.HEAVY)
  void integersAreFoldedInTheirOwnType(Backend backend) {
    assertIntegers(backend, byte.class, v -> (byte) v, Byte.MIN_VALUE, Byte.MAX_VALUE);
    assertIntegers(backend, short.class, v -> (short) v, Short.MIN_VALUE, Short.MAX_VALUE);
    assertIntegers(backend, char.class, v -> (char) v, Character.MIN_VALUE, Character.MAX_VALUE);
    assertIntegers(backend, int.class, v -> (int) v, Integer.MIN_VALUE, Integer.MAX_VALUE);
    assertIntegers(backend, long.class, v -> v, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private static void assertIntegers(
      Backend backend, Class<?> type, LongFunction<Object> narrow, long min, long max) {
    long[] bits = new SplittableRandom(1).longs(N).toArray();
    for (Reduction op : Stream.concat(ARITHMETIC.stream(), BITWISE.stream()).toList()) {
      // Wholly random values would drive these three to all zeros or all ones.
      IntToLongFunction value =
          switch (op) {
            case PRODUCT -> i -> bits[i] | 1;
            case AND -> i -> i % 5003 == 0 ? bits[i] : -1;
            case OR -> i -> i % 5003 == 0 ? bits[i] : 0;
            default -> i -> bits[i];
          };
      long identity =
          switch (op) {
            case PRODUCT -> 1;
            case MIN -> max;
            case MAX -> min;
            case AND -> -1;
            default -> 0;
          };
      assertFolds(
          backend, op, type, i -> narrow.apply(value.applyAsLong(i)), narrow.apply(identity));
    }
  }

  @OnEachBackend
  @Tag(Backend.HEAVY)
  void booleansAreFolded(Backend backend) {
    for (Reduction op : BITWISE) {
      List<IntFunction<Object>> patterns =
          List.of(i -> true, i -> false, i -> i == N - 1, i -> i != N - 1, i -> i % 3 == 0);
      for (IntFunction<Object> pattern : patterns) {
        assertFolds(backend, op, boolean.class, pattern, op == Reduction.AND);
      }
    }
  }

  @OnEachBackend
  void floatingValuesAreFolded(Backend backend) {
    assertReals(backend, float.class, v -> (float) v);
    assertReals(backend, double.class, v -> v);
  }

  private static void assertReals(Backend backend, Class<?> type, DoubleFunction<Object> narrow) {
    int[] bits = Values.randomInts(N);
    for (Reduction op : ARITHMETIC) {
      // Small whole numbers and a few powers of two are added and multiplied exactly in any order.
      IntToDoubleFunction exact =
          op == Reduction.PRODUCT ? i -> i % 500 == 0 ? 2 : bits[i] >> 31 | 1 : i -> bits[i] % 1000;
      double identity =
          switch (op) {
            case PRODUCT -> 1;
            case MIN -> Double.POSITIVE_INFINITY;
            case MAX -> Double.NEGATIVE_INFINITY;
            default -> 0;
          };
      List<IntToDoubleFunction> patterns =
          List.of(
              exact,
              i -> i == N / 2 ? Double.NaN : exact.applyAsDouble(i),
              i -> i == N / 2 ? Double.NEGATIVE_INFINITY : exact.applyAsDouble(i),
              i -> i == N / 2 ? -0.0 : 0.0,
              i -> i == N / 2 ? 0.0 : op == Reduction.SUM ? 1 : -0.0);
      for (IntToDoubleFunction pattern : patterns) {
        assertFolds(
            backend, op, type, i -> narrow.apply(pattern.applyAsDouble(i)), narrow.apply(identity));
      }
    }
  }

  private static void assertFolds(
      Backend backend, Reduction op, Class<?> type, IntFunction<Object> element, Object identity) {
    Object values = Array.newInstance(type, N);
    for (int i = 0; i < N; i++) {
      Array.set(values, i, element.apply(i));
    }
    String typeName = type.getName();
    String kernel =
        op.name().toLowerCase(Locale.ROOT)
            + Character.toUpperCase(typeName.charAt(0))
            + typeName.substring(1);
    Call call = Call.of(Reductions.class, kernel).with(values).foldedBy(op);
    call.over(N).assertMatchesJava(backend);
    call.over(1).assertMatchesJava(backend);
    assertWithMessage(kernel).that(call.over(0).onJavaArrays(backend).value()).isEqualTo(identity);
    assertWithMessage(kernel)
        .that(call.over(0).onDeviceArrays(backend).value())
        .isEqualTo(identity);
  }

  @Kernel(reduce = Reduction.SUM)
  static float ones(@Index int i) {
    return 1;
  }

  @OnEachBackend
  void floatsAreAddedAsATree(Backend backend) {
    // A running sum would stop growing at 2^24.
    assertThat(ReductionTestLauncher.on(backend.context()).ones(1 << 25)).isEqualTo(0x1p25f);
  }

  @OnEachBackend
  void aFloatSumHasTheSameBitsEveryTimeAndInBothForms(Backend backend) {
    var kernels = ReductionsLauncher.on(backend.context());
    int n = 1_000_003;
    float[] values = Values.randomFloats(n + 1);
    float[] tail = Arrays.copyOfRange(values, 1, n + 1);
    float first = kernels.sumFloat(n, tail);

    double exact = IntStream.range(0, n).mapToDouble(i -> tail[i]).sum();
    assertThat((double) first).isWithin(1).of(exact);
    try (DeviceFloats aligned = backend.context().upload(tail);
        DeviceFloats whole = backend.context().upload(values);
        DeviceFloats unaligned = whole.slice(1, n + 1)) {
      for (int repeat = 0; repeat < 10; repeat++) {
        assertThat(kernels.sumFloat(n, tail)).isEqualTo(first);
        assertThat(kernels.sumFloat(n, aligned)).isEqualTo(first);
        assertThat(kernels.sumFloat(n, unaligned)).isEqualTo(first);
      }
    }
  }

  @Kernel(reduce = Reduction.SUM)
  static long countAndClear(@Index int z, @Index int y, @Index int x, int[] cells) {
    int at = (z * 11 + y) * 301 + x;
    if (cells[at] < 0) {
      return 0;
    }
    long value = cells[at];
    cells[at] = 0;
    return value;
  }

  @OnEachBackend
  void aReductionMayHaveThreeIndicesReturnEarlyAndWrite(Backend backend) {
    Call.of(this, "countAndClear")
        .over(5, 11, 301)
        .with(Values.randomInts(5 * 11 * 301))
        .foldedBy(Reduction.SUM)
        .assertMatchesJava(backend);
  }
}
