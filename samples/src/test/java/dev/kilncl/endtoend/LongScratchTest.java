package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Local arrays that a launch makes longer than a work-item's own room. */
@Tag("heavy")
final class LongScratchTest {
  private static final int[] LENGTHS = {0, 7, 4097, 30_000};

  static long hashOfRamp(int length, int slope) {
    int[] ramp = new int[length];
    for (int k = 1; k < length; k += 3) {
      ramp[k] = ramp[k / 2] + slope * k;
    }
    return Arrays.hashCode(ramp);
  }

  @Kernel
  static void ramps(@Index int y, @Index int x, int length, long[] out) {
    byte[] marks = new byte[Math.min(length + 1, 1 + 997 * x)];
    marks[marks.length - 1] = (byte) y;
    out[y * 70 + x] = hashOfRamp(length, x) - hashOfRamp(length / 2, y) + marks[marks.length / 2];
  }

  @OnEachBackend
  void theLaunchSaysHowLongTheyAre(Backend backend) {
    for (int length : LENGTHS) {
      Call.of(this, "ramps").over(3, 70).with(length, new long[210]).assertMatchesJava(backend);
    }
  }

  @Kernel(reduce = Reduction.XOR)
  static long diffuses(@Index int i, int length) {
    double[] now = new double[length + 2];
    now[1] = i;
    for (int step = 0; step < 4; step++) {
      double[] next = new double[now.length];
      for (int k = 1; k <= length; k++) {
        next[k] = now[k - 1] + 0.5 * now[k + 1] + k;
      }
      now = next;
    }
    return Arrays.hashCode(now);
  }

  @OnEachBackend
  void aLoopMakesOneFromTheLast(Backend backend) {
    for (int length : LENGTHS) {
      Call.of(this, "diffuses")
          .over(130)
          .with(length)
          .foldedBy(Reduction.XOR)
          .assertMatchesJava(backend);
    }
  }

  @Kernel
  static void aligns(@Index int i, int[] a, int[] b, int[] out) {
    int[][] common = new int[a.length + 1][b.length + 1];
    for (int y = 1; y <= a.length; y++) {
      for (int x = 1; x <= b.length; x++) {
        common[y][x] =
            (a[y - 1] + b[x - 1] + i) % 3 == 0
                ? common[y - 1][x - 1] + 1
                : Math.max(common[y - 1][x], common[y][x - 1]);
      }
    }
    out[i] = common[a.length][b.length];
  }

  @OnEachBackend
  void aTableHasManyRows(Backend backend) {
    for (int side : new int[] {5, 300}) {
      Call.of(this, "aligns")
          .over(9)
          .with(Values.randomInts(side), Values.randomInts(side + 9), new int[9])
          .assertMatchesJava(backend);
    }
  }

  @Kernel
  static void copies(@Index int i, int width, int bits, int[] rows, long[] out) {
    int[] row = Arrays.copyOfRange(rows, i * width, (i + 1) * width);
    int[] window = new int[Math.min(rows.length, i + width + 1) - Math.max(0, i - width)];
    int[] even = Arrays.stream(row).filter(value -> value % 8 != 0).toArray();
    out[i] =
        Arrays.hashCode(even)
            + 3L * Arrays.hashCode(window)
            + 7L * Arrays.hashCode(new int[1 << bits]);
  }

  @OnEachBackend
  void lengthsFollowFromDifferencesShiftsAndCounts(Backend backend) {
    for (int width : new int[] {3, 9000}) {
      Call.of(this, "copies")
          .over(3)
          .with(width, width % 17 + 7, Values.randomInts(3 * width), new long[3])
          .assertMatchesJava(backend);
    }
  }

  private static final class Cell {
    int value;
  }

  @Kernel
  static void replaces(@Index int i, int count, int[] out) {
    Cell[] cells = new Cell[count];
    int[][] rows = new int[count][2];
    for (int k = 0; k < 4 * count; k++) {
      int at = (k * 7 + i) % count;
      Cell next = new Cell();
      next.value = cells[at] == null ? k : cells[at].value + rows[k % count][1];
      cells[at] = next;
      rows[at][1] += k;
      out[i] += next.value;
    }
  }

  @OnEachBackend
  void whatALongArrayHoldsHasRoomToo(Backend backend) {
    for (int count : new int[] {5, 3001}) {
      Call.of(this, "replaces").over(40).with(count, new int[40]).assertMatchesJava(backend);
    }
  }

  @Kernel
  static void asks(@Index int i, int length, long[] out) {
    long[] scratch = new long[length];
    scratch[length - 1] = i;
    out[i] = scratch[out.length - 1 - i];
  }

  @Kernel
  static void asksByData(@Index int i, int[] lengths) {
    lengths[i] = Arrays.hashCode(new long[lengths[i]]);
  }

  @Test
  void pastTheLimitIsAnOutOfMemoryError() {
    for (Call call :
        new Call[] {
          Call.of(this, "asks").over(1).with(Integer.MAX_VALUE - 9, new long[1]),
          Call.of(this, "asksByData").over(2).with((Object) new int[] {1, 5000})
        }) {
      assertThat(assertThrows(OutOfMemoryError.class, () -> call.onJavaArrays(Backend.OPENCL)))
          .hasMessageThat()
          .contains("no room for so long an array");
    }
  }
}
