package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Plain updates of elements that indices share, and launches whose arguments make a race. */
@Tag(Backend.EVERY_DRIVER)
class SharedElementTest {
  private static final int N = Backend.OPENCL.device().name().contains("Oclgrind") ? 300 : 200_003;
  private static final int KEYS = 7;

  @Kernel
  static void ints(@Index int i, int[] keys, int[] y) {
    y[keys[i]]++;
    y[KEYS] -= keys[i];
    int old = y[KEYS + 1];
    y[KEYS + 1] = plus(old, i);
    y[KEYS + 2] *= 2 * i + 1;
    y[KEYS + 3] ^= i * 31;
    y[KEYS + 4] = Math.max(y[KEYS + 4], i % 1000);
    y[KEYS + 5] += 3L * i;
  }

  private static int plus(int a, int b) {
    return a + b;
  }

  @Kernel
  static void longs(@Index int i, int[] keys, long[] y) {
    y[keys[i]] += (long) i << 20;
    y[KEYS] &= ~(1L << i % 61);
  }

  @Kernel
  static void narrow(@Index int i, int[] keys, byte[] b, short[] s, char[] c, boolean[] z) {
    b[keys[i]]++;
    b[KEYS + (i >> 3) % 4] |= 1 << (i & 6);
    s[keys[i]] -= 3;
    s[KEYS] = (short) Math.min(s[KEYS], -(i % 999));
    c[keys[i]] += 5;
    z[keys[i]] ^= i % 3 == 0;
    z[KEYS] |= i == 77;
  }

  /** Whole numbers, whose sums no order changes. */
  @Kernel
  static void floats(@Index int i, int[] keys, float[] y) {
    y[keys[i]] += i & 3;
    y[KEYS] = Math.min(y[KEYS], -i);
    y[KEYS + 1] -= 2.0 * keys[i];
    y[KEYS + 2] *= i % 101 == 0 ? -1 : 1;
  }

  @Kernel
  static void compared(@Index int i, int[] keys, int[] most, float[] least) {
    int value = i * 7919 % 100_003;
    if (value > most[keys[i]]) {
      most[keys[i]] = value;
    }
    float wave = i % 5 == 0 ? Float.NaN : -value;
    least[keys[i]] = wave < least[keys[i]] ? wave : least[keys[i]];
  }

  @Kernel
  static void scattered(@Index int i, int[] places, float[] x, float[] y, float[] z) {
    y[places[i]] = y[places[i]] + x[i] + x[i] * x[i];
    z[places[i]] += 0.1f * x[i];
    z[places[i]] *= x[i];
  }

  @Kernel
  static void inSteps(@Index int i, int[] places, float[] x, float[] y, float[] z) {
    int at = places[i];
    y[at] = step(y[at], x[i], 0.3f);
    float old = z[at];
    float scale = x[i] * x[i];
    old += 0.1 * scale;
    old -= x[i];
    z[at] = old;
    z[at] = Math.fma(x[i], scale, z[at]);
  }

  private static float step(float place, float speed, float time) {
    return place + speed * time + time * time;
  }

  @Kernel
  static void together(
      @Index int i, int[] keys, int[] counts, int[] sums, float[] wholes, short[] most) {
    int key = keys[i];
    int count = counts[key];
    int sum = sums[key];
    counts[key] = count + 1;
    sums[key] = sum + i;
    wholes[key] = step(wholes[key], i & 1, 1);
    short value = (short) (i * 31);
    if (value > most[key]) {
      most[key] = value;
    }
  }

  @Kernel
  static void limited(
      @Index int i, int[] keys, int most, int[] exact, int[] capped, boolean[] seen) {
    int key = keys[i];
    exact[key] = Math.addExact(exact[key], 1);
    capped[key] = Math.min(capped[key] + 1, most);
    seen[key] = seen[key] || i == most;
  }

