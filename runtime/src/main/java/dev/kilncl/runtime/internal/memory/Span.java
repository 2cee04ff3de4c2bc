package dev.kilncl.runtime.internal.memory;

/** A range of a storage's elements. A span holds no reference of its own. */
public record Span(Storage storage, int offset, int length) {
  public Span slice(int from, int to) {
    return new Span(storage, offset + from, to - from);
  }

  public boolean overlaps(Span other) {
    return storage == other.storage
        && Math.max(offset, other.offset) < Math.min(end(), other.end());
  }

  public boolean contains(Span other) {
    return storage == other.storage && offset <= other.offset && other.end() <= end();
  }

  public int end() {
    return offset + length;
  }
}
