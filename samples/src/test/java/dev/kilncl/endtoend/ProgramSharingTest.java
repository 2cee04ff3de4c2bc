package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.source.util.TaskEvent;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import javax.tools.SimpleJavaFileObject;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Host code that reaches an argument of a program by a route of its own sees what Java shows it.
 */
@Tag(Backend.HEAVY)
final class ProgramSharingTest {
  private static final class Elsewhere {
    static int[] held = {};

    static int last() {
      return held[held.length - 1];
    }
  }

  private static final class Holding extends SimpleJavaFileObject {
    final int[] held;

    Holding(int[] held) {
      super(URI.create("held:/"), Kind.OTHER);
      this.held = held;
    }
  }

  @Kernel
  static int callsBack(int[] a, IntUnaryOperator callback) {
    int total = 0;
    for (int round = 0; round < 3; round++) {
      Arrays.parallelSetAll(a, i -> 2 * a[i] + i);
      total += callback.applyAsInt(round) + a[1];
    }
    return total;
  }

  @Kernel
  static int callsBackOnRows(int[][] a, IntUnaryOperator callback) {
    int total = 0;
    for (int round = 0; round < 3; round++) {
      IntStream.range(0, a.length).parallel().forEach(i -> a[i][1] += a[i][2] + i);
      total += callback.applyAsInt(round);
    }
    return total;
  }

  @Kernel
  static int looksElsewhere(int[] a) {
    Arrays.parallelSetAll(a, i -> a[i] + 5);
    int seen = Elsewhere.last();
    Arrays.parallelSetAll(a, i -> a[i] * 3);
    return seen;
  }

  @OnEachBackend
  void aCallbackReadsAndWritesTheElementsSoFar(Backend backend) {
    ProgramSharingTestLauncher programs = ProgramSharingTestLauncher.on(backend.context());
    List<Function<int[], IntUnaryOperator>> routes =
        List.of(
            a -> round -> a[1] += a[9],
            a -> {
              List<int[]> list = new ArrayList<>(List.of(a));
              return round -> list.get(0)[round]++;
            },
            a -> IntBuffer.wrap(a)::get,
            a -> {
              // The application's loader has this module, which is not open.
              TaskEvent event = new TaskEvent(TaskEvent.Kind.PARSE, new Holding(a));
              return round -> ((Holding) event.getSourceFile()).held[round]++;
            },
            a -> ((IntUnaryOperator) round -> a[round] *= 3).andThen(x -> x + 1),
            a -> {
              Map<int[], Integer> keys = new HashMap<>(Map.of(a, 1)) {};
              return round -> keys.keySet().iterator().next()[2];
            });
    for (Function<int[], IntUnaryOperator> route : routes) {
      int[] expected = new int[10];
      int[] found = new int[10];
      assertThat(programs.callsBack(found, route.apply(found)))
          .isEqualTo(callsBack(expected, route.apply(expected)));
      assertThat(found).isEqualTo(expected);
    }
  }

  @OnEachBackend
  void soDoesOneThatHoldsARow(Backend backend) {
    BiFunction<int[][], Integer, IntUnaryOperator> route =
        (a, number) -> {
          int[] row = a[number];
          return round -> row[2] += row[1];
        };
    int[][] expected = new int[4][3];
    int[][] found = new int[4][3];
    assertThat(
            ProgramSharingTestLauncher.on(backend.context())
                .callsBackOnRows(found, route.apply(found, 3)))
        .isEqualTo(callsBackOnRows(expected, route.apply(expected, 3)));
    assertThat(found).isEqualTo(expected);
  }

  @Test
  void oneThatReplacesARowIsRefused() {
    int[] first = {1, 2, 3};
    int[][] rows = {first, new int[3]};
    IntUnaryOperator replace = round -> (rows[0] = new int[] {7, 7, 7}).length;
    ProgramSharingTestLauncher programs = ProgramSharingTestLauncher.on(Backend.OPENCL.context());
    assertThat(
            assertThrows(
                IllegalStateException.class, () -> programs.callsBackOnRows(rows, replace)))
        .hasMessageThat()
        .startsWith("Host code has replaced a row of a ");
    assertThat(first).isEqualTo(new int[] {1, 5, 3});
  }

  @OnEachBackend
  void aHelperReadsThemThroughAStaticField(Backend backend) {
    Elsewhere.held = new int[] {1, 2};
    assertThat(ProgramSharingTestLauncher.on(backend.context()).looksElsewhere(Elsewhere.held))
        .isEqualTo(7);
    assertThat(Elsewhere.held).isEqualTo(new int[] {18, 21});
  }

  record Point(int x) {}

  record Layer(int[] weights, int rate) {}

