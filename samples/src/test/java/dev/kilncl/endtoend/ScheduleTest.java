package dev.kilncl.endtoend;

import static dev.kilncl.endtoend.EverySchedule.assertEveryScheduleMatches;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops in each schedule that is legal for them, whatever the device, at sizes that fit none. */
@Tag(Backend.EVERY_DRIVER)
@ExtendWith(EverySchedule.class)
class ScheduleTest {
  private static final int ROWS = 11;
  private static final int N = Backend.OPENCL.device().name().contains("Oclgrind") ? 67 : 531;

  @Kernel
  static void normalise(@Index int row, int n, float[] a, float[] out) {
    if (row % 5 == 3) {
      return;
    }
    float most = Float.NEGATIVE_INFINITY;
    for (int k = 0; k < n; k++) {
      most = Math.max(most, a[row * n + k]);
    }
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += (int) (1000 * a[row * n + k]) / 7 * most;
    }
    for (int k = n - 1; k >= 0; k--) {
      out[row * n + k] = a[row * n + k] - sum;
    }
  }

  @Kernel
  static void runningSums(@Index int row, int n, float[] a, float[] out) {
    float sum = out[row * n];
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k];
      out[row * n + k] = sum;
    }
  }

  @Kernel
  static void columns(@Index int column, int rows, float[] a, float[] out) {
    out[column] *= 2;
    for (int k = 0; k < rows; k++) {
      out[column] += a[k * ROWS + column] * a[k];
    }
  }

  @Kernel
  static void counts(@Index int row, int n, byte[] a, long[] out) {
    int above = 0;
    long bits = 1;
    for (int k = 1; k < n; k += 2) {
      if (a[row * n + k] < 0) {
        continue;
      }
      above++;
      bits ^= (long) a[row * n + k] << k;
    }
    out[row] = above * 31 + bits;
  }

  @Kernel
  static void window(@Index int y, @Index int x, int n, float[] a, float[] out) {
    if (x > 1 && x < n - 2 && y != 4) {
      float sum = 0;
      for (int k = -2; k <= 2; k++) {
        sum = sum * 0.5f + a[y * n + x + k];
      }
      out[y * n + x] = sum;
    }
  }

  @Kernel
  static void extremes(@Index int i, int[] keys, float[] least, int[] bits) {
    least[keys[i]] = Math.min(least[keys[i]], i % 1001 - 7);
    bits[keys[i] & 3] ^= i * 31;
  }

  @Kernel
  static void divide(@Index int i, int d, int[] values, int[] out) {
    out[4 * i] = values[i] / d;
    out[4 * i + 1] = values[i] % d;
    out[4 * i + 2] = Math.floorDiv(values[i], d);
    out[4 * i + 3] = Math.floorMod(values[i], d);
  }

  @Kernel
  static void largest(@Index int row, int n, int from, float[] a, int[] out) {
    int best = from;
    for (int k = 0; k < n; k++) {
      if (a[row * n + k] > a[row * n + best]) {
        best = k;
      }
    }
    int least = row * n;
    for (int at = row * n + 1; at < row * n + n; at++) {
      least = Math.abs(a[least]) <= Math.abs(a[at]) ? least : at;
    }
    out[row] = best * 10_000 + least;
  }

  @Kernel
  static void life(@Index int y, @Index int x, int n, byte[] in, byte[] out) {
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        if (dx != 0 || dy != 0) {
          alive += in[(y + dy + ROWS) % ROWS * n + (x + dx + n) % n] & 1;
        }
      }
    }
    out[y * n + x] = (byte) (alive == 3 || (alive == 2 && in[y * n + x] < 0) ? 1 : 0);
  }

  @Kernel
  static void clamped(@Index int i, int n, int radius, float[] a, float[] out) {
    int start = i / n * n;
    float sum = a[start + Math.floorMod(i - 1, n)];
    for (int k = i % n - radius; k <= i % n + radius; k++) {
      sum += a[start + clamp(k, n - 1)];
    }
    out[i] = sum;
  }

  private static int clamp(int value, int last) {
    if (value < 0) {
      return 0;
    }
    return Math.min(value, last);
  }

  @Kernel
  static void wrapping(@Index int i, int offset, int n, int[] a, int[] out) {
    int far = i + offset;
    out[i] = (far > 5 ? 1 : 2) + a[Math.floorMod(far, n)] + a[(2 * far + 1) & 63] + far / n;
  }

  @ParameterizedTest
  @ValueSource(strings = {"normalise", "runningSums", "columns"})
  void floatsAreAddedInJavasOrder(String kernel) {
    assertEveryScheduleMatches(
        Call.of(this, kernel)
            .over(ROWS)
            .with(N, Values.randomFloats(ROWS * N), Values.randomFloats(ROWS * N)));
  }

  @Test
  void aLoopWithoutRoundsTouchesNothing() {
    assertEveryScheduleMatches(
        Call.of(this, "normalise").over(ROWS).with(0, new float[0], new float[0]));
  }

  @Test
  void integersAreFoldedInAnyOrder() {
    byte[] bytes = new byte[ROWS * N];
    new Random(1).nextBytes(bytes);
    assertEveryScheduleMatches(Call.of(this, "counts").over(ROWS).with(N, bytes, new long[ROWS]));
  }

  @Test
  void guardsCutStripsShort() {
    assertEveryScheduleMatches(
        Call.of(this, "window")
            .over(ROWS, N)
            .with(N, Values.randomFloats(ROWS * N), new float[ROWS * N]));
  }

  @Test
  void stencilsAreRightAtTheirEdges() {
    byte[] cells = new byte[ROWS * N];
    new Random(1).nextBytes(cells);
    assertEveryScheduleMatches(
        Call.of(this, "life").over(ROWS, N).with(N, cells, new byte[ROWS * N]));
    for (int n : new int[] {N, 1, ROWS}) {
      assertEveryScheduleMatches(
          Call.of(this, "clamped")
              .over(ROWS * N)
              .with(n, 3, Values.randomFloats(ROWS * N), new float[ROWS * N]));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-40, Integer.MAX_VALUE - 30, Integer.MAX_VALUE / 2 - 20})
  void anIndexMayWrapWithinAStrip(int offset) {
    int[] values = new Random(1).ints(N).toArray();
    assertEveryScheduleMatches(
        Call.of(this, "wrapping").over(N).with(offset, 50, values, new int[N]));
  }

  @Test
  void aSearchKeepsItsBestElement() {
    float[] values = Values.randomFloats(ROWS * N);
    values[0] = Float.NaN;
    values[N + 3] = values[N + 9];
    Call call = Call.of(this, "largest").over(ROWS);

    assertEveryScheduleMatches(call.with(N, 0, values, new int[ROWS]));
    assertEveryScheduleMatches(call.with(0, -5, new float[0], new int[ROWS]));
    call.with(N, -1, values, new int[ROWS]).assertFaultsLikeJava(Backend.OPENCL);
    Call.of(this, "largest")
        .over(1)
        .with(N, 7, new float[0], new int[1])
        .assertFaultsLikeJava(Backend.OPENCL);
  }

  @Test
  void binsTakeAnyOperation() {
    int[] keys = new Random(1).ints(17_001, 0, 50).toArray();
    assertEveryScheduleMatches(
        Call.of(this, "extremes").over(keys.length).with(keys, new float[60], new int[4]));
  }

  @Test
  void aLaunchsDivisorBecomesAMultiplier() {
    int[] edges = {
      0,
      1,
      2,
      3,
      7,
      641,
      65_536,
      65_537,
      1 << 30,
      (1 << 30) + 1,
      Integer.MAX_VALUE - 1,
      Integer.MAX_VALUE
    };
    int[] values =
        Arrays.stream(edges).flatMap(edge -> IntStream.of(edge, -edge, -edge - 1)).toArray();
    for (int divisor : values) {
      Call call =
          Call.of(this, "divide")
              .over(values.length)
              .with(divisor, values, new int[4 * values.length]);
      if (divisor == 0) {
        call.assertFaultsLikeJava(Backend.OPENCL);
      } else {
        call.assertMatchesJava(Backend.OPENCL);
      }
    }
  }
}
