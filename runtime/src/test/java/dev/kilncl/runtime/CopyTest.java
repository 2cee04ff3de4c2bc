package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.TestDevices.message;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Ranges, NIO buffers, fills and copies. */
class CopyTest {
  /** Three of the transfers' chunks and a bit. */
  private static final int LARGE = 3_200_000;

  private record Sample(byte tag, int value, short scale) {}

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void rangesMoveOnlyTheirElements(Device device) {
    int[] source = IntStream.range(0, LARGE).toArray();
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts array = context.ints(LARGE)) {
      array.upload(3, source, 1, LARGE - 5);
      array.upload(LARGE, source, LARGE, 0);
      int[] expected = new int[LARGE];
      System.arraycopy(source, 1, expected, 3, LARGE - 5);
      assertThat(array.download()).isEqualTo(expected);

      int[] into = {-1, -1, -1, -1};
      array.slice(2, 10).download(1, into, 1, 2);
      assertThat(into).isEqualTo(new int[] {-1, 1, 2, -1});
      assertThrows(IndexOutOfBoundsException.class, () -> array.download(0, into, 3, 2));
      assertThrows(IndexOutOfBoundsException.class, () -> array.upload(LARGE - 1, into, 0, 2));
      assertThrows(
          IndexOutOfBoundsException.class, () -> array.upload(0, into, 1, Integer.MAX_VALUE));
      assertThrows(IndexOutOfBoundsException.class, () -> array.download(0, into, 0, -1));
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void buffersOfAnyOrderAreReadAndWrittenFromTheirPosition(Device device) {
    int[] source = IntStream.range(0, LARGE).toArray();
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts array = context.ints(LARGE - 1)) {
      IntBuffer heap = IntBuffer.wrap(source).asReadOnlyBuffer().position(1);
      array.upload(heap);
      assertThat(heap.remaining()).isEqualTo(0);

      for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
        IntBuffer direct =
            ByteBuffer.allocateDirect(4 * LARGE + 4).order(order).asIntBuffer().position(1);
        array.download(direct);
        assertThat(direct.position()).isEqualTo(LARGE);
        assertThat(direct.flip().mismatch(IntBuffer.wrap(source))).isEqualTo(-1);
      }
      assertThrows(ReadOnlyBufferException.class, () -> array.download(heap.rewind()));
      assertThat(message(IllegalArgumentException.class, () -> array.upload(heap.position(2))))
          .isEqualTo(
              "from has 3199998 elements remaining, but the device array has length 3199999");
      assertThat(heap.position()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void everyTypeFillsASliceAndPassesThroughItsBuffer(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceBooleans booleans = context.booleans(3);
      booleans.slice(1, 2).fill(true);
      assertThat(booleans.download()).isEqualTo(new boolean[] {false, true, false});

      DeviceBytes bytes = context.bytes(4);
      bytes.upload(ByteBuffer.wrap(new byte[] {1, 2, 3, 4}));
      bytes.slice(1, 4).fill((byte) -2);
      assertThat(bytes.download()).isEqualTo(new byte[] {1, -2, -2, -2});

      DeviceShorts shorts = context.shorts(3);
      shorts.upload(ShortBuffer.wrap(new short[] {1, 2, 3}));
      shorts.slice(1, 2).fill((short) -300);
      assertThat(shorts.download()).isEqualTo(new short[] {1, -300, 3});

      DeviceChars chars = context.chars(3);
      chars.upload(CharBuffer.wrap("abc"));
      chars.slice(2, 3).fill('\uffee');
      assertThat(chars.download()).isEqualTo(new char[] {'a', 'b', '\uffee'});

      DeviceLongs longs = context.longs(3);
      longs.upload(LongBuffer.wrap(new long[] {1, 2, 3}));
      longs.slice(1, 3).fill(0x0102030405060708L);
      assertThat(longs.download())
          .isEqualTo(new long[] {1, 0x0102030405060708L, 0x0102030405060708L});

      DeviceFloats floats = context.floats(2);
      floats.upload(FloatBuffer.wrap(new float[] {1, 2}));
      floats.slice(0, 1).fill(-0f);
      floats.slice(1, 1).fill(9);
      assertThat(floats.download()).isEqualTo(new float[] {-0f, 2});

      DeviceDoubles doubles = context.doubles(2);
      doubles.fill(Math.PI);
      DoubleBuffer into = DoubleBuffer.allocate(2);
      doubles.download(into);
      assertThat(into.array()).isEqualTo(new double[] {Math.PI, Math.PI});
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void recordsAreFilledCopiedAndMovedInRanges(Device device) {
    Sample zero = new Sample((byte) 0, 0, (short) 0);
    Sample sample = new Sample((byte) 1, 2, (short) 3);
    try (DeviceContext context = DeviceContext.open(device)) {
      DeviceRecords<Sample> array = context.records(Sample.class, 9);
      array.slice(1, 8).fill(sample);
      DeviceRecords<Sample> copy = context.records(Sample.class, 9);
      copy.copyFrom(array);
      copy.upload(2, new Sample[] {null, zero}, 1, 1);

      assertThat(copy.download())
          .asList()
          .containsExactly(zero, sample, zero, sample, sample, sample, sample, sample, zero)
          .inOrder();
      Sample[] into = new Sample[3];
      copy.download(7, into, 1, 2);
      assertThat(into).asList().containsExactly(null, sample, zero).inOrder();
      assertThat(message(NullPointerException.class, () -> copy.upload(0, new Sample[2], 1, 1)))
          .isEqualTo("from[1] is null");
      assertThrows(NullPointerException.class, () -> copy.fill(null));
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void copiesMayOverlapAsInArraycopy(Device device) {
    int[] expected = IntStream.range(0, 100_000).toArray();
    int count = expected.length - 3;
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts array = context.upload(expected)) {
      for (int[] ends : new int[][] {{0, 3}, {2, 0}, {1, 1}}) {
        array.slice(ends[1], ends[1] + count).copyFrom(array.slice(ends[0], ends[0] + count));
        System.arraycopy(expected, ends[0], expected, ends[1], count);
      }
      assertThat(array.download()).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aCopyRefusesUnfitArrays(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceContext other = DeviceContext.open(Device.jvm())) {
      DeviceInts array = context.ints(2);
      DeviceInts closed = context.ints(2);
      closed.close();

      assertThat(message(IllegalArgumentException.class, () -> array.copyFrom(other.ints(2))))
          .isEqualTo("source belongs to another context");
      assertThat(message(IllegalArgumentException.class, () -> array.copyFrom(context.ints(3))))
          .startsWith("source is int[3]");
      assertThrows(IllegalStateException.class, () -> array.copyFrom(closed));
      assertThrows(IllegalStateException.class, () -> closed.copyFrom(array));
    }
  }

  @Test
  void anArrayMayPassTwoGibibytes() {
    int length = (1 << 29) + (1 << 21);
    int tail = length - 2_000_000;
    try (DeviceContext context = DeviceContext.open(TestDevices.openCl());
        DeviceInts array = context.ints(length)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      int[] values = IntStream.range(0, length - tail).toArray();
      array.slice(0, tail).fill(1);
      array.upload(tail, values, 0, values.length);
      kernels.increment(length, array, array);
      array.slice(0, 1).copyFrom(array.slice(length - 1, length));

      assertThat(array.slice(tail, length).download())
          .isEqualTo(IntStream.rangeClosed(1, values.length).toArray());
      assertThat(kernels.sum(length, array))
          .isEqualTo(
              2L * (tail - 1) + values.length + (long) values.length * (values.length + 1) / 2);
    }
  }
}
