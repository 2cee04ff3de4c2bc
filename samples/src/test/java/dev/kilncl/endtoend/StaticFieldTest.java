package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Float2;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceLongs;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A launch sees the static fields as they are when it is made. */
final class StaticFieldTest {
  private static final int N = 50;
  private static final double COMPUTED = Math.sin(Double.parseDouble("0.5"));
  private static final int[] LARGE = IntStream.range(0, 100_000).map(n -> n * n).toArray();
  private static final double[][] JAGGED = {{1}, {}, {2.5, Math.E, -0.0}, null};
  private static final Term[] TERMS = {new Scale(3), new Sum(new Scale(-2), new Scale(5)), null};
  private static final Setting SETTING = new Setting();

  private static long offset;
  private static short[] weights;

  sealed interface Term permits Scale, Sum {
    long of(long x);
  }

  record Scale(long by) implements Term {
    @Override
    public long of(long x) {
      return by * x;
    }
  }

  record Sum(Term left, Term right) implements Term {
    @Override
    public long of(long x) {
      return left.of(x) + right.of(x + 1);
    }
  }

  static final class Setting {
    private boolean isOn;
    private char mark = 'k';
    private Float gain = 1.5f;
    private Thread.State state = Thread.State.NEW;
  }

  @Kernel
  static void reads(@Index int i, long[] out) {
    double[] row = JAGGED[i % JAGGED.length];
    Term term = TERMS[i % TERMS.length];
    out[6 * i] = Double.doubleToLongBits(COMPUTED * i) + offset;
    out[6 * i + 1] = LARGE[i * 1999];
    out[6 * i + 2] =
        row == null ? -1 : row.length == 0 ? -2 : Double.doubleToLongBits(row[i % row.length]);
    out[6 * i + 3] = term == null ? 0 : term.of(i);
    out[6 * i + 4] = weights == null ? -1 : weights[i % weights.length];
    out[6 * i + 5] =
        SETTING.isOn ? SETTING.mark : (long) (SETTING.gain * i) + SETTING.state.ordinal();
  }

  @OnEachBackend
  void everyChangeOnTheHostIsSeen(Backend backend) {
    weights = null;
    List<Runnable> changes =
        List.of(
            () -> {},
            () -> offset -= 1L << 40,
            () -> weights = new short[] {1, -2, 3},
            () -> weights[1]++,
            () -> LARGE[1999]++,
            () -> JAGGED[2][0]++,
            () -> JAGGED[1] = new double[JAGGED[1].length + 1],
            () -> TERMS[2] = new Sum(TERMS[1], TERMS[0]),
            () -> SETTING.state = Thread.State.BLOCKED,
            () -> SETTING.isOn = !SETTING.isOn);
    for (Runnable change : changes) {
      change.run();
      Call.of(this, "reads").over(N).with((Object) new long[6 * N]).assertMatchesJava(backend);
    }
  }

  @Kernel
  static void adds(@Index int i, long[] out) {
    out[i] = 10 * out[i] + offset + weights[0];
  }

  @OnEachBackend
  void queuedLaunchesKeepTheirValuesAndOldCopiesAreFreed(Backend backend) {
    DeviceContext context = backend.context();
    weights = new short[1000];
    try (DeviceLongs out = context.upload(new long[1])) {
      StaticFieldTestLauncher.on(context).adds(1, new long[1]);
      long bytes = context.stats().deviceBytes();
      for (int k = 1; k <= 4; k++) {
        offset = k;
        weights[0] = (short) k;
        StaticFieldTestLauncher.on(context).adds(1, out);
      }
      assertThat(out.download()[0]).isEqualTo(2468);
      assertThat(context.stats().deviceBytes()).isEqualTo(bytes);
    }
  }

  private static final long[] SHARED = new long[4];
  private static final long[][] HOLDER = {SHARED};

  @Kernel
  static void doubles(@Index int i, long[] out) {
    out[i] = i + 1;
    out[i] += SHARED[i];
  }