  @Kernel
  static void decides(@Index int i, int[] places, int[] counts, int[] marks) {
    int old = counts[places[i]];
    counts[places[i]] = old + 1;
    marks[i] += old > 2 ? mark(marks, i) : 0;
  }

  private static int mark(int[] marks, int at) {
    marks[marks.length / 2 + at] = 7;
    return 0;
  }

  @Kernel
  static void strided(@Index int i, int stride, int[] x, int[] y) {
    y[i * stride] += x[i];
  }

  @Kernel
  static void quotient(@Index int i, int[] keys, int[] x, int[] y) {
    y[keys[i]] += 100 / x[i];
  }

  @Kernel(group = 32)
  static void grouped(WorkItem w, int[] keys, int[] y) {
    byte[] seen = w.localBytes(KEYS);
    int[] counts = w.localInts(KEYS);
    if (w.globalId(0) < keys.length) {
      counts[keys[w.globalId(0)]]++;
      seen[keys[w.globalId(0)]] += 2;
    }
    w.barrier();
    if (w.localId(0) < KEYS) {
      y[w.localId(0)] += counts[w.localId(0)] + seen[w.localId(0)];
    }
  }

  @Kernel
  static void blur(@Index int i, int[] in, int[] out) {
    if (i > 0 && i < out.length - 1) {
      out[i] = in[i - 1] + in[i + 1];
    }
  }

  @Kernel
  static void add(@Index int i, int[] a, int[] b, int[] sum) {
    sum[i] = a[i] + b[i];
  }

  @Kernel
  static void exchange(@Index int i, int[] a, int[] b, int[] old) {
    int before = a[i];
    b[i] = i;
    old[i] = before + 2 * a[i];
  }

  private static int[] keys() {
    return new Random(1).ints(N, 0, KEYS).toArray();
  }

  @OnEachBackend
  void everyCommutativeOperationOnInts(Backend backend) {
    int[] y = new int[KEYS + 6];
    Arrays.fill(y, 3);
    Call.of(this, "ints").over(N).with(keys(), y).assertMatchesJava(backend);
  }

  @OnEachBackend
  void longsAndFloats(Backend backend) {
    long[] wide = new long[KEYS + 1];
    Arrays.fill(wide, -1);
    float[] floating = new float[KEYS + 3];
    Arrays.fill(floating, 1);
    Call.of(this, "longs").over(N).with(keys(), wide).assertMatchesJava(backend);
    Call.of(this, "floats").over(N).with(keys(), floating).assertMatchesJava(backend);
  }

