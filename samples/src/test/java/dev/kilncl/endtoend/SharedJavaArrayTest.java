package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.ContextStats;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Threads use different elements of one Java array at once, as plain Java may. */
class SharedJavaArrayTest {
  private static final int N = 50_000;
  private static final int ROUNDS = 30;

  record Cell(int value) {}

  @Kernel
  static void fill(@Index int i, int start, int[] out) {
    out[start + i] = 1;
  }

  @Kernel
  static void stride(@Index int i, int start, int[] out) {
    out[2 * i + start] += 1;
  }

  @Kernel
  static void scatter(@Index int i, int[] places, int[] out) {
    out[places[i]] = 1;
  }

  @Kernel
  static void count(@Index int i, int[] bins) {
    Atomics.add(bins, i % bins.length, 1);
  }

  @Kernel
  static void column(@Index int i, int column, int[][] out) {
    out[i][column] += 1;
  }

  @Kernel
  static void cells(@Index int i, int start, Cell[] out) {
    out[2 * i + start] = new Cell(1);
  }

  @Kernel
  static void window(@Index int i, int start, int[] in, int[] out) {
    if (in[start + i] > 0) {
      out[start + i] = in[start + i - 1] + in[start + i + 1];
    }
  }

  @Kernel
  static void rows(@Index int y, @Index int x, int start, Cell[][] in, int[][] out) {
    out[start + y][x] = in[y][x].value();
  }

  @Kernel
  static void everyType(
      @Index int i, boolean[] z, byte[] b, short[] s, char[] c, long[] l, float[] f, double[] d) {
    if (i % 3 == 0) {
      z[i] = !z[i];
      b[i] = (byte) ~i;
      s[i] = (short) ~i;
      c[i] = (char) ~i;
      l[i] = (long) i << 40;
      f[i] = -0f;
      d[i] = -0.0;
    }
  }

  private final SharedJavaArrayTestLauncher on =
      SharedJavaArrayTestLauncher.on(Backend.OPENCL.context());

  @Test
  void launchesOnHalves() {
    for (int round = 0; round < ROUNDS; round++) {
      int[] out = new int[2 * N];
      inParallel(part -> on.fill(N, part * N, out));
      assertThat(Arrays.stream(out).sum()).isEqualTo(2 * N);
    }
  }

  @Test
  void launchesOnAlternateElementsAndOnDifferentDevices() {
    int[] out = new int[2 * N];
    for (int round = 0; round < ROUNDS; round++) {
      Backend other = Backend.values()[round % 2];
      inParallel(
          part ->
              (part == 0 ? on : SharedJavaArrayTestLauncher.on(other.context()))
                  .stride(N, part, out));
    }
    assertThat(Arrays.stream(out).distinct().toArray()).isEqualTo(new int[] {ROUNDS});
  }

  @Test
  void atomicUpdatesOfTheSameElements() {
    int[] bins = new int[10];
    for (int round = 0; round < ROUNDS; round++) {
      Backend other = Backend.values()[round % 2];
      inParallel(
          part ->
              (part == 0 ? on : SharedJavaArrayTestLauncher.on(other.context())).count(N, bins));
    }
    assertThat(Arrays.stream(bins).sum()).isEqualTo(2 * ROUNDS * N);
  }

  @Test
  void plainJavaWritesBesideALaunch() {
    // Small and large arrays travel in different ways.
    for (int length : new int[] {100, 3 << 20}) {
      int[] even = IntStream.range(0, length / 2).map(i -> 2 * i).toArray();
      int[] out = new int[length];
      keepsCounting(() -> on.scatter(even.length, even, out), added -> out[1] += added);
      assertThat(Arrays.stream(out).sum() - out[1]).isEqualTo(even.length);
    }
    int[][] rows = new int[N][2];
    keepsCounting(() -> on.column(N, 0, rows), added -> rows[7][1] += added);
    assertThat(rows[7][0]).isEqualTo(ROUNDS);
    Cell[] cells = new Cell[2 * N];
    Arrays.fill(cells, new Cell(0));
    keepsCounting(
        () -> on.cells(N, 0, cells),
        added -> (cells[1] = new Cell(cells[1].value() + added)).value());
    assertThat(cells[2]).isEqualTo(new Cell(1));
  }

  @Test
  void plainJavaFillsTheNullsBetweenALaunchsRecords() {
    for (int round = 0; round < 10 * ROUNDS; round++) {
      Cell[] cells = new Cell[2000];
      inParallel(
          part -> {
            if (part == 0) {
              on.cells(cells.length / 2, 0, cells);
            }
            for (int i = 1; part == 1 && i < cells.length; i += 2) {
              cells[i] = new Cell(1);
            }
          });
      assertThat(Arrays.stream(cells).mapToInt(Cell::value).sum()).isEqualTo(cells.length);
    }
  }

  @Test
  void changesAreFoundInEveryType() {
    for (int n : new int[] {10, 600_000}) {
      Call.of(this, "everyType")
          .over(n)
          .with(
              new boolean[n],
              new byte[n],
              new short[n],
              new char[n],
              new long[n],
              new float[n],
              new double[n])
          .assertMatchesJava(Backend.OPENCL);
    }
  }

  @Test
  void onlyWhatALaunchCanTouchIsCopied() {
    int[] in = IntStream.range(0, N).toArray();
    assertThat(intsCopied(() -> on.fill(10, 500, new int[N]))).containsExactly(0L, 10L).inOrder();
    assertThat(intsCopied(() -> on.window(10, 500, in, new int[N])))
        .containsExactly(22L, 10L)
        .inOrder();
    Cell[][] cells = new Cell[9][4];
    Arrays.stream(cells).forEach(row -> Arrays.setAll(row, Cell::new));
    assertThat(intsCopied(() -> on.rows(2, 4, 5, cells, new int[9][4])))
        .containsExactly(16L, 8L)
        .inOrder();

    Call.of(this, "window").over(10).with(500, in, in.clone()).assertMatchesJava(Backend.OPENCL);
    Call.of(this, "rows")
        .over(2, 4)
        .with(5, cells, new int[9][4])
        .assertMatchesJava(Backend.OPENCL);
    Call.of(this, "fill").over(10).with(N - 9, in).assertFaultsLikeJava(Backend.OPENCL);
  }

  private static List<Long> intsCopied(Runnable launch) {
    ContextStats before = Backend.OPENCL.context().stats();
    launch.run();
    ContextStats after = Backend.OPENCL.context().stats();
    return List.of(
        (after.bytesUploaded() - before.bytesUploaded()) / Integer.BYTES,
        (after.bytesDownloaded() - before.bytesDownloaded()) / Integer.BYTES);
  }

  /** Launches again and again, while another thread adds to an element that the kernel leaves. */
  private static void keepsCounting(Runnable launch, IntUnaryOperator add) {
    AtomicBoolean isOver = new AtomicBoolean();
    CompletableFuture<Integer> added =
        CompletableFuture.supplyAsync(
            () -> {
              int count = 0;
              for (; !isOver.get(); count++) {
                add.applyAsInt(1);
                Thread.yield();
              }
              return count;
            },
            task -> new Thread(task).start());
    try {
      IntStream.range(0, ROUNDS).forEach(round -> launch.run());
    } finally {
      isOver.set(true);
    }
    int expected = added.join();
    assertThat(add.applyAsInt(0)).isEqualTo(expected);
  }

  private static void inParallel(IntConsumer part) {
    CompletableFuture<Void> other =
        CompletableFuture.runAsync(() -> part.accept(1), task -> new Thread(task).start());
    part.accept(0);
    other.join();
  }
}
