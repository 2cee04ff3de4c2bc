package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.Comparator;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sequential streams are loops, with the JDK's results. */
final class StreamTest {
  private static final int N = 40;
  private static final int RESULTS = 8;

  private void check(Backend backend, String kernel) {
    Call.of(this, kernel)
        .over(N)
        .with(Values.randomInts(N), new long[RESULTS * N])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void folds(@Index int i, int[] in, long[] out) {
    int at = RESULTS * i;
    out[at++] = IntStream.range(0, i).map(k -> in[k] * k).sum();
    out[at++] = Arrays.stream(in, i / 2, i).filter(n -> n % 3 == 0).count();
    out[at++] =
        LongStream.rangeClosed(Long.MAX_VALUE - i, Long.MAX_VALUE).reduce(7, (a, b) -> 31 * a + b);
    out[at++] = Double.doubleToLongBits(Arrays.stream(in).limit(i).mapToDouble(n -> n / 7.0).sum());
    out[at++] = IntStream.of(in).skip(N + 3 - i).max().orElse(-1);
    out[at++] = Double.doubleToLongBits(IntStream.range(3, i).average().orElse(-1));
    out[at++] = Double.doubleToLongBits(DoubleStream.of(0.0, -0.0, i).min().getAsDouble());
    out[at] = IntStream.of(i).asLongStream().summaryStatistics().getMax();
  }

  @OnEachBackend
  void numbersAreFolded(Backend backend) {
    check(backend, "folds");
  }

  @Kernel
  static void searches(@Index int i, int[] in, long[] out) {
    int at = RESULTS * i;
    int[] seen = {0};
    out[at++] =
        IntStream.range(i, 2 * N).peek(k -> seen[0]++).anyMatch(k -> k == N || in[k] % 5 == 0)
            ? 1
            : 0;
    out[at++] = IntStream.range(0, i).allMatch(k -> in[k] != in[9]) ? 1 : 0;
    out[at++] =
        IntStream.iterate(i + 1, n -> n % 2 == 0 ? n / 2 : 3 * n + 1)
            .takeWhile(n -> n != 1)
            .count();
    out[at++] =
        IntStream.iterate(1, n -> n < i, n -> 2 * n)
            .flatMap(n -> IntStream.range(0, n))
            .filter(n -> n > 9)
            .findFirst()
            .orElse(-1);
    out[at++] = IntStream.generate(() -> seen[0]++).limit(i % 4).sum();
    out[at++] =
        IntStream.range(0, i)
            .map(n -> n + 1)
            .map(n -> n * n)
            .map(n -> n ^ 5)
            .map(n -> n / 2)
            .map(n -> -n)
            .sum();
    IntStream.range(0, i).forEach(k -> seen[0] += k);
    out[at] = seen[0];
  }

  @OnEachBackend
  void searchesStopAtTheirAnswer(Backend backend) {
    check(backend, "searches");
  }

  record Point(int x, int y) {}

  @Kernel
  static void objects(@Index int i, int[] in, long[] out) {
    int at = RESULTS * i;
    Supplier<Stream<Point>> points =
        () -> IntStream.range(0, i).mapToObj(k -> new Point(k, in[k] % 10));
    out[at++] = points.get().max(Comparator.comparingInt(Point::y)).map(Point::x).orElse(-1);
    out[at++] = points.get().map(Point::y).reduce(0, Integer::sum);
    out[at++] = Stream.of(new Point(i, 1), new Point(2, i)).mapToLong(Point::hashCode).sum();
    out[at++] = IntStream.range(0, i).boxed().filter(n -> n > 30).findFirst().orElse(0);
    out[at++] = Arrays.hashCode(IntStream.range(0, i).map(k -> in[k]).toArray());
    out[at] = Arrays.hashCode(Arrays.stream(in).filter(n -> n % (i + 1) == 0).toArray());
  }

  @OnEachBackend
  void objectsAndArraysComeOut(Backend backend) {
    check(backend, "objects");
  }

  @Kernel
  static void least(@Index int i, long[] out) {
    out[i] = IntStream.range(0, i).min().getAsInt();
  }

  @OnEachBackend
  void anEmptyResultThrows(Backend backend) {
    Call.of(this, "least")
        .over(3)
        .with((Object) new long[3])
        .assertThrowsLikeJava(backend, NoSuchElementException.class);
  }
}
