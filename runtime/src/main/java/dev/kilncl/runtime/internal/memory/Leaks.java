package dev.kilncl.runtime.internal.memory;

import dev.kilncl.runtime.internal.Daemons;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.process.Exit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * With {@code -Dkiln.debug.leaks=true}, reports where each handle that is never closed was made.
 */
final class Leaks {
  /** The stack that made a handle. */
  static final class Origin extends Exception {
    private static final long serialVersionUID = 1;

    private final String kind;

    Origin(String kind) {
      super("The " + kind + " was made here");
      this.kind = kind;
    }
  }

  private static final boolean ENABLED = Boolean.getBoolean("kiln.debug.leaks");
  private static final Set<Origin> OPEN = ConcurrentHashMap.newKeySet();

  static {
    if (ENABLED && !Exit.hasBegun()) {
      Runtime.getRuntime().addShutdownHook(Daemons.newThread("kiln-leaks", Leaks::reportOpen));
    }
  }

  private Leaks() {}

  static @Nullable Origin track(Object handle) {
    if (!ENABLED) {
      return null;
    }
    Origin origin = new Origin(handle.getClass().getSimpleName());
    OPEN.add(origin);
    return origin;
  }

  static void forget(@Nullable Origin origin) {
    if (origin != null) {
      OPEN.remove(origin);
    }
  }

  static void report(@Nullable Origin origin) {
    if (origin != null && OPEN.remove(origin)) {
      Log.warn("A " + origin.kind + " was dropped without being closed.", origin);
    }
  }

  /** Not through the logger, whose handlers another hook is closing. */
  @SuppressWarnings("CatchAndPrintStackTrace")
  private static void reportOpen() {
    for (Origin origin : OPEN) {
      System.err.println("Kiln: a " + origin.kind + " is still open at exit.");
      origin.printStackTrace();
    }
  }
}
