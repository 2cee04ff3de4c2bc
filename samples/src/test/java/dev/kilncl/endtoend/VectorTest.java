package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Double2;
import dev.kilncl.kernel.Float2;
import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Int2;
import dev.kilncl.kernel.Int4;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Long2;
import dev.kilncl.kernel.Tiles;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.Grid;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** {@code Float4} and its kin, half floats, and tiles. */
@Tag(Backend.EVERY_DRIVER)
class VectorTest {
  private static final float[] TABLE = {1, 2, 3, 4, 5};
  private static final Float4 BIAS = new Float4(1, -2, 3, -4);

  @Kernel
  static void floats(@Index int i, int shift, float[] in, float[] out) {
    Float4 a = Float4.load(in, 4 * i + shift);
    Float4 b = Float4.load(TABLE, i % 2).plus(BIAS);
    float[] own = new float[6];
    a.fma(b, a.times(3f)).minus(a.min(b).max(Float4.all(-1))).store(own, 1);
    Float4.load(own, 2).times(b).store(out, 8 * i + shift);
    Float2.load(in, 2 * i + shift)
        .plus(new Float2(a.dot(b), a.sum() + b.w()))
        .store(out, 8 * i + 4 + shift);
  }

  @OnEachBackend
  void vectorsMoveAtAnyIndex(Backend backend) {
    float[] in = new float[403];
    new Random(1).ints(in.length, 0, in.length).forEach(i -> in[i] = (i - 200) / 7f);
    for (int shift = 0; shift < 4; shift++) {
      Call.of(this, "floats").over(100).with(shift, in, new float[803]).assertMatchesJava(backend);
    }
    Call.of(this, "floats").over(1).with(401, in, new float[803]).assertFaultsLikeJava(backend);
    Call.of(this, "floats").over(1).with(-1, in, new float[803]).assertFaultsLikeJava(backend);
    Call.of(this, "floats")
        .over(1)
        .with(Integer.MAX_VALUE - 1, in, new float[8])
        .assertFaultsLikeJava(backend);
  }

  @OnEachBackend
  void aSliceNeedNotBeAligned(Backend backend) {
    float[] expected = new float[8];
    floats(0, 0, new float[] {2, 3, 4, 5}, expected);
    try (DeviceFloats in = backend.context().upload(TABLE.clone());
        DeviceFloats slice = in.slice(1, 5);
        DeviceFloats out = backend.context().floats(8)) {
      VectorTestLauncher.on(backend.context()).floats(1, 0, slice, out);
      assertThat(out.download()).isEqualTo(expected);
    }
  }

  @Kernel
  static void others(@Index int i, int[] ints, long[] longs, double[] doubles, Int2[] pairs) {
    Int4 four = Int4.load(ints, 4 * i);
    four.times(four).minus(Int4.all(pairs[i].dot(Int2.load(ints, 4 * i + 1)))).store(ints, 4 * i);
    pairs[i] = pairs[i].max(new Int2(four.sum(), four.z()));
    Long2.load(longs, 2 * i).times(-3).store(longs, 2 * i);
    Double2 two = Double2.load(doubles, 2 * i);
    two.fma(two, Double2.all(two.sum())).store(doubles, 2 * i);
  }

  @OnEachBackend
  void theOtherTypesWork(Backend backend) {
    Random random = new Random(2);
    Int2[] pairs = IntStream.range(0, 9).mapToObj(i -> new Int2(i, -i)).toArray(Int2[]::new);
    Call.of(this, "others")
        .over(9)
        .with(
            random.ints(36).toArray(),
            random.longs(18).toArray(),
            random.doubles(18).toArray(),
            pairs)
        .assertMatchesJava(backend);
  }