  record Shown(int[] values) {
    @Override
    public String toString() {
      return Arrays.toString(values);
    }
  }

  @Kernel
  static void show(int[] a, Object view, PrintWriter out) {
    Arrays.parallelSetAll(a, i -> a[i] + 1);
    out.print(view);
    Arrays.parallelSetAll(a, i -> a[i] + 1);
    out.print("and " + view);
    Arrays.parallelSetAll(a, i -> a[i] + 1);
    out.print(String.format("and %s", view));
  }

  @OnEachBackend
  void anObjectThatIsPrintedShowsThem(Backend backend) {
    int[] a = {0, 5};
    StringWriter text = new StringWriter();

    ProgramSharingTestLauncher.on(backend.context()).show(a, new Shown(a), new PrintWriter(text));

    assertThat(text.toString()).isEqualTo("[1, 6]and [2, 7]and [3, 8]");
  }

  @Kernel
  static void movesPoints(Point[] points, Runnable callback) {
    for (int round = 0; round < 2; round++) {
      Arrays.parallelSetAll(points, i -> new Point(10 * points[i].x + i));
      callback.run();
    }
  }

  @OnEachBackend
  void aListMayStandForTheArray(Backend backend) {
    Point[] points = {new Point(1), new Point(2)};
    List<Point> view = Arrays.asList(points);

    ProgramSharingTestLauncher.on(backend.context())
        .movesPoints(points, () -> Collections.reverse(view));

    assertThat(view).containsExactly(new Point(101), new Point(210)).inOrder();
  }

  @Kernel
  static void trains(Layer[] layers, Runnable callback) {
    for (int round = 0; round < 2; round++) {
      Layer layer = layers[0];
      Arrays.parallelSetAll(layer.weights, i -> layer.weights[i] + layer.rate);
      callback.run();
    }
  }

  @Test
  void aCallbackThatReplacesARecordOfArraysIsRefused() {
    int[] weights = {1};
    Layer[] layers = {new Layer(weights, 8)};
    ProgramSharingTestLauncher programs = ProgramSharingTestLauncher.on(Backend.OPENCL.context());

    assertThat(
            assertThrows(
                IllegalStateException.class,
                () -> programs.trains(layers, () -> layers[0] = new Layer(weights, 4))))
        .hasMessageThat()
        .startsWith("Host code has replaced a record within layers ");
    assertThat(weights).isEqualTo(new int[] {9});
  }

  @Kernel
  static int pokes(int[] a, IntUnaryOperator callback) {
    int total = 0;
    for (int round = 0; round < 3; round++) {
      a[0] += 50;
      total += callback.applyAsInt(round) + a[0];
      Arrays.parallelSetAll(a, i -> a[i] + i);
    }
    return total;
  }

  @Test
  void theJvmDeviceRefusesACallbacksUseOfADeviceArray() {
    ProgramSharingTestLauncher programs = ProgramSharingTestLauncher.on(Backend.JVM.context());
    try (DeviceInts a = Backend.JVM.context().ints(2)) {
      assertThat(assertThrows(IllegalStateException.class, () -> programs.pokes(a, a::get)))
          .hasMessageThat()
          .startsWith("Host code uses a device array of ProgramSharingTest.pokes");
      assertThat(a.download()).isEqualTo(new int[2]);
    }
  }

  @Test
  void aCallbackMayUseADeviceArray() {
    DeviceContext context = Backend.OPENCL.context();
    int[] expected = {1, 2};
    try (DeviceInts found = context.upload(expected)) {
      IntUnaryOperator halve =
          round -> {
            found.set(0, found.get(0) / 2);
            return found.get(0);
          };

      assertThat(ProgramSharingTestLauncher.on(context).pokes(found, halve))
          .isEqualTo(pokes(expected, round -> expected[0] /= 2));
      assertThat(found.download()).isEqualTo(expected);
    }
  }

  @Kernel
  static void counts(int[] a, Mode mode, Runnable atTheEnd, PrintWriter log) {
    for (int round = 0; round < 5; round++) {
      Arrays.parallelSetAll(a, i -> a[i] + 1);
      log.printf("%d %s;", round, mode);
    }
    atTheEnd.run();
  }

  enum Mode {
    FAST
  }

  @Test
  void printingScalarsCopiesNothing() {
    int[] a = new int[1000];
    StringWriter log = new StringWriter();
    try (DeviceContext context = DeviceContext.open(Backend.OPENCL.device())) {
      ProgramSharingTestLauncher.on(context)
          .counts(a, Mode.FAST, () -> log.write("" + a[0]), new PrintWriter(log));

      assertThat(log.toString()).endsWith("4 FAST;5");
      assertThat(context.stats().bytesDownloaded()).isLessThan(2L * Integer.BYTES * a.length);
    }
  }
}
