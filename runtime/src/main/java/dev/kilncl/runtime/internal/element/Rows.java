package dev.kilncl.runtime.internal.element;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * Primitives that Java holds in rows, and a device row after row. The array to pack is an {@code
 * Object[]} of the rows, and positions count elements.
 */
public record Rows(ElementType element, Nesting nesting) implements Primitives {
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
    nesting.forEachRun(
        from,
        count,
        (row, column, done, step) ->
            element.pack(((Object[]) array)[row], column, step, slice(target, done, step)));
  }

  @Override
  public void unpack(ByteBuffer source, Object array, int from, int count) {
    nesting.forEachRun(
        from,
        count,
        (row, column, done, step) ->
            element.unpack(slice(source, done, step), ((Object[]) array)[row], column, step));
  }

  @Override
  public void unpackChanges(
      ByteBuffer source, ByteBuffer before, Object array, int from, int count) {
    nesting.forEachRun(
        from,
        count,
        (row, column, done, step) ->
            element.unpackChanges(
                slice(source, done, step),
                slice(before, done, step),
                ((Object[]) array)[row],
                column,
                step));
  }

  private ByteBuffer slice(ByteBuffer buffer, int done, int step) {
    return buffer.slice(done * bytes(), step * bytes()).order(buffer.order());
  }
}
