package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import java.lang.reflect.Array;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** A context's copies of the arrays that static fields hold, each uploaded when it has changed. */
public final class Mirrors {
  /** The span has one reference for as long as it is here. */
  private record Mirror(Object contents, Span span) {}

  private final Backend backend;
  private final Map<Object, Mirror> mirrors = new ConcurrentHashMap<>();

  Mirrors(Backend backend) {
    this.backend = backend;
  }

  /**
   * Returns a device array with the elements that a Java array has now, and a reference to it.
   *
   * @param key what tells the array from the others. It must keep no class alive.
   */
  public Span acquire(Object key, ValueType type, Object array) {
    Mirror known = mirrors.get(key);
    if (known != null
        && Objects.deepEquals(known.contents(), array)
        && known.span().storage.tryRetain()) {
      return known.span();
    }
    int length = Array.getLength(array);
    Object contents = type.newArray(length);
    System.arraycopy(array, 0, contents, 0, length);
    Span span = backend.allocate(type, length, contents);
    span.storage.retain();
    Mirror replaced = mirrors.put(key, new Mirror(contents, span));
    if (replaced != null) {
      replaced.span().storage.release();
    }
    return span;
  }
}
