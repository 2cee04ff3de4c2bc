package dev.kilncl.runtime.internal.memory;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A range of a storage's elements. A span holds no reference of its own. */
public final class Span {
  public final Storage storage;
  public final int offset;
  public final int length;

  /** The element after the last. */
  public final int end;

  public Span(Storage storage, int offset, int length) {
    this.storage = storage;
    this.offset = offset;
    this.length = length;
    end = offset + length;
  }

  public Span slice(int from, int to) {
    return new Span(storage, offset + from, to - from);
  }

  public boolean overlaps(Span other) {
    return storage == other.storage && Math.max(offset, other.offset) < Math.min(end, other.end);
  }

  public boolean contains(Span other) {
    return storage == other.storage && offset <= other.offset && other.end <= end;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Span span && contains(span) && length == span.length;
  }

  @Override
  public int hashCode() {
    return Objects.hash(storage, offset, length);
  }
}
