package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Storage;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A device array of the JVM device: a Java array that the user cannot reach. */
final class HeapStorage extends Storage {
  private volatile @Nullable Object elements;

  HeapStorage(Arena arena, ElementType type, int length) {
    super(arena, type, length);
    try {
      elements = type.newArray(length);
    } catch (OutOfMemoryError e) {
      throw new KilnException(
          "The JVM device is out of memory for "
              + (long) length * type.bytes()
              + " bytes, with "
              + arena.liveBytes()
              + " in use. Close the arrays that are no longer needed, or raise -Xmx.",
          e);
    }
  }

  Object elements() {
    return Objects.requireNonNull(elements);
  }

  @Override
  protected void write(Object array, int offset, int count) {
    System.arraycopy(array, 0, elements(), offset, count);
  }

  @Override
  protected void read(Object array, int offset, int count) {
    System.arraycopy(elements(), offset, array, 0, count);
  }

  @Override
  protected void dispose() {
    elements = null;
  }
}
