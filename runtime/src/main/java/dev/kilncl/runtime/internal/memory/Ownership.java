package dev.kilncl.runtime.internal.memory;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.process.Exit;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One reference, given up once: by {@link #close}, or else after its owner is collected. */
public final class Ownership {
  /** Gives up the reference. */
  public interface Release {
    /** Must not wait for a device if the owner was dropped: all such releases share a thread. */
    void release(boolean dropped);
  }

  public static final Release NOTHING =
      new Release() {
        @Override
        public void release(boolean dropped) {}
      };

  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Claim> OPEN = ConcurrentHashMap.newKeySet();

  private final @Nullable Scope scope;
  private final Claim claim;
  private final Cleaner.Cleanable cleanable;
  private volatile boolean isClosed;

  /**
   * Ties a release to a handle, which the release must not refer to.
   *
   * @throws IllegalStateException after releasing, if another thread has closed the scope
   */
  public Ownership(Object handle, Release release, @Nullable Scope scope) {
    this(handle, release, Leaks.track(handle), scope);
    if (scope != null && !scope.add(this)) {
      close();
      throw new IllegalStateException("The scope is closed");
    }
  }

  private Ownership(
      Object owner, Release release, Leaks.@Nullable Origin origin, @Nullable Scope scope) {
    this.scope = scope;
    claim = new Claim(owner, release, origin);
    OPEN.add(claim);
    cleanable = CLEANER.register(owner, claim);
  }

  /** For an owner that the application never sees, and so cannot be blamed for leaking. */
  public static Ownership ofInternal(Object owner, Release release) {
    return new Ownership(owner, release, null, null);
  }

  /** Runs the collector, and releases at once what it found dropped, ahead of the cleaner. */
  public static void collect() {
    System.gc();
    for (Claim each : OPEN) {
      if (each.refersTo(null)) {
        each.run();
      }
    }
  }

  public boolean isClosed() {
    return isClosed;
  }

  /** Returns whether this call was the first. */
  public boolean close() {
    boolean isFirst = markClosed();
    if (isFirst) {
      cleanable.clean();
      Leaks.forget(claim.origin);
      claim.release.release(false);
    }
    return isFirst;
  }

  private synchronized boolean markClosed() {
    boolean wasOpen = !isClosed;
    isClosed = true;
    return wasOpen;
  }

  private final class Claim extends PhantomReference<Object> implements Runnable {
    final Release release;
    final Leaks.@Nullable Origin origin;

    Claim(Object owner, Release release, Leaks.@Nullable Origin origin) {
      super(owner, null);
      this.release = release;
      this.origin = origin;
    }

    /**
     * Synchronized so that {@link #collect} returns only after a release that the cleaner began.
     */
    @Override
    public synchronized void run() {
      try {
        if (!Exit.hasBegun() && markClosed()) {
          Leaks.report(origin);
          release.release(true);
        }
      } catch (RuntimeException | Error e) {
        Log.warn("A handle that was never closed held a failure.", e);
      } finally {
        OPEN.remove(this);
        if (scope != null) {
          scope.remove(Ownership.this);
        }
      }
    }
  }
}
