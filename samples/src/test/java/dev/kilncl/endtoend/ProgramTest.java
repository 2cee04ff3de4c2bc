package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The sequential Java around the parallel parts of programs. */
@Tag(Backend.HEAVY)
final class ProgramTest {
  private static final int[] TABLE = {2, 3, 5, 7};

  record Grid(int width, int[] cells) {}

  private static void each(int count, IntConsumer action) {
    IntStream.range(0, count).parallel().forEach(action);
  }

  private static int sum(int[] a) {
    return Arrays.stream(a).parallel().sum();
  }

  @Kernel
  static int halve(int[] x, int limit) {
    int rounds = 0;
    while (sum(x) > limit) {
      Arrays.parallelSetAll(x, i -> x[i] / 2);
      rounds++;
    }
    return rounds;
  }

  @OnEachBackend
  void aFoldSteersALoop(Backend backend) {
    int[] x = IntStream.range(0, 1000).toArray();
    Call.of(this, "halve").with(x, 100).assertMatchesJava(backend);
    Call.of(this, "halve").with(x, 1 << 30).assertMatchesJava(backend);
  }

  private static void smooth(int[] from, int[] to) {
    each(to.length, i -> to[i] = from[i] + from[(i + 1) % from.length] * TABLE[i % 4]);
  }

  @Kernel
  static int[] swapped(int[] start, int rounds) {
    int[] now = start;
    int[] next = new int[start.length];
    for (int round = 0; round < rounds; round++) {
      smooth(now, next);
      int[] old = now;
      now = next;
      next = old;
    }
    now[0] += now == start ? next[1] : -next[2];
    return now;
  }

  @OnEachBackend
  void arraysAreSwapped(Backend backend) {
    for (int rounds : new int[] {0, 1, 6}) {
      Call.of(this, "swapped").with(Values.randomInts(50), rounds).assertMatchesJava(backend);
    }
  }

  @Kernel
  static int chained(int[] a, int[] b, int[] c) {
    int[] squares = new int[a.length];
    each(a.length, i -> squares[i] = a[i] * a[i]);
    each(a.length, i -> b[i] += squares[i]);
    each(a.length, i -> c[i] = a[i] - b[i]);
    return sum(c);
  }

  @Kernel
  static void shifted(int[] a, int[] b, int[] c, int shift) {
    each(a.length - 1, i -> b[i] = a[i] + 1);
    each(a.length - 1, i -> c[i] = b[i + shift] * 2);
  }

  @OnEachBackend
  void fusionChangesNoResult(Backend backend) {
    int[] a = Values.randomInts(5000);
    int[] b = a.clone();
    Call.of(this, "chained").with(a, b, new int[a.length]).assertMatchesJava(backend);
    Call.of(this, "chained").with(a, a, b).assertMatchesJava(backend);
    Call.of(this, "chained").with(a, b, Arrays.copyOf(a, 6000)).assertMatchesJava(backend);
    for (int shift : new int[] {0, 1}) {
      Call.of(this, "shifted").with(a, b, a, shift).assertMatchesJava(backend);
    }
  }

  @Kernel
  static int carried(int[] a, int[] history) {
    int scale = 1;
    for (int round = 0; round < history.length; round++) {
      int factor = scale;
      int first = a[round];
      each(a.length, i -> a[i] = a[i] * factor + first);
      scale = round % 2 == 0 ? sum(a) >> 3 : scale + 1;
      history[round] = scale;
    }
    return scale;
  }

  @OnEachBackend
  void scalarsPassFromLoopToLoop(Backend backend) {
    Call.of(this, "carried").with(Values.randomInts(99), new int[7]).assertMatchesJava(backend);
  }

  @Kernel
  static Grid transposed(Grid grid) {
    int height = grid.cells.length / grid.width;
    Grid turned = new Grid(height, new int[grid.cells.length]);
    each(
        turned.cells.length,
        i -> turned.cells[i] = grid.cells[i % turned.width * grid.width + i / turned.width]);
    return turned;
  }

  @OnEachBackend
  void aRecordOfArraysIsMadeAndReturned(Backend backend) {
    Grid grid = new Grid(3, new int[] {1, 2, 3, 4, 5, 6});
    Grid turned = ProgramTestLauncher.on(backend.context()).transposed(grid);
    assertThat(turned.width).isEqualTo(2);
    assertThat(turned.cells).isEqualTo(new int[] {1, 4, 2, 5, 3, 6});
  }

  @Kernel
  static void rows(int[][] rows, Grid[] grids) {
    for (int[] row : rows) {
      for (Grid grid : grids) {
        int total = sum(grid.cells);
        each(row.length, i -> row[i] += total * grid.width);
      }
    }
  }

  @OnEachBackend
  void loopsTakeThePartsOfNestedArguments(Backend backend) {
    Grid[] grids = {new Grid(2, new int[] {1, 2}), new Grid(5, new int[] {7, 8, 9})};
    Call.of(this, "rows").with(new int[][] {{1}, {}, {2, 3}}, grids).assertMatchesJava(backend);
  }

  @Kernel
  static void reported(int[] a, int[] order, IntConsumer progress) {
    for (int round = 0; round < 3; round++) {
      int shift = round;
      each(a.length, i -> a[i] += order[order[i] + shift]);
      progress.accept(round);
    }
  }

