package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.Comparator;
import java.util.NoSuchElementException;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;

/** The parallel parts of programs. */
@Tag(Backend.HEAVY)
final class ProgramStreamTest {
  record Summary(int sum, int least, long most, long odd, double mean, int bits) {}

  /** The map {@code x -> times * x + plus}, whose composition does not commute. */
  record Affine(int times, int plus) {
    Affine then(Affine next) {
      return new Affine(times * next.times, plus * next.times + next.plus);
    }
  }

  @Kernel
  static Summary summary(int[] a) {
    return new Summary(
        Arrays.stream(a).parallel().sum(),
        Arrays.stream(a).parallel().min().orElse(7),
        Arrays.stream(a).parallel().mapToLong(v -> 3L * v).max().orElse(-1),
        Arrays.stream(a).parallel().filter(v -> v % 2 != 0).count(),
        Arrays.stream(a).parallel().average().orElse(0.5),
        Arrays.stream(a).parallel().reduce(5, (u, v) -> u | v));
  }

  @OnEachBackend
  void foldsGiveJavasValues(Backend backend) {
    for (int n : new int[] {0, 1, 70_001}) {
      Call.of(this, "summary").with(Values.randomInts(n)).assertMatchesJava(backend);
    }
  }

  @Kernel
  static int matches(int[] a, int bound) {
    boolean any = Arrays.stream(a).parallel().anyMatch(v -> v > bound);
    boolean all = Arrays.stream(a).parallel().allMatch(v -> v > bound);
    boolean none = Arrays.stream(a).parallel().noneMatch(v -> v == bound);
    return (any ? 4 : 0) + (all ? 2 : 0) + (none ? 1 : 0);
  }

  @OnEachBackend
  void matchesGiveJavasAnswers(Backend backend) {
    for (int bound : new int[] {0, 2, 3, 9}) {
      Call.of(this, "matches").with(new int[] {1, 2, 4}, bound).assertMatchesJava(backend);
    }
    Call.of(this, "matches").with(new int[0], 1).assertMatchesJava(backend);
  }

  @Kernel
  static long ranges(long from, long to) {
    return LongStream.rangeClosed(from, to).parallel().map(v -> v ^ v >> 3).sum();
  }

  @OnEachBackend
  void aRangeMayLieAnywhere(Backend backend) {
    long[][] ends = {{-5, 900}, {3, 2}, {Long.MAX_VALUE - 99, Long.MAX_VALUE}};
    for (long[] each : ends) {
      Call.of(this, "ranges").with(each[0], each[1]).assertMatchesJava(backend);
    }
  }

  @Kernel
  static long[] kept(int[] a, int from, int to) {
    return Arrays.stream(a, from, to)
        .parallel()
        .filter(v -> v % 3 == 0)
        .mapToLong(v -> (long) v * v)
        .toArray();
  }

  @OnEachBackend
  void anArrayKeepsTheOrderOfItsStream(Backend backend) {
    int[] a = Values.randomInts(40_000);
    for (int[] ends : new int[][] {{0, a.length}, {5, 5}, {7, 40}}) {
      Call.of(this, "kept").with(a, ends[0], ends[1]).assertMatchesJava(backend);
    }
    Call.of(this, "kept")
        .with(a, 3, a.length + 1)
        .assertThrowsLikeJava(backend, ArrayIndexOutOfBoundsException.class);
  }

  @Kernel
  static Affine composed(Affine[] maps) {
    Affine all = Arrays.stream(maps).parallel().reduce(new Affine(1, 0), Affine::then);
    Arrays.parallelPrefix(maps, Affine::then);
    return all;
  }

  @Kernel
  static Affine steepest(Affine[] maps) {
    return Arrays.stream(maps).parallel().max(Comparator.comparingInt(Affine::times)).get();
  }

  @OnEachBackend
  void anOperatorNeedNotCommute(Backend backend) {
    for (int n : new int[] {0, 1, 33, 140_000}) {
      Affine[] maps =
          Arrays.stream(Values.randomInts(n))
              .mapToObj(v -> new Affine(v % 50 | 1, v >> 7))
              .toArray(Affine[]::new);
      Call.of(this, "composed").with((Object) maps).assertMatchesJava(backend);
      if (n > 0) {
        Call.of(this, "steepest").with((Object) maps).assertMatchesJava(backend);
      }
    }
  }

  @Kernel
  static int firstAbove(int[] a, int bound) {
    return IntStream.range(0, a.length).parallel().filter(i -> a[i] > bound).min().getAsInt();
  }

  @Kernel
  static int described(int[] a) {
    OptionalInt most = Arrays.stream(a).parallel().max();
    return most.toString().hashCode();
  }

  @OnEachBackend
  void anOptionalMayBeEmpty(Backend backend) {
    int[] a = {1, 5, 9};
    Call.of(this, "firstAbove").with(a, 4).assertMatchesJava(backend);
    Call.of(this, "firstAbove")
        .with(a, 9)
        .assertThrowsLikeJava(backend, NoSuchElementException.class);
    Call.of(this, "described").with(a).assertMatchesJava(backend);
    Call.of(this, "described").with(new int[0]).assertMatchesJava(backend);
  }

  @Kernel
  static double total(double[] a) {
    return Arrays.stream(a).parallel().sum();
  }

  @OnEachBackend
  void aSumOfDoublesIsCompensated(Backend backend) {
    var programs = ProgramStreamTestLauncher.on(backend.context());
    double[] tenths = new double[1_000_000];
    Arrays.fill(tenths, 0.1);
    assertThat(programs.total(tenths)).isEqualTo(100_000.0);
    double infinite = Double.POSITIVE_INFINITY;
    for (double[] a : new double[][] {{}, {-0.0}, {infinite, 1}, {infinite, -infinite}}) {
      Call.of(this, "total").with(a).assertMatchesJava(backend);
    }
  }

  @Kernel
  static void table(int[][] out, int[] weights) {
    int columns = out[0].length;
    IntStream.range(0, out.length)
        .parallel()
        .forEach(
            row ->
                IntStream.range(1, columns)
                    .parallel()
                    .forEach(
                        column ->
                            out[row][column] =
                                Arrays.stream(weights)
                                    .parallel()
                                    .map(weight -> weight * row + column)
                                    .sum()));
  }

  @OnEachBackend
  void streamsNest(Backend backend) {
    Call.of(this, "table").with(new int[5][9], Values.randomInts(300)).assertMatchesJava(backend);
  }

  @Kernel
  static int[] shuffled(int[] a, int length) {
    int[] b = Arrays.copyOf(a, length);
    int[] c = a.clone();
    Arrays.fill(a, 1, 3, -4);
    Arrays.parallelSetAll(c, i -> c[i] + a[i]);
    System.arraycopy(c, 0, c, 1, 3);
    System.arraycopy(c, 1, b, 0, 3);
    Arrays.parallelPrefix(b, Integer::sum);
    return b;
  }

  @OnEachBackend
  void wholeArraysAreCopiedAndFilled(Backend backend) {
    int[] a = {3, 1, 4, 1, 5};
    Call.of(this, "shuffled").with(a, 4).assertMatchesJava(backend);
    Call.of(this, "shuffled").with(a, 9).assertMatchesJava(backend);
    Call.of(this, "shuffled")
        .with(a, 2)
        .assertThrowsLikeJava(backend, ArrayIndexOutOfBoundsException.class);
  }
}
