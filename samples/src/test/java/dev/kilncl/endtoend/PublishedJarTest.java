package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.time.Year;
import java.util.SplittableRandom;
import org.apache.commons.codec.digest.MurmurHash2;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.math.util.FastMath;
import org.apache.commons.math.util.MathUtils;

/** Kernels that call code whose authors never heard of Kiln. */
class PublishedJarTest {
  private static final int N = 200;

  private static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(1).nextBytes(bytes);
    return bytes;
  }

  @Kernel
  static void murmur(@Index int i, byte[] data, int[] narrow, long[] wide) {
    narrow[i] = MurmurHash3.hash32x86(data, i, i % 23, i * 31);
    wide[i] = MurmurHash2.hash64(data, i, i);
  }

  @OnEachBackend
  void commonsCodecHashes(Backend backend) {
    Call.of(this, "murmur")
        .over(N)
        .with(bytes(N + 23), new int[N], new long[N])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void hashRest(@Index int i, byte[] data, int[] hashes) {
    hashes[i] = MurmurHash3.hash32x86(data, i, 9, 0);
  }

  @OnEachBackend
  void aFaultInAJarHasTheJarsLine(Backend backend) {
    Call.of(this, "hashRest").over(N).with(bytes(N + 7), new int[N]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void oldMath(@Index int i, int[] in, float[] x, int[] out) {
    out[i] = MathUtils.sign(in[i]) + MathUtils.indicator(in[i] >> 31);
    x[i] = MathUtils.equals(x[i], 0.5f, 1 << 21) ? FastMath.ulp(x[i]) : FastMath.scalb(x[i], i % 9);
  }

  @OnEachBackend
  void aJarForJava5(Backend backend) {
    Call.of(this, "oldMath")
        .over(N)
        .with(Values.randomInts(N), Values.randomFloats(N), new int[N])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void jdk(@Index int i, int[] in, int[] out) {
    char unit = (char) in[i];
    out[i] =
        (Year.isLeap(1900 + i) ? 1 : 0)
            + Character.toCodePoint(Character.highSurrogate(in[i]), unit)
            + (Character.isSurrogate(unit) ? 100 : Character.reverseBytes(unit));
  }

  @OnEachBackend
  void theJdksOwnJava(Backend backend) {
    Call.of(this, "jdk").over(N).with(Values.randomInts(N), new int[N]).assertMatchesJava(backend);
  }
}
