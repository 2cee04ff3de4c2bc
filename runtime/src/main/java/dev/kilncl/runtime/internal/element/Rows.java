package dev.kilncl.runtime.internal.element;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * Primitives that Java holds in rows of one length, and a device row after row. The array to pack
 * is an {@code Object[]} of the rows, and positions count elements.
 */
public record Rows(ElementType element, int rowLength) implements Primitives {
  @Override
  public Class<?> javaType() {
    return element.javaType();
  }

  @Override
  public int bytes() {
    return element.bytes();
  }

  @Override
  public List<ElementType> leaves() {
    return element.leaves();
  }

  @Override
  public void pack(Object array, int from, int count, ByteBuffer target) {
    split(
        array,
        from,
        count,
        (row, column, done, step) -> element.pack(row, column, step, slice(target, done, step)));
  }

  @Override
  public void unpack(ByteBuffer source, Object array, int from, int count) {
    split(
        array,
        from,
        count,
        (row, column, done, step) -> element.unpack(slice(source, done, step), row, column, step));
  }

  @Override
  public void unpackChanges(
      ByteBuffer source, ByteBuffer before, Object array, int from, int count) {
    split(
        array,
        from,
        count,
        (row, column, done, step) ->
            element.unpackChanges(
                slice(source, done, step), slice(before, done, step), row, column, step));
  }

  /** Takes the elements of one row, after so many of other rows. */
  private interface Part {
    void accept(Object row, int column, int done, int step);
  }

  private void split(Object rows, int from, int count, Part part) {
    int done = 0;
    while (done < count) {
      int column = (from + done) % rowLength;
      int step = Math.min(count - done, rowLength - column);
      part.accept(((Object[]) rows)[(from + done) / rowLength], column, done, step);
      done += step;
    }
  }

  private ByteBuffer slice(ByteBuffer buffer, int done, int step) {
    return buffer.slice(done * bytes(), step * bytes()).order(buffer.order());
  }
}
