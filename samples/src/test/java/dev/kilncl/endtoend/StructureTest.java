package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Int4;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Records that hold arrays, arrays of those and jagged arrays mean what they do in Java. */
@Tag(Backend.HEAVY)
final class StructureTest {
  private static final IntUnaryOperator[] WIDTHS = {row -> 5, row -> row % 4 * 3, row -> 0};

  enum Activation {
    IDENTITY,
    NEGATE
  }

  record Range(int low, int high) {}

  record Layer(int[][] weights, int[] bias, Activation activation, Range range) {
    int apply(int row, int x) {
      int sum = row < bias.length ? bias[row] : range.low();
      for (int[] each : weights) {
        for (int weight : each) {
          sum += weight * x;
        }
      }
      return activation == Activation.NEGATE ? -sum : Math.min(sum, range.high());
    }
  }

  record Model(Layer first, Layer[] layers, long scale, Activation last, Range[] ranges) {}

  static int[][] rows(int count, IntUnaryOperator width) {
    return IntStream.range(0, count)
        .mapToObj(row -> IntStream.range(0, width.applyAsInt(row)).map(k -> 7 * row - k).toArray())
        .toArray(int[][]::new);
  }

  static Layer layer(int number, IntUnaryOperator width) {
    return new Layer(
        rows(width.applyAsInt(number + 1), width),
        rows(number + 1, width)[number],
        Activation.values()[number % 2],
        new Range(-number, 900 * number));
  }

  static Model model(int layers, IntUnaryOperator width) {
    return new Model(
        layer(1, width),
        IntStream.range(0, layers).mapToObj(number -> layer(number, width)).toArray(Layer[]::new),
        1L << 33,
        Activation.NEGATE,
        new Range[] {new Range(1, 2), new Range(3, 4)});
  }

  @Kernel
  static void infers(@Index int i, Model model, long[] out) {
    int x =
        (i % 2 == 0 || model.layers().length == 0 ? model.first() : model.layers()[0]).apply(i, i);
    for (Layer layer : model.layers()) {
      x = layer.apply(i, x);
    }
    out[i] = x * model.scale() + model.last().ordinal() + model.ranges()[i % 2].high();
  }

  @OnEachBackend
  void aModelIsRead(Backend backend) {
    for (IntUnaryOperator width : WIDTHS) {
      for (int layers : new int[] {0, 6}) {
        Call.of(this, "infers")
            .over(9)
            .with(model(layers, width), new long[9])
            .assertMatchesJava(backend);
      }
    }
  }

  @Kernel
  static void trains(@Index int i, Model model) {
    Layer layer = model.layers()[i];
    Arrays.fill(layer.bias(), layer.range().low());
    for (int[] row : layer.weights()) {
      for (int k = 1; k < row.length; k++) {
        row[k] += row[k - 1] ^ i;
      }
    }
    if (i < model.ranges().length) {
      model.ranges()[i] = layer.range();
    }
  }

  @OnEachBackend
  void itsArraysAreWritten(Backend backend) {
    for (IntUnaryOperator width : WIDTHS) {
      Call.of(this, "trains").over(5).with(model(6, width)).assertMatchesJava(backend);
    }
  }

  @Kernel(reduce = Reduction.SUM)
  static long picks(@Index int i, Layer[] layers, int layer, int row, int column) {
    return layers[layer].weights()[row][column];
  }

  @OnEachBackend
  void eachAxisIsChecked(Backend backend) {
    for (IntUnaryOperator width : Arrays.copyOf(WIDTHS, 2)) {
      Layer[] layers = model(3, width).layers();
      Call call = Call.of(this, "picks").over(1).foldedBy(Reduction.SUM);
      call.with(layers, 1, 2, 4).assertMatchesJava(backend);
      for (int[] bad : new int[][] {{3, 0, 0}, {-1, 0, 0}, {0, 5, 0}, {1, 1, 5}, {1, 2, -1}}) {
        call.with(layers, bad[0], bad[1], bad[2]).assertFaultsLikeJava(backend);
      }
    }
  }

  @Kernel
  static void catches(@Index int i, Layer[] layers, int[] out) {
    try {
      out[i] = layers[i - 1].bias()[2];
    } catch (ArrayIndexOutOfBoundsException e) {
      out[i] = -1;
    }
  }

  @OnEachBackend
  void aBadIndexCanBeCaught(Backend backend) {
    for (IntUnaryOperator width : WIDTHS) {
      Call.of(this, "catches")
          .over(7)
          .with(model(4, width).layers(), new int[7])
          .assertMatchesJava(backend);
    }
  }

