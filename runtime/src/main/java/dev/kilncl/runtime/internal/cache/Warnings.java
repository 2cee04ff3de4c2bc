package dev.kilncl.runtime.internal.cache;

import dev.kilncl.runtime.internal.Log;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Every build meets the same faults of the set-up, and the log needs each only once. */
final class Warnings {
  private static final Set<String> GIVEN = ConcurrentHashMap.newKeySet();

  private Warnings() {}

  static void once(String message) {
    if (GIVEN.add(message)) {
      Log.warn(message);
    }
  }
}