  @Kernel
  static void halves(@Index int i, short[] in, float[] wide, short[] out) {
    Float4 four = Float4.loadHalves(in, 4 * i);
    four.store(wide, 4 * i);
    // Without NaNs, whose bits are free. A half more than an ulp of a half float makes ties.
    Float4 finite = new Float4(real(four.x()), real(four.y()), real(four.z()), real(four.w()));
    finite.times(1 + 0x1p-11f).storeHalves(out, 20 * i);
    new Float2(finite.x() / 3, finite.y() * 1.5f).storeHalves(out, 20 * i + 4);
    out[20 * i + 6] =
        Halves.fromFloat(real(Halves.toFloat(in[4 * i]) + Float2.loadHalves(in, 4 * i + 1).y()));
    Int2 packed = Int2.loadPacked(in, 4 * i);
    new Int4(packed.x() + 1, packed.y(), i, -i).storePacked(out, 20 * i + 8);
    Int4.loadPacked(out, 20 * i + 7).plus(Int4.all(1)).storePacked(out, 20 * i + 12);
  }

  static float real(float value) {
    return Float.isNaN(value) ? 0 : value;
  }

  @OnEachBackend
  void everyHalfFloatConvertsAsOnTheJvm(Backend backend) {
    short[] all = new short[1 << 16];
    IntStream.range(0, all.length).forEach(i -> all[i] = (short) i);
    Call.of(this, "halves")
        .over(all.length / 4)
        .with(all, new float[all.length], new short[5 * all.length])
        .assertMatchesJava(backend);
    assertThat(Halves.fromFloat(65520f)).isEqualTo((short) 0x7c00);
    assertThat(Halves.toFloat((short) 0x8001)).isEqualTo(-0x1p-24f);
  }

  /** The first sub-group reads global memory, and the second local memory at any offset. */
  @Kernel(group = 64)
  static void tiles(WorkItem w, int offset, short[] a, short[] b, float[] c) {
    short[] staged = w.localShorts(16 * 24 + 8);
    for (int i = w.localId(0); i < 256; i += 64) {
      staged[offset + i / 16 * 24 + i % 16] = b[i];
    }
    w.barrier();
    float[] sums = new float[1 + Tiles.SUMS];
    Tiles.Left left = Tiles.loadLeft(w, a, 256 * w.subGroup().id(), 16);
    Tiles.multiplyAdd(w, left, Tiles.loadRight(w, staged, offset, 24), sums, 1);
    Tiles.multiplyAdd(
        w, Tiles.loadLeft(w, staged, offset, 24), Tiles.loadRight(w, a, 0, 16), sums, 1);
    for (int e = 0; e < Tiles.SUMS; e++) {
      c[256 * w.subGroup().id() + Tiles.row(w, e) * 16 + Tiles.column(w, e)] = sums[1 + e];
    }
  }

  @OnEachBackend
  void tilesMultiplyAsMatricesDo(Backend backend) {
    int[] a = new Random(3).ints(512, -20, 20).toArray();
    int[] b = new Random(4).ints(256, -20, 20).toArray();
    float[] expected = new float[512];
    for (int i = 0; i < expected.length; i++) {
      for (int k = 0; k < 16; k++) {
        expected[i] +=
            a[i / 16 * 16 + k] * b[k * 16 + i % 16] + b[i % 256 / 16 * 16 + k] * a[k * 16 + i % 16];
      }
    }
    VectorTestLauncher kernels = VectorTestLauncher.on(backend.context());
    for (int offset : new int[] {0, 8, 3}) {
      float[] c = new float[512];
      kernels.tiles(Grid.groups(1), offset, toHalves(a), toHalves(b), c);
      assertThat(c).isEqualTo(expected);
    }
    assertThrows(
        ArrayIndexOutOfBoundsException.class,
        () -> kernels.tiles(Grid.groups(1), 0, new short[511], toHalves(b), expected));
  }

  private static short[] toHalves(int[] values) {
    short[] halves = new short[values.length];
    IntStream.range(0, values.length).forEach(i -> halves[i] = Halves.fromFloat(values[i]));
    return halves;
  }
}
