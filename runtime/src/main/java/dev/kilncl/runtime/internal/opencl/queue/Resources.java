package dev.kilncl.runtime.internal.opencl.queue;

import dev.kilncl.runtime.internal.Failures;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.process.Quiescence;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The driver objects of one context. Each is released once: on request, or with all the rest. */
public final class Resources {
  public final Driver driver;
  public final Handle context;

  /** In the order of their making. True for the bounded helpers that the context makes on need. */
  private final Map<Handle, Boolean> owned = new LinkedHashMap<>();

  private int helpers;

  /** Makes a context, or retains a borrowed one, and its device if that has a reference count. */
  public Resources(Driver driver, @Nullable Handle adopted, @Nullable Handle part) {
    this.driver = driver;
    if (part != null) {
      own(driver.retain(part));
    }
    try {
      context = own(adopted == null ? driver.createContext() : driver.retain(adopted));
    } catch (RuntimeException | Error e) {
      releaseAll();
      throw e;
    }
  }

  public synchronized Handle own(Handle handle) {
    owned.put(handle, false);
    return handle;
  }

  /** Owns an object that {@link #count} leaves out. */
  public synchronized Handle ownHelper(Handle handle) {
    owned.put(handle, true);
    helpers++;
    return handle;
  }

  /** Says whether {@link #count} is to leave out an object that is owned already. */
  public synchronized void setHelper(Handle handle, boolean isHelper) {
    if (owned.replace(handle, !isHelper, isHelper)) {
      helpers += isHelper ? 1 : -1;
    }
  }

  public void release(Handle handle) {
    if (disown(handle)) {
      releaseUnowned(handle);
    }
  }

  public void releaseUnowned(Handle handle) {
    Quiescence.Call.BRIEF.begin();
    try {
      driver.release(handle);
    } finally {
      Quiescence.Call.BRIEF.end();
    }
  }

  /** Releases everything, newest first, even if some releases fail. */
  public void releaseAll() {
    releaseAfter(null);
  }

  /** Releases what was made or retained after an object. */
  public void releaseAfter(@Nullable Handle kept) {
    List<Handle> handles;
    synchronized (this) {
      handles = new ArrayList<>(owned.keySet());
    }
    Failures failures = new Failures();
    for (int i = handles.size() - 1; i >= 0 && handles.get(i) != kept; i--) {
      Handle handle = handles.get(i);
      failures.run(() -> release(handle));
    }
    failures.throwFirst();
  }

  public synchronized int count() {
    return owned.size() - helpers;
  }

  private synchronized boolean disown(Handle handle) {
    setHelper(handle, false);
    return owned.remove(handle) != null;
  }
}
