package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.endtoend.StructureTest.Layer;
import dev.kilncl.endtoend.StructureTest.Model;
import dev.kilncl.endtoend.StructureTest.Range;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.DeviceValue;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.function.Executable;

/** The handles of values on a device, and what they and their Java forms refuse. */
@Tag(Backend.HEAVY)
final class DeviceValueTest {
  @Kernel
  static void numbers(@Index int y, @Index int x, int[][] out) {
    out[y][x] += 10 * y + x;
  }

  @Kernel
  static void numbersPlanes(@Index int z, int[][][] out) {
    out[z][0][1] = -z;
  }

  private static void assertRefused(Class<? extends Throwable> type, String text, Executable use) {
    assertThat(assertThrows(type, use)).hasMessageThat().contains(text);
  }

  @OnEachBackend
  void aReshapedArrayIsTheSameMemory(Backend backend) {
    try (DeviceContext scope = backend.context().scope()) {
      DeviceValueTestLauncher kernels = DeviceValueTestLauncher.on(scope);
      DeviceInts flat = scope.upload(new int[] {9, 100, 100, 100, 100, 100, 100, 9});
      DeviceValue<int[][]> rows = flat.slice(1, 7).reshape(2, 3);
      kernels.numbers(2, 3, rows);
      assertThat(rows.download()).isEqualTo(new int[][] {{100, 101, 102}, {110, 111, 112}});
      kernels.numbersPlanes(4, flat.reshape(4, 1, 2));
      assertThat(flat.download()).isEqualTo(new int[] {9, 0, 101, -1, 110, -2, 112, -3});
      kernels.numbers(2, 4, rows);
      assertRefused(
          ArrayIndexOutOfBoundsException.class,
          "Index 3 out of bounds for length 3",
          rows::download);
      for (int[] bad : new int[][] {{3, 3}, {-2, -4}, {1 << 30, 1 << 30}}) {
        assertRefused(
            IllegalArgumentException.class, "length 8", () -> flat.reshape(bad[0], bad[1]));
      }
    }
  }

  @OnEachBackend
  void nullsAreNamedAndNothingIsLeft(Backend backend) {
    DeviceContext context = backend.context();
    StructureTestLauncher kernels = StructureTestLauncher.on(context);
    long before = context.stats().deviceBytes();
    Model model = StructureTest.model(5, row -> 4);
    Layer good = model.layers()[3];
    model.layers()[3] = new Layer(good.weights(), null, good.activation(), good.range());
    assertRefused(
        NullPointerException.class, "model.layers[3].bias is null", () -> kernels.trains(5, model));
    assertRefused(
        NullPointerException.class,
        "value.layers[3].bias is null",
        () -> context.uploadValue(model));
    model.layers()[3] = good;
    good.weights()[2] = null;
    assertRefused(
        NullPointerException.class,
        "model.layers[3].weights[2] is null",
        () -> kernels.trains(5, model));
    assertRefused(
        NullPointerException.class,
        "value.layers[3].weights[2] is null",
        () -> context.uploadValue(model));
    assertThat(model.layers()[0].bias()).isEqualTo(new int[] {0, -1, -2, -3});
    assertThat(context.stats().deviceBytes()).isEqualTo(before);
  }

  record Tree(int[] keys, Tree[] children) {}

  record Named(int[] keys, String name) {}

  @OnEachBackend
  void otherTypesAreRefused(Backend backend) {
    DeviceContext context = backend.context();
    assertRefused(
        IllegalArgumentException.class, "use upload(array)", () -> context.uploadValue(new int[1]));
    assertRefused(
        IllegalArgumentException.class,
        "takes as it is",
        () -> context.uploadValue(new Range(1, 2)));
    assertRefused(
        IllegalArgumentException.class,
        "value.name is a java.lang.String",
        () -> context.uploadValue(new Named(new int[1], "")));
    assertRefused(
        IllegalArgumentException.class,
        "value.children[] holds itself",
        () -> context.uploadValue(new Tree(new int[1], new Tree[0])));
    assertRefused(
        IllegalArgumentException.class,
        "over three arrays",
        () -> context.uploadValue(new int[1][1][1][1]));
    assertRefused(
        IllegalArgumentException.class, "cannot hold", () -> context.uploadValue(List.of()));
  }

  @OnEachBackend
  void oneArrayInTwoPlacesIsOnlyRead(Backend backend) {
    Model model = StructureTest.model(3, row -> 4);
    model.layers()[2] = model.layers()[0];
    Call.of(StructureTest.class, "infers")
        .over(4)
        .with(model, new long[4])
        .assertMatchesJava(backend);
    StructureTestLauncher kernels = StructureTestLauncher.on(backend.context());
    assertRefused(
        IllegalArgumentException.class,
        "model.layers[0].bias and model.layers[2].bias",
        () -> kernels.trains(3, model));
    try (DeviceValue<Model> resident = backend.context().uploadValue(model)) {
      assertRefused(
          IllegalArgumentException.class,
          "value.layers[0].bias and value.layers[2].bias",
          () -> kernels.trains(3, resident));
    }
  }

