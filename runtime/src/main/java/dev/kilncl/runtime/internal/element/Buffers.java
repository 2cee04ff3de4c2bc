package dev.kilncl.runtime.internal.element;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Copies primitives to and from NIO buffers, by index: no position changes. */
public final class Buffers {
  private Buffers() {}

  /** Views bytes as the elements of a buffer of the same kind as another. */
  public static Buffer view(ByteBuffer bytes, Buffer like) {
    if (like instanceof FloatBuffer) {
      return bytes.asFloatBuffer();
    } else if (like instanceof IntBuffer) {
      return bytes.asIntBuffer();
    } else if (like instanceof DoubleBuffer) {
      return bytes.asDoubleBuffer();
    } else if (like instanceof LongBuffer) {
      return bytes.asLongBuffer();
    } else if (like instanceof ShortBuffer) {
      return bytes.asShortBuffer();
    }
    return like instanceof CharBuffer ? bytes.asCharBuffer() : bytes;
  }

  /** Copies as {@link System#arraycopy} does, but either side may be a buffer. */
  public static void copy(Object source, int from, Object target, int to, int count) {
    if (!(source instanceof Buffer) && !(target instanceof Buffer)) {
      System.arraycopy(source, from, target, to, count);
    } else if (wrap(target) instanceof FloatBuffer floats) {
      floats.put(to, (FloatBuffer) wrap(source), from, count);
    } else if (wrap(target) instanceof IntBuffer ints) {
      ints.put(to, (IntBuffer) wrap(source), from, count);
    } else if (wrap(target) instanceof DoubleBuffer doubles) {
      doubles.put(to, (DoubleBuffer) wrap(source), from, count);
    } else if (wrap(target) instanceof LongBuffer longs) {
      longs.put(to, (LongBuffer) wrap(source), from, count);
    } else if (wrap(target) instanceof ShortBuffer shorts) {
      shorts.put(to, (ShortBuffer) wrap(source), from, count);
    } else if (wrap(target) instanceof CharBuffer chars) {
      chars.put(to, (CharBuffer) wrap(source), from, count);
    } else {
      ((ByteBuffer) wrap(target)).put(to, (ByteBuffer) wrap(source), from, count);
    }
  }

  private static Buffer wrap(Object elements) {
    if (elements instanceof Buffer buffer) {
      return buffer;
    } else if (elements instanceof float[] floats) {
      return FloatBuffer.wrap(floats);
    } else if (elements instanceof int[] ints) {
      return IntBuffer.wrap(ints);
    } else if (elements instanceof double[] doubles) {
      return DoubleBuffer.wrap(doubles);
    } else if (elements instanceof long[] longs) {
      return LongBuffer.wrap(longs);
    } else if (elements instanceof short[] shorts) {
      return ShortBuffer.wrap(shorts);
    }
    return elements instanceof char[] chars
        ? CharBuffer.wrap(chars)
        : ByteBuffer.wrap((byte[]) elements);
  }
}
