package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;

/** Wider numbers are read from bytes and written to them, at any offset and in both orders. */
final class ByteViewTest {
  private static final int N = 50;
  private static final int STRIDE = 33;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final ByteOrder NETWORK = ByteOrder.BIG_ENDIAN;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, NETWORK);

  private static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(1).nextBytes(bytes);
    return bytes;
  }

  @Kernel
  static void buffers(@Index int i, byte[] in, byte[] out) {
    ByteBuffer from =
        ByteBuffer.wrap(in).order(i % 2 == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    ByteBuffer to = ByteBuffer.wrap(out, STRIDE * i, STRIDE);
    from.position(i);
    to.putLong(from.getLong() + 1)
        .putShort(from.getShort())
        .put(from.get())
        .putInt(from.getChar(i));
    to.putFloat(from.getInt(3) / 3f).putDouble(from.remaining() * 0.1);
    to.putInt(to.position(), Float.floatToIntBits(from.getFloat()));
  }

  @Kernel
  static void handles(@Index int i, byte[] in, byte[] out) {
    LONGS.set(out, STRIDE * i, (long) LONGS.get(in, i) + (int) INTS.get(in, i + 1));
    INTS.set(out, STRIDE * i + 9, -i);
  }

  @OnEachBackend
  void bytesMatch(Backend backend) {
    Call.of(this, "buffers")
        .over(N)
        .with(bytes(N + 20), new byte[STRIDE * N])
        .assertMatchesJava(backend);
    Call.of(this, "handles")
        .over(N)
        .with(bytes(N + 7), new byte[STRIDE * N])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void counts(@Index int i, int stride, byte[] counters) {
    INTS.set(counters, i * stride, (int) INTS.get(counters, i * stride) + 1);
  }

  @OnEachBackend
  void aRaceThroughAViewIsRefused(Backend backend) {
    Call.of(this, "counts").over(N).with(4, bytes(4 * N)).assertMatchesJava(backend);
    Call racy = Call.of(this, "counts").over(N).with(0, bytes(4));
    assertThat(assertThrows(IllegalArgumentException.class, () -> racy.onJavaArrays(backend)))
        .hasMessageThat()
        .contains("ByteViewTest.java");
  }

  @OnEachBackend
  void theEndsAreChecked(Backend backend) {
    Call.of(this, "buffers")
        .over(N)
        .with(bytes(N + 13), new byte[STRIDE * N])
        .assertThrowsLikeJava(backend, BufferUnderflowException.class);
    Call.of(this, "handles")
        .over(N)
        .with(bytes(N + 6), new byte[STRIDE * N])
        .assertThrowsLikeJava(backend, ArrayIndexOutOfBoundsException.class);
  }
}