  @OnEachBackend
  void aHandleOwnsOneReference(Backend backend) {
    try (DeviceContext context = DeviceContext.open(backend.context().device());
        DeviceLongs out = context.longs(2)) {
      StructureTestLauncher kernels = StructureTestLauncher.on(context);
      DeviceValue<Model> first = context.uploadValue(StructureTest.model(4, row -> row));
      DeviceValue<Model> second = first.retain();
      first.close();
      assertThat(first.isClosed()).isTrue();
      assertRefused(
          IllegalStateException.class, "model is closed", () -> kernels.infers(2, first, out));
      assertRefused(IllegalStateException.class, "The value is closed", first::download);
      assertRefused(
          IllegalArgumentException.class,
          "model belongs to another context",
          () -> StructureTestLauncher.on(backend.context()).trains(1, second));
      kernels.infers(2, second, out);
      assertThat(second.download().scale()).isEqualTo(1L << 33);
      second.close();
      context.finish();
      assertThat(context.stats().deviceBytes()).isEqualTo(2 * Long.BYTES);
    }
  }

  record Guarded(int[] values, int scale) {
    Guarded {
      values = values.clone();
      Arrays.sort(values);
      scale *= 2;
    }
  }

  @Kernel
  static void scales(@Index int i, Guarded guarded) {
    guarded.values()[i] *= guarded.scale();
  }

  @OnEachBackend
  void aConstructorChangesNothingASecondTime(Backend backend) {
    try (DeviceValue<Guarded> value =
        backend.context().uploadValue(new Guarded(new int[] {1, 2}, -5))) {
      DeviceValueTestLauncher.on(backend.context()).scales(2, value);
      Guarded back = value.download();
      assertThat(back.values()).isEqualTo(new int[] {-10, -20});
      assertThat(back.scale()).isEqualTo(-10);
    }
  }

  record Doubling(Guarded inner) {
    Doubling {
      inner.values()[0] *= 2;
    }
  }

  @OnEachBackend
  void norDoesThatOfARecordAroundIt(Backend backend) {
    try (DeviceValue<Doubling> value =
        backend.context().uploadValue(new Doubling(new Guarded(new int[] {3, 4}, 1)))) {
      assertThat(backend.context().owns(value)).isTrue();
      assertThat(value.download().inner().values()).isEqualTo(new int[] {6, 4});
      assertThat(value.download().inner().scale()).isEqualTo(2);
    }
  }

  record Pair(int[] first, int[] second) {}

  @Kernel(reduce = Reduction.AND)
  static boolean compares(@Index int i, Pair pair) {
    return pair.first() == pair.second();
  }

  @Kernel
  static void copies(@Index int i, Pair[] from, Pair[] to) {
    to[i].first()[0] = from[i].first()[0] + 1;
  }

  @OnEachBackend
  void whatIsOneInJavaStaysOneOrIsRefused(Backend backend) {
    DeviceValueTestLauncher kernels = DeviceValueTestLauncher.on(backend.context());
    int[] shared = {5};
    Pair[] pairs = {new Pair(shared, shared)};
    kernels.copies(1, pairs, pairs);
    assertThat(shared[0]).isEqualTo(6);
    assertThat(kernels.compares(1, pairs[0])).isTrue();
    try (DeviceValue<Pair> value = backend.context().uploadValue(pairs[0])) {
      assertRefused(
          IllegalArgumentException.class,
          "value.first and value.second",
          () -> kernels.compares(1, value));
    }
  }

  record Output(Range[] ranges, Range[][] rows) {}

  @Kernel
  static void fills(@Index int i, Output out) {
    out.ranges()[2 * i] = new Range(i, 1);
    out.rows()[i][i] = new Range(i, 2);
  }

  @OnEachBackend
  void anArrayThatIsOnlyWrittenMayHoldNulls(Backend backend) {
    for (int length : new int[] {1, 2}) {
      Output out = new Output(new Range[3], new Range[][] {new Range[length], new Range[2]});
      DeviceValueTestLauncher.on(backend.context()).fills(2, out);
      assertThat(out.ranges()).isEqualTo(new Range[] {new Range(0, 1), null, new Range(1, 1)});
      assertThat(out.rows()[1]).isEqualTo(new Range[] {null, new Range(1, 2)});
    }
  }
}
