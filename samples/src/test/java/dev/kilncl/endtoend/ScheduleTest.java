package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops in each schedule that is legal for them, whatever the device, at sizes that fit none. */
@Tag(Backend.EVERY_DRIVER)
class ScheduleTest {
  /** Has the launches of a kernel take its schedules in turn. It is read at the first. */
  private static final String EVERY = "kiln.test.schedules";

  /** No kernel here has more. Each comparison makes two launches. */
  private static final int SCHEDULES = 8;

  private static final int ROWS = 11;
  private static final int N = Backend.OPENCL.device().name().contains("Oclgrind") ? 67 : 531;

  @BeforeAll
  static void takeEverySchedule() {
    System.setProperty(EVERY, "true");
  }

  @AfterAll
  static void takeTheBestAgain() {
    System.clearProperty(EVERY);
  }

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

  private static void assertEveryScheduleMatches(Call call) {
    for (int turn = 0; turn < SCHEDULES; turn += 2) {
      call.assertMatchesJava(Backend.OPENCL);
    }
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