  @OnEachBackend
  void elementsThatShareAWord(Backend backend) {
    Call.of(this, "narrow")
        .over(N)
        .with(
            keys(), new byte[KEYS + 4], new short[KEYS + 1], new char[KEYS], new boolean[KEYS + 1])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void extremesThatAreFoundByComparing(Backend backend) {
    Call.of(this, "compared")
        .over(N)
        .with(keys(), new int[KEYS], new float[KEYS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void anUpdateThatNothingMeetsKeepsItsBits(Backend backend) {
    int[] places = IntStream.range(0, N).map(i -> N - 1 - i).toArray();
    for (String kernel : List.of("scattered", "inSteps")) {
      Call.of(this, kernel)
          .over(N)
          .with(places, Values.randomFloats(N), Values.randomFloats(N), Values.randomFloats(N))
          .assertMatchesJava(backend);
    }
    Call.of(this, "decides")
        .over(N)
        .with(places, keys(), new int[2 * N])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void otherFunctionsOfAnElementThatDataChoosesLoseNothing(Backend backend) {
    Call.of(this, "limited")
        .over(N)
        .with(keys(), N / KEYS, new int[KEYS], new int[KEYS], new boolean[KEYS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void anUpdateThatOverflowsThrows(Backend backend) {
    int[] nearlyFull = new int[KEYS];
    Arrays.fill(nearlyFull, Integer.MAX_VALUE - 2);
    Call.of(this, "limited")
        .over(N)
        .with(keys(), 1, nearlyFull, new int[KEYS], new boolean[KEYS])
        .assertThrowsLikeJava(backend, ArithmeticException.class);
  }

  @OnEachBackend
  void updatesThatAreInterleavedOrTakeSeveralSteps(Backend backend) {
    Call.of(this, "together")
        .over(N)
        .with(keys(), new int[KEYS], new int[KEYS], new float[KEYS], new short[KEYS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void aStrideOfZeroSharesOneElement(Backend backend) {
    for (int stride : new int[] {2, 0, 1}) {
      Call.of(this, "strided")
          .over(N)
          .with(stride, keys(), new int[2 * N])
          .assertMatchesJava(backend);
    }
  }

  @OnEachBackend
  void theIndexIsCheckedBeforeTheOperandIsComputed(Backend backend) {
    int[] keys = keys();
    int[] divisors = new int[N];
    Arrays.fill(divisors, 1);
    divisors[N / 2] = 0;
    Call call = Call.of(this, "quotient").over(N);

    call.with(keys, divisors, new int[KEYS]).assertFaultsLikeJava(backend);
    keys[N / 2] = KEYS;
    call.with(keys, divisors, new int[KEYS]).assertFaultsLikeJava(backend);
  }

  @OnEachBackend
  void localAndGlobalElementsOfAGroupKernel(Backend backend) {
    int[] keys = Arrays.copyOf(keys(), Math.min(N, 3001));
    int[] expected = new int[KEYS];
    for (int key : keys) {
      expected[key] += 3;
    }
    int[] y = new int[KEYS];

    SharedElementTestLauncher.on(backend.context()).grouped(Grid.items(keys.length), keys, y);

    assertThat(y).isEqualTo(expected);
  }

  @Kernel
  static void stamps(@Index int i, int stride, int step, int[] y) {
    y[i * stride] = i * step;
  }

  @OnEachBackend
  void aScalarThatOnlySaysWhatIsWrittenCanMakeARace(Backend backend) {
    var launcher = SharedElementTestLauncher.on(backend.context());
    int[] y = {7, 7, 7, 7};

    launcher.stamps(8, 0, 0, y);
    assertThrows(IllegalArgumentException.class, () -> launcher.stamps(8, 0, 1, y));

    assertThat(y).isEqualTo(new int[] {0, 7, 7, 7});
  }

  @OnEachBackend
  void oneArrayForTwoParametersIsRefusedWhereIndicesMeet(Backend backend) {
    int[] values = keys();
    var launcher = SharedElementTestLauncher.on(backend.context());

    var refusal =
        assertThrows(IllegalArgumentException.class, () -> launcher.blur(N, values, values));

    assertThat(refusal).hasMessageThat().startsWith("out and in share elements.");
    assertThat(refusal).hasMessageThat().containsMatch("reads it through in at \\w+\\.java:\\d+");
    assertThat(values).isEqualTo(keys());
  }

  @OnEachBackend
  void slicesAreRefusedByHowFarApartTheyStart(Backend backend) {
    var launcher = SharedElementTestLauncher.on(backend.context());
    try (DeviceInts all = backend.context().upload(keys());
        DeviceInts first = all.slice(0, 100);
        DeviceInts second = all.slice(4, 104)) {
      var refusal =
          assertThrows(
              IllegalArgumentException.class, () -> launcher.add(100, first, first, second));

      assertThat(refusal).hasMessageThat().startsWith("sum and a share elements.");
      assertThat(all.download()).isEqualTo(keys());
    }
  }

  @OnEachBackend
  void workInPlaceIsJavas(Backend backend) {
    int[] a = keys();
    int[] b = Arrays.stream(a).map(key -> 3 * key).toArray();

    Call.of(this, "add").over(N).with(a, b, a).assertMatchesJava(backend);
    Call.of(this, "exchange").over(N).with(a, a, b).assertMatchesJava(backend);
    Call.of(this, "exchange").over(N).with(a, b, b).assertMatchesJava(backend);
  }
}