  @OnEachBackend
  void noHostCodeActsAfterAFault(Backend backend) {
    List<Integer> seen = new ArrayList<>();
    int[] a = {1, 2, 3};
    var programs = ProgramTestLauncher.on(backend.context());
    var fault =
        assertThrows(
            ArrayIndexOutOfBoundsException.class,
            () -> programs.reported(a, new int[] {0, 1, 0}, seen::add));
    assertThat(fault).hasMessageThat().contains("Index 3 out of bounds for length 3");
    assertThat(seen).containsExactly(0, 1).inOrder();
  }

  @Kernel
  static int divided(int[] a, int[] divisors, int at) {
    each(a.length, i -> a[i]++);
    each(a.length, i -> a[i] /= divisors[i]);
    return sum(a) + a[at];
  }

  @OnEachBackend
  void theFirstFaultIsJavas(Backend backend) {
    int[] a = {4, 5, 6};
    Call.of(this, "divided").with(a, new int[] {1, 0, 1}, 9).assertFaultsLikeJava(backend);
    Call.of(this, "divided").with(a, new int[] {1, 1}, 0).assertFaultsLikeJava(backend);
    Call.of(this, "divided").with(a, new int[] {1, 2, 3}, 9).assertFaultsLikeJava(backend);
  }

  @Kernel
  static int guarded(int[] a, int[] divisors) {
    try {
      return IntStream.range(0, a.length).parallel().map(i -> a[i] / divisors[i]).sum();
    } catch (ArithmeticException e) {
      return -sum(a);
    } finally {
      each(a.length, i -> a[i] *= 2);
    }
  }

  @OnEachBackend
  void aProgramCatchesTheFaultOfItsLoop(Backend backend) {
    int[] a = {4, 5, 6};
    Call.of(this, "guarded").with(a, new int[] {1, 0, 1}).assertMatchesJava(backend);
    Call.of(this, "guarded").with(a, new int[] {1, 2, 3}).assertMatchesJava(backend);
  }

  @Kernel
  static int churn(int[] a, int rounds) {
    int[] last = a;
    for (int round = 0; round < rounds; round++) {
      int[] before = last;
      int[] next = new int[a.length];
      each(next.length, i -> next[i] += before[next.length - 1 - i] + i);
      last = next;
    }
    return sum(last);
  }

  @OnEachBackend
  void aNewArrayStartsAsZerosEveryRound(Backend backend) {
    Call.of(this, "churn").with(Values.randomInts(300), 40).assertMatchesJava(backend);
  }

  @OnEachBackend
  void aClosedArrayIsRefusedByName(Backend backend) {
    try (DeviceContext scope = backend.context().scope()) {
      DeviceInts x = scope.ints(3);
      x.close();
      assertThat(
              assertThrows(
                  IllegalStateException.class, () -> ProgramTestLauncher.on(scope).halve(x, 1)))
          .hasMessageThat()
          .contains("x is closed");
    }
  }

  private static int twice(int value) {
    return 2 * value;
  }

  @Kernel
  static int hosted(int[] a, String name) {
    int most = Arrays.stream(a).parallel().max().orElseThrow(() -> new IllegalStateException(name));
    List<Integer> list = new ArrayList<>(List.of(most, 3));
    list.replaceAll(ProgramTest::twice);
    Object text = name + most + list.stream().mapToInt(value -> value + most).sum();
    String[][] table = new String[2][3];
    return text instanceof String own ? own.hashCode() + table[1].length + TABLE[1] : 0;
  }

  @OnEachBackend
  void hostCodeHasLambdasTextAndObjects(Backend backend) {
    Call.of(this, "hosted").with(new int[] {4, 9}, "k").assertMatchesJava(backend);
    Call.of(this, "hosted")
        .with(new int[0], "empty")
        .assertThrowsLikeJava(backend, IllegalStateException.class);
  }

  record Point(int x, int y) {}

  @Kernel
  static Point[] points(int n, int missing) {
    Point[] all = new Point[2 * n];
    all[0] = new Point(7, 7);
    each(n - 1, i -> all[n - 1 - i] = new Point(i, 1));
    each(n - missing, i -> all[n + i] = new Point(i, 2));
    int sum = IntStream.range(0, n).parallel().map(i -> all[i].x).sum();
    Point[] copy = all.clone();
    copy[1] = all[2 * n - 1] == null ? null : new Point(sum, 3);
    return copy;
  }

  @Kernel
  static Point[] summed(int n) {
    Point[] all = new Point[n];
    each(n, i -> all[i] = new Point(i, 1));
    int sum = IntStream.range(0, n).parallel().map(i -> all[i].x).sum();
    all[0] = new Point(sum, 0);
    return all;
  }

  @OnEachBackend
  void recordsThatNoLoopHasStoredAreNull(Backend backend) {
    Call.of(this, "points").with(5, 0).assertMatchesJava(backend);
    Call.of(this, "points").with(5, 2).assertMatchesJava(backend);
    Call.of(this, "summed").with(5).assertMatchesJava(backend);
  }

  @Kernel
  static int second(int[] a) {
    each(a.length, i -> a[i] = 0);
    return TABLE[1];
  }

  @Test
  void anArgumentThatIsAlsoAStaticFieldIsRefused() {
    var programs = ProgramTestLauncher.on(Backend.OPENCL.context());

    assertThrows(IllegalArgumentException.class, () -> programs.second(TABLE));

    assertThat(TABLE[1]).isEqualTo(3);
  }
}
