package dev.kilncl.runtime.internal.element;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * Primitives that Java holds in rows of one length, and a device row after row. The array to pack
 * is an {@code Object[]} of the rows, and positions count elements.
 */
public record Rows(ElementType element, int rowLength) implements ValueType {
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
    copy((Object[]) array, from, count, target, true);
  }

  @Override
  public void unpack(ByteBuffer source, Object array, int from, int count) {
    copy((Object[]) array, from, count, source, false);
  }

  private void copy(Object[] rows, int from, int count, ByteBuffer buffer, boolean packs) {
    int done = 0;
    while (done < count) {
      Object row = rows[(from + done) / rowLength];
      int column = (from + done) % rowLength;
      int step = Math.min(count - done, rowLength - column);
      ByteBuffer part = buffer.slice(done * bytes(), step * bytes()).order(buffer.order());
      if (packs) {
        element.pack(row, column, step, part);
      } else {
        element.unpack(part, row, column, step);
      }
      done += step;
    }
  }
}
