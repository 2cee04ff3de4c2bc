package dev.kilncl.runtime.internal.memory;

import dev.kilncl.runtime.internal.process.Exit;
import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicBoolean;

/** One reference, given up once: by {@link #close}, or else after its owner is collected. */
public final class Ownership {
  private static final Cleaner CLEANER = Cleaner.create();

  private final Once once;
  private final Cleaner.Cleanable cleanable;

  /** Ties a release to an owner, which the release must not refer to. */
  public Ownership(Object owner, Runnable release) {
    once = new Once(release);
    cleanable = CLEANER.register(owner, once);
  }

  public boolean isClosed() {
    return once.done.get();
  }

  public void close() {
    if (once.done.compareAndSet(false, true)) {
      cleanable.clean();
      once.release.run();
    }
  }

  private static final class Once implements Runnable {
    final AtomicBoolean done = new AtomicBoolean();
    final Runnable release;

    Once(Runnable release) {
      this.release = release;
    }

    @Override
    public void run() {
      if (!Exit.hasBegun() && done.compareAndSet(false, true)) {
        try {
          release.run();
        } catch (RuntimeException | AssertionError e) {
          System.getLogger("dev.kilncl")
              .log(
                  System.Logger.Level.WARNING, "A handle that was never closed held a failure.", e);
        }
      }
    }
  }
}