  @Kernel
  static void reverses(@Index int i, int[][] in, int[][] out, Activation[][] marks) {
    for (int k = 0; k < out[i].length; k++) {
      out[i][k] = in[i][in[i].length - 1 - k];
    }
    if (marks[i].length > 0) {
      marks[i][0] =
          marks[i][marks[i].length - 1] == Activation.NEGATE
              ? Activation.IDENTITY
              : Activation.NEGATE;
    }
  }

  @OnEachBackend
  void rowsDifferInLength(Backend backend) {
    Activation[][] marks = new Activation[3000][];
    Arrays.setAll(marks, row -> Arrays.copyOf(Activation.values(), row % 3));
    IntUnaryOperator width = row -> row % 7 * (row % 31);
    Call.of(this, "reverses")
        .over(2999)
        .with(rows(3000, width), rows(3000, width), marks)
        .assertMatchesJava(backend);
  }

  @Kernel
  static void counts(@Index int i, int[][] counts) {
    counts[i % 2][i % counts[i % 2].length]++;
  }

  @OnEachBackend
  void updatesOfTheirElementsAreNotLost(Backend backend) {
    Call.of(this, "counts")
        .over(100_000)
        .with((Object) new int[][] {new int[3], new int[5]})
        .assertMatchesJava(backend);
  }

  @Kernel(group = 8)
  static void sums(WorkItem w, Layer[] layers, int[] out) {
    int[] bias = layers[w.groupId(0)].bias();
    out[w.groupId(0)] =
        w.reduce(Reduction.SUM, w.localId(0) < bias.length ? bias[w.localId(0)] : 0);
  }

  @OnEachBackend
  void aGroupKernelTakesThem(Backend backend) {
    for (IntUnaryOperator width : WIDTHS) {
      Layer[] layers = model(3, width).layers();
      int[] out = new int[3];
      StructureTestLauncher.on(backend.context()).sums(Grid.groups(3), layers, out);
      assertThat(out)
          .isEqualTo(
              Arrays.stream(layers).mapToInt(layer -> Arrays.stream(layer.bias()).sum()).toArray());
    }
  }

  @Kernel
  static void adds(@Index int i, int at, int[][] rows, int[][] sums) {
    Int4 four = Int4.load(rows[i % 2], at);
    Atomics.add(sums[1], i % 2, four.x() - four.w());
  }

  @OnEachBackend
  void atomicsAndVectorsTakeItsRows(Backend backend) {
    int[][] rows = rows(2, row -> 6 + row);
    int[][] sums = {{1}, {2, 3}};
    Call.of(this, "adds").over(999).with(2, rows, sums).assertMatchesJava(backend);
    Call past = Call.of(this, "adds").over(1).with(3, rows, sums);
    assertThrows(ArrayIndexOutOfBoundsException.class, () -> past.onJavaArrays(backend));
  }

  @Kernel
  static void chooses(@Index int i, int[][] rows, int[] others) {
    Atomics.add(i % 2 == 0 ? rows[1] : others, 0, i);
  }

  @OnEachBackend
  void butNotAChoiceOfARowAndAnArray(Backend backend) {
    Call call = Call.of(this, "chooses").over(9).with(new int[][] {{1}, {2, 3}}, new int[1]);
    assertThat(assertThrows(IllegalArgumentException.class, () -> call.onJavaArrays(backend)))
        .hasMessageThat()
        .contains("rows[1] has length 2, but rows[0] has length 1");
    assertThrows(IllegalArgumentException.class, () -> call.onDeviceArrays(backend));
  }

  @Kernel
  static void shifts(@Index int row, @Index int k, int[][] from, int[][] to) {
    if (k + 1 < to[row].length) {
      to[row][k + 1] = from[row][k];
    }
  }

  @OnEachBackend
  void aRaceThatTheArgumentsMakeIsRefused(Backend backend) {
    for (int[][] rows : List.of(rows(3, row -> 4), rows(3, row -> 2 * row))) {
      Call racing = Call.of(this, "shifts").over(3, 4).with(rows, rows);
      assertThat(assertThrows(IllegalArgumentException.class, () -> racing.onJavaArrays(backend)))
          .hasMessageThat()
          .containsMatch("share elements.* element \\[\\d]\\[\\d] of ");
      assertThrows(IllegalArgumentException.class, () -> racing.onDeviceArrays(backend));
      int[][] copy = Arrays.stream(rows).map(int[]::clone).toArray(int[][]::new);
      Call.of(this, "shifts").over(3, 4).with(rows, copy).assertMatchesJava(backend);
    }
  }
}
