package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.TestDevices.message;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.Values.Color;
import dev.kilncl.runtime.Values.Empty;
import dev.kilncl.runtime.Values.Even;
import dev.kilncl.runtime.Values.Mixed;
import dev.kilncl.runtime.Values.Point;
import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecordTest {
  private static final Point ORIGIN = new Point(0, 0);

  private record Named(String name) {}

  private record Node(int value, Node next) {}

  private record Flipped(
      boolean z,
      byte b,
      char c,
      short s,
      long j,
      float f,
      double d,
      Thread.State e,
      Doubled inner) {
    Flipped {
      z = !z;
      d = -d;
      if (inner.n() > 10) {
        throw new IllegalArgumentException("too large");
      }
    }
  }

  private record Doubled(int n) {
    Doubled {
      n *= 2;
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void everyKindOfComponentCrossesBothWays(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      // More than one transfer buffer holds.
      Mixed[] in = IntStream.range(0, 100_000).mapToObj(RecordTest::mixed).toArray(Mixed[]::new);
      Mixed[] expected = Arrays.stream(in).map(Values::shifted).toArray(Mixed[]::new);
      Mixed[] out = new Mixed[in.length];
      kernels.shift(in.length, in, out);
      assertThat(out).isEqualTo(expected);
      kernels.shift(in.length, in, in);
      assertThat(in).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void deviceRecordsAreDeviceArrays(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceRecords<Mixed> in = context.upload(new Mixed[] {mixed(0), mixed(1), mixed(2)});
      DeviceRecords<Mixed> out = context.records(Mixed.class, 3);
      in.set(2, mixed(7));
      new ValuesLauncher(context).shift(1, in.slice(2, 3), out.slice(1, 3));
      Mixed zero =
          new Mixed(false, 0, (byte) 0, '\0', Color.RED, new Empty(), ORIGIN, (short) 0, 0);
      assertThat(out.download()).isEqualTo(new Mixed[] {zero, Values.shifted(mixed(7)), zero});
      out.retain().upload(in.download());
      Mixed[] into = new Mixed[3];
      out.download(into);
      assertThat(into).isEqualTo(new Mixed[] {mixed(0), mixed(1), mixed(7)});
      assertThat(out.get(1)).isEqualTo(mixed(1));
      assertThat(context.records(Empty.class, 2).get(1)).isEqualTo(new Empty());
      assertThat(context.upload(new Point[0]).download()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void unwrittenElementsStayWithTheirNulls(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      Point kept = new Point(4, 5);
      Point[] points = {null, kept, null, kept, null};
      Color[][] colors = {{null, Color.RED}, {null, null}, {Color.BLUE, null}};
      kernels.fill(3, new Point(-1, 0), Color.RED, points, colors);
      assertThat(points[0]).isNull();
      kernels.fill(3, new Point(7, -0f), Color.GREEN, points, colors);
      Point p = new Point(7, -0f);
      assertThat(points).isEqualTo(new Point[] {p, p, p, kept, null});
      assertThat(Arrays.deepToString(colors))
          .isEqualTo("[[GREEN, GREEN], [GREEN, null], [BLUE, null]]");

      points = new Point[] {kept, kept};
      colors = new Color[][] {{Color.BLUE}, {Color.BLUE}};
      kernels.fill(1, ORIGIN, Color.RED, points, colors);
      assertThat(points[0]).isEqualTo(ORIGIN);
      assertThat(points[1]).isSameInstanceAs(kept);
      assertThat(Arrays.deepToString(colors)).isEqualTo("[[RED], [BLUE]]");
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void otherNullsAreRefusedByTheirPlace(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      Class<NullPointerException> npe = NullPointerException.class;
      Mixed[] hole = {mixed(0), null};
      Mixed partial =
          new Mixed(false, 0, (byte) 0, '\0', Color.RED, new Empty(), null, (short) 0, 0);
      Mixed[] inner = {mixed(0), partial};
      assertThat(message(npe, () -> kernels.shift(1, hole, hole)))
          .isEqualTo("in[1] is null (in Values.shift)");
      assertThat(message(npe, () -> kernels.shift(1, inner, hole))).startsWith("in[1].p is null");
      assertThat(message(npe, () -> kernels.fill(0, null, Color.RED, null, null)))
          .startsWith("p is null");
      assertThat(message(npe, () -> kernels.fill(0, ORIGIN, null, null, null)))
          .startsWith("color is null");
      assertThat(message(npe, () -> context.upload(hole))).isEqualTo("array[1] is null");
      DeviceRecords<Mixed> array = context.records(Mixed.class, 2);
      assertThat(message(npe, () -> array.upload(inner))).isEqualTo("from[1].p is null");
      assertThat(message(npe, () -> array.set(0, partial))).isEqualTo("value.p is null");
      kernels.shift(1, new Mixed[] {mixed(3)}, inner);
      assertThat(inner).isEqualTo(new Mixed[] {Values.shifted(mixed(3)), partial});
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void onlyRecordsOfValuesFitOnADevice(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      Class<IllegalArgumentException> iae = IllegalArgumentException.class;
      assertThat(message(iae, () -> context.records(Named.class, 1)))
          .contains("component name is a java.lang.String");
      assertThat(message(iae, () -> context.upload(new Node[0]))).contains("contains itself");
      assertThat(message(iae, () -> context.upload(new Record[0]))).contains("not a record");
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aRecordWithoutAZeroCanBeWrittenAndThenRead(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceRecords<Even> evens = context.records(Even.class, 2);
      new ValuesLauncher(context).number(1, 6, context.ints(1), evens);
      assertThat(evens.get(0)).isEqualTo(new Even(6));
      Even[] into = new Even[2];
      assertThat(message(KilnException.class, () -> evens.download(into)))
          .contains("rejects an element that is all zeros");
      assertThat(into).isEqualTo(new Even[2]);
    }
  }

  @Test
  void aConstructorThatObjectsLeavesJavaArraysAlone() {
    try (DeviceContext context = DeviceContext.open(TestDevices.openCl())) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      int[] plain = new int[2];
      Even[] evens = {new Even(2), null};
      assertThat(assertThrows(KilnException.class, () -> kernels.number(2, 0, plain, evens)))
          .hasCauseThat()
          .hasMessageThat()
          .isEqualTo("not positive");
      assertThat(plain).isEqualTo(new int[2]);
      assertThat(evens).isEqualTo(new Even[] {new Even(2), null});
      assertThat(context.stats().deviceBytes()).isEqualTo(0);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aConstructorThatChangesValuesDoesNotChangeThemAgain(Device device) {
    Flipped[] values = {
      new Flipped(
          true,
          (byte) -2,
          '\uffff',
          (short) -3,
          5L << 40,
          1.5f,
          -0.0,
          Thread.State.NEW,
          new Doubled(3)),
      new Flipped(
          false, (byte) 2, 'a', (short) 3, -5, Float.NaN, 7, Thread.State.BLOCKED, new Doubled(-60))
    };
    try (DeviceContext context = DeviceContext.open(device)) {
      assertThat(context.upload(values).download()).isEqualTo(values);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aCombinerFoldsTheShares(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      for (int n : new int[] {1, 2, 5000}) {
        Point[] points = IntStream.range(0, n).mapToObj(i -> new Point(i, 1)).toArray(Point[]::new);
        Point expected = new Point(n * (n - 1) / 2, n);
        assertThat(kernels.total(n, points)).isEqualTo(expected);
        assertThat(kernels.total(n, context.upload(points))).isEqualTo(expected);
        assertThat(kernels.last(n)).isEqualTo(n - 1);
      }
      assertThrows(NoSuchElementException.class, () -> kernels.last(0));
      Point[] large = new Point[1024];
      Arrays.fill(large, new Point(1 << 21, 0));
      assertThat(message(ArithmeticException.class, () -> kernels.total(1024, large)))
          .startsWith("integer overflow");
    }
  }

  private static Mixed mixed(int i) {
    return new Mixed(
        i % 2 == 0,
        i - 0.5,
        (byte) -i,
        (char) ~i,
        Color.values()[i % 3],
        new Empty(),
        new Point(-i, i % 5 == 0 ? Float.NaN : -0f),
        (short) -i,
        Long.MIN_VALUE + i);
  }
}
