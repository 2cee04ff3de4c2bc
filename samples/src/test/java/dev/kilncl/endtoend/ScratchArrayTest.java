package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;

/** Local arrays of any size and shape, and the JDK's methods on them. */
@Tag("heavy")
final class ScratchArrayTest {
  private static final int N = 90;

  private void check(Backend backend, String... kernels) {
    for (String kernel : kernels) {
      Call.of(this, kernel)
          .over(N)
          .with(Values.randomInts(N), new long[N])
          .assertMatchesJava(backend);
    }
  }

  static int[] digits(int n) {
    int[] digits = new int[0];
    for (int rest = n; rest != 0; rest /= 10) {
      digits = Arrays.copyOf(digits, digits.length + 1);
      digits[digits.length - 1] = rest % 10;
    }
    return digits;
  }

  @Kernel
  static void grows(@Index int i, int[] in, long[] out) {
    int[] own = digits(in[i]);
    int[] other = digits(i);
    out[i] =
        31L * Arrays.hashCode(own)
            + Arrays.hashCode(other)
            + (Arrays.equals(other, digits(i % 50)) ? 1 : 0);
  }

  @Kernel
  static void swapsRows(@Index int i, int[] in, long[] out) {
    int[] before = new int[i + 1];
    for (int round = 0; round < 20; round++) {
      int[] next = new int[before.length];
      for (int k = 0; k < next.length; k++) {
        next[k] = before[k] + (k > 0 ? next[k - 1] ^ before[k - 1] : in[round]);
      }
      before = next;
    }
    out[i] = before[i];
  }

  @Kernel
  static void makesATriangle(@Index int i, int[] in, long[] out) {
    long[][] rows = new long[1 + i % 9][];
    for (int r = 0; r < rows.length; r++) {
      rows[r] = new long[r + 1];
      Arrays.fill(rows[r], in[i]);
      for (int k = 1; k < r; k++) {
        rows[r][k] = rows[r - 1][k - 1] + rows[r - 1][k];
      }
    }
    byte[][] grid = new byte[2 + i % 3][1 + i % 5];
    grid[0] = grid[1];
    grid[1][0] = (byte) i;
    out[i] = rows[rows.length - 1][rows.length / 2] + grid[0][0] + grid[grid.length - 1].length;
  }

  @Kernel
  static void clonesItsClone(@Index int i, int[] in, long[] out) {
    int[] row = new int[2 + i % 2];
    for (int k = 0; k < 3; k++) {
      row[k % 2] += in[i] + k;
      row = row.clone();
    }
    out[i] = Arrays.hashCode(row);
  }

  @OnEachBackend
  void sizesComeFromTheData(Backend backend) {
    check(backend, "grows", "swapsRows", "makesATriangle", "clonesItsClone");
  }

  @Kernel
  static void sortsNumbers(@Index int i, int[] in, long[] out) {
    int[] some = Arrays.copyOfRange(in, N - i, N + 2);
    int[] unsorted = some.clone();
    Arrays.sort(some);
    float[] odd = {0f, Float.NaN, -0f, in[i], Float.NEGATIVE_INFINITY, i};
    Arrays.sort(odd, i % 2, odd.length);
    System.arraycopy(unsorted, 0, unsorted, 1, unsorted.length - 1);
    out[i] =
        Arrays.hashCode(some)
            + 7L * Arrays.hashCode(odd)
            + 11L * Arrays.hashCode(unsorted)
            + Arrays.binarySearch(some, in[N / 2]);
  }

  record Entry(int key, int place) {}

  @Kernel
  static void sortsObjects(@Index int i, int[] in, long[] out) {
    Entry[] entries = new Entry[1 + i % 10];
    for (int k = 0; k < entries.length; k++) {
      entries[k] = new Entry(in[(i + k) % N] & 3, k);
    }
    Arrays.sort(entries, Comparator.comparingInt(Entry::key));
    out[i] = Arrays.hashCode(entries);
  }

  @Kernel
  static void draws(@Index int i, int[] in, long[] out) {
    SplittableRandom random = new SplittableRandom(in[i]);
    SplittableRandom child = random.split();
    for (int k = 0; k < 9; k++) {
      out[i] +=
          random.nextInt(1 + i) + child.nextLong() + Double.doubleToLongBits(random.nextDouble());
    }
  }

  @OnEachBackend
  void theJdkGivesItsOwnResults(Backend backend) {
    check(backend, "sortsNumbers", "sortsObjects", "draws");
  }

  @Kernel
  static void compares(@Index int i, long[] a, long[] b, int[] out) {
    out[i] = a == b ? 1 : 2;
  }

  @OnEachBackend
  void parametersAreTheSameIfTheirArraysAre(Backend backend) {
    long[] one = new long[2];
    Call.of(this, "compares").over(1).with(one, one, new int[1]).assertMatchesJava(backend);
    Call.of(this, "compares").over(1).with(one, one.clone(), new int[1]).assertMatchesJava(backend);
    try (var first = backend.context().upload(one);
        var second = first.retain();
        var out = backend.context().upload(new int[1])) {
      ScratchArrayTestLauncher.on(backend.context()).compares(1, first, second, out);
      assertThat(out.download()[0]).isEqualTo(1);
    }
  }
}
