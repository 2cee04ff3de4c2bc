package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import org.junit.jupiter.api.Tag;

/** Kernels with more arguments and tables than the 128 and 8 that OpenCL promises. */
@Tag(Backend.EVERY_DRIVER)
class LimitsTest {
  private static final byte[] A = {1, 2, 3};
  private static final short[] B = {4, -5, 6};
  private static final int[] C = {7, 8, -9};
  private static final long[] D = {10, 1L << 40, 12};
  private static final char[] E = {13, 14, 0xffff};
  private static final float[] F = {16, 17.5f, -18};
  private static final boolean[] G = {true, false, true};
  private static final long[] H = {-19, 20, 21L << 33};
  private static final byte[][] I = {{22, 23, 24}, {-25, 26, 27}};
  private static final float[] J = {28, 29, 30.5f};
  private static final short[] K = {31, -32, 33};
  private static final int[] L = {};

  @Kernel
  static void tables(@Index int i, long[] out) {
    int k = i % 3;
    long sum = A[k] + B[k] * 100L + C[k] * 10_000L + D[k] + E[k] + (long) (F[k] * 2);
    sum = sum * 31 + (G[k] ? H[k] : L.length);
    byte[] either = i < 3 ? A : I[i % 2];
    out[i] = sum * 31 + either[k] + (long) (J[k] * 2) * K[k];
  }

  @OnEachBackend
  void aKernelReadsADozenTables(Backend backend) {
    Call.of(this, "tables").over(12).with(new long[12]).assertMatchesJava(backend);
  }

  record Pair(byte tag, long value) {}

  record Five(Pair a, Pair b, Pair c, Pair d, Pair e) {
    long digest() {
      return (a.tag + b.value) * 31 + c.tag * d.value + e.tag + e.value;
    }
  }

  record Bytes(byte a, byte b, byte c, byte d, byte e, byte f, byte g, byte h, byte i, byte j) {}

  record Rows(Bytes a, Bytes b, Bytes c, Bytes d, Bytes e, Bytes f, Bytes g) {}

  @Kernel
  static void arguments(@Index int i, Rows first, Five pairs, Rows last, long[] out) {
    out[i] = first.a.a + first.g.j * 100 + pairs.digest() * i + last.a.b * 7 + last.g.j * 10_000;
  }

  @OnEachBackend
  void aKernelTakesOver150Arguments(Backend backend) {
    Pair pair = new Pair((byte) -3, 1L << 35);
    Five pairs = new Five(pair, pair, new Pair((byte) 9, -4), pair, pair);
    Call.of(this, "arguments")
        .over(3)
        .with(rows(1), pairs, rows(-50), new long[3])
        .assertMatchesJava(backend);
  }

  private static Rows rows(int from) {
    byte a = (byte) from;
    byte b = (byte) (from + 7);
    Bytes low = new Bytes(a, b, a, b, a, b, a, b, a, a);
    return new Rows(low, low, low, low, low, low, new Bytes(b, a, b, a, b, a, b, a, b, b));
  }
}
