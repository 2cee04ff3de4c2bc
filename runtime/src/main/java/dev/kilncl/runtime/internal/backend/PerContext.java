package dev.kilncl.runtime.internal.backend;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A value for each open context. No context keeps this, or a class that the values lead to. */
public final class PerContext<T> {
  private final Map<Backend, T> values = new ConcurrentHashMap<>();

  public @Nullable T get(Backend backend) {
    return values.get(backend);
  }

  /** Returns the value that the context has from now on. */
  public T putIfAbsent(Backend backend, T value) {
    synchronized (backend.listings) {
      if (backend.gate.isClosed()) {
        return value;
      }
      backend.listings.add(this);
      T earlier = values.putIfAbsent(backend, value);
      return earlier == null ? value : earlier;
    }
  }

  /** Takes a context whose gate is closed. */
  static void forget(Backend backend) {
    synchronized (backend.listings) {
      backend.listings.forEach(listing -> listing.values.remove(backend));
    }
  }
}
