package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Dice;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A device array that is a slice of a larger one, whose other elements nothing may change. */
final class Fenced implements AutoCloseable {
  private static final int AFTER = 16;

  /** Where the slice starts. */
  final int offset;

  final DeviceArray slice;

  private final Object initial;
  private final DeviceArray whole;
  private final int end;

  Fenced(DeviceContext context, Object array, Dice dice) {
    // Mostly aligned, since versions that take several indices at once ask for that.
    offset = dice.pick(16, 16, 16, 16, 4, 17, 18, 19);
    end = offset + Array.getLength(array);
    Object fences =
        Values.array(array.getClass(), List.of((long) offset + AFTER), dice.bits(), false);
    initial = Array.newInstance(array.getClass().getComponentType(), end + AFTER);
    System.arraycopy(fences, 0, initial, 0, offset);
    System.arraycopy(fences, offset, initial, end, AFTER);
    System.arraycopy(array, 0, initial, offset, end - offset);
    whole = (DeviceArray) Reflection.call(DeviceContext.class, "upload", context, initial);
    slice = whole.slice(offset, end);
  }

  Object download() {
    return download(offset, end);
  }

  /** Says what has changed outside the slice, or returns null. */
  @Nullable String damage(String name) {
    String before =
        Values.difference(
            "the fence before " + name, Values.range(initial, 0, offset), download(0, offset));
    return before != null
        ? before
        : Values.difference(
            "the fence after " + name,
            Values.range(initial, end, end + AFTER),
            download(end, end + AFTER));
  }

  private Object download(int from, int to) {
    try (DeviceArray part = whole.slice(from, to)) {
      return Reflection.call(part.getClass(), "download", part);
    }
  }

  @Override
  public void close() {
    slice.close();
    whole.close();
  }
}
