package dev.kilncl.endtoend;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.NoSuchElementException;

class CombineTest {
  private static final int PRIME = 100_003;

  record Best(float value, int index) {}

  record Summary(byte bits, long sum, boolean any, Best best, short count) {}

  static long gcd(long a, long b) {
    while (b != 0) {
      long rest = a % b;
      a = b;
      b = rest;
    }
    return a;
  }

  static byte addBytes(byte a, byte b) {
    return (byte) (a + b);
  }

  static boolean differ(boolean a, boolean b) {
    return a != b;
  }

  static Best better(Best a, Best b) {
    return a.value() > b.value() || (a.value() == b.value() && a.index() < b.index()) ? a : b;
  }

  static Summary merge(Summary a, Summary b) {
    return new Summary(
        (byte) (a.bits() ^ b.bits()),
        a.sum() + b.sum(),
        a.any() | b.any(),
        better(a.best(), b.best()),
        (short) (a.count() + b.count()));
  }

  static int addSmall(int a, int b) {
    if (a < 0 || b < 0) {
      throw new IllegalStateException("negative");
    }
    return a + b;
  }

  @Kernel(combine = "gcd")
  static long divisor(@Index int i, int[] in) {
    return 42 * (1 + Math.abs((long) in[i]));
  }

  @Kernel(combine = "addBytes")
  static byte checksum(@Index int i, @Index int j, int width, int[] in) {
    return (byte) in[i * width + j];
  }

  @Kernel(combine = "differ")
  static boolean parity(@Index int i, int[] in) {
    return in[i] < 0;
  }

  /** All values are negative, so a zeroed record among them would win. */
  @Kernel(combine = "better")
  static Best argMax(@Index int i, int[] in, int[] seen) {
    seen[i]++;
    return new Best(-1 - (in[i] & 1023), i);
  }

  @Kernel(combine = "merge")
  static Summary summarise(@Index int x, @Index int y, @Index int z) {
    int k = x * 1_000_003 + y * 1009 + z;
    return new Summary((byte) k, k, k == 1010, new Best(-1 - k % 97, k), (short) 1);
  }

  @Kernel(combine = "addSmall")
  static int total(@Index int i, int[] in) {
    return in[i];
  }

  @OnEachBackend
  void everyIndexIsFoldedOnce(Backend backend) {
    for (int n : new int[] {1, 2, 255, 257, PRIME}) {
      int[] in = Values.randomInts(n);
      Call.of(this, "divisor").over(n).with(in).combinedBy("gcd").assertMatchesJava(backend);
      Call.of(this, "parity").over(n).with(in).combinedBy("differ").assertMatchesJava(backend);
      Call.of(this, "argMax")
          .over(n)
          .with(in, new int[n])
          .combinedBy("better")
          .assertMatchesJava(backend);
    }
  }

  @OnEachBackend
  void severalDimensionsAreFolded(Backend backend) {
    for (int[] extents : new int[][] {{1, 1, 1}, {7, 11, 13}, {1, 1, 1009}, {1009, 3, 1}}) {
      Call.of(this, "summarise").over(extents).combinedBy("merge").assertMatchesJava(backend);
      Call.of(this, "checksum")
          .over(extents[0], extents[2])
          .with(extents[2], Values.randomInts(1009))
          .combinedBy("addBytes")
          .assertMatchesJava(backend);
    }
  }

  @OnEachBackend
  void anEmptyLaunchHasNoResult(Backend backend) {
    var kernels = CombineTestLauncher.on(backend.context());
    assertThrows(NoSuchElementException.class, () -> kernels.divisor(0, new int[0]));
    assertThrows(NoSuchElementException.class, () -> kernels.summarise(3, 0, 5));
  }

  @OnEachBackend
  void theCombinerAndTheKernelCanFault(Backend backend) {
    Call total = Call.of(this, "total").combinedBy("addSmall");
    for (int n : new int[] {2, 257, PRIME}) {
      int[] in = new int[n];
      Arrays.fill(in, 1);
      total.over(n + 1).with(in).assertFaultsLikeJava(backend);
      total.over(n).with(in).assertMatchesJava(backend);
      in[n - 1] = -1;
      total.over(n).with(in).assertThrowsLikeJava(backend, IllegalStateException.class);
    }
  }
}