  @Kernel
  static void doublesRow(@Index int i, long[] out) {
    out[i] = HOLDER[0][i] + 1;
  }

  @OnEachBackend
  void aFieldThatIsAlsoAnArgumentIsOneArray(Backend backend) {
    StaticFieldTestLauncher launcher = StaticFieldTestLauncher.on(backend.context());
    launcher.doubles(4, SHARED);
    assertThat(SHARED).isEqualTo(new long[] {2, 4, 6, 8});
    assertThat(assertThrows(IllegalArgumentException.class, () -> launcher.doublesRow(4, SHARED)))
        .hasMessageThat()
        .contains("out is written, and a static field");
  }

  @Kernel(combine = "heavier")
  static int heaviest(@Index int i) {
    return i;
  }

  static int heavier(int a, int b) {
    return weights[a] + offset > weights[b] + offset ? a : b;
  }

  @OnEachBackend
  void aCombinerReadsThemToo(Backend backend) {
    weights = new short[5000];
    weights[1234] = 1;
    assertThat(StaticFieldTestLauncher.on(backend.context()).heaviest(5000)).isEqualTo(1234);
  }

  record Mixed(boolean z, byte b, char c, short s, long j, float f, double d, int i) {}

  record Swapped(int x, int y) {
    Swapped(int x, int y) {
      this.x = y;
      this.y = x;
    }
  }

  record Point(float x, float y) {}

  private static final Mixed MIXED =
      new Mixed(true, (byte) -3, '\uffff', (short) -4, Long.MIN_VALUE, -0f, Double.MIN_VALUE, 7);
  private static final Float2 GAIN = new Float2(0.5f, -3);
  private static final Swapped SWAPPED = new Swapped(1, 2);
  private static final Point ORIGIN = new Point(0, 0);
  private static final Point CORNER = new Point(0, 0);

  @Kernel
  static void readsRecords(@Index int i, long[] out) {
    out[4 * i] = MIXED.z() ? MIXED.b() * i + MIXED.c() * MIXED.s() + MIXED.j() : MIXED.i();
    out[4 * i + 1] = Float.floatToIntBits(MIXED.f() * i) + Double.doubleToLongBits(MIXED.d() * i);
    out[4 * i + 2] = SWAPPED.x() * i + SWAPPED.y() + (long) GAIN.times(i).y();
    Point point = i % 3 == 0 ? ORIGIN : i % 3 == 1 ? CORNER : new Point(0, 0);
    out[4 * i + 3] = (point == ORIGIN ? 1 : 0) + (point.equals(CORNER) ? 2 : 0);
  }

  @OnEachBackend
  void recordsOfConstantsKeepTheirBitsAndTheirIdentity(Backend backend) {
    Call.of(this, "readsRecords").over(N).with((Object) new long[4 * N]).assertMatchesJava(backend);
  }

  static final class Early {
    static final int[] SEEN = new int[1];
    static final RuntimeException REFUSAL;

    static {
      StaticFieldTest_EarlyLauncher launcher =
          StaticFieldTest_EarlyLauncher.on(Backend.OPENCL.context());
      launcher.scale(1, SEEN);
      REFUSAL = assertThrows(IllegalStateException.class, () -> launcher.look(1, new int[1]));
    }

    static final int SCALE = Integer.parseInt("2");
    private static final int[] TABLE = {1, 2};

    @Kernel
    static void scale(@Index int i, int[] out) {
      out[i] = SCALE + 1;
    }

    @Kernel
    static void look(@Index int i, int[] out) {
      out[i] = TABLE[i];
    }
  }

  @Test
  void aStaticInitialiserDoesNotSeeLaterFields() {
    assertThat(Early.SEEN[0]).isEqualTo(1);
    assertThat(Early.REFUSAL).hasMessageThat().contains("TABLE, which is not set yet");
    int[] later = new int[2];
    StaticFieldTest_EarlyLauncher.on(Backend.OPENCL.context()).look(2, later);
    assertThat(later).isEqualTo(new int[] {1, 2});
  }
}
