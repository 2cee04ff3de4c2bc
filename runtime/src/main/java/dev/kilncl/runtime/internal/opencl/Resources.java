package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The driver objects of one context. Each is released once: on request, or with all the rest. */
final class Resources {
  final Driver driver;
  final Handle context;
  final Handle queue;

  private final Set<Handle> owned = new LinkedHashSet<>();

  Resources(Driver driver) {
    this.driver = driver;
    context = own(driver.createContext());
    try {
      queue = own(driver.createQueue(context));
    } catch (RuntimeException e) {
      driver.release(context);
      throw e;
    }
  }

  synchronized Handle own(Handle handle) {
    owned.add(handle);
    return handle;
  }

  /** Makes a buffer of at least one byte, or zeros if asked; then the size divides by 4. */
  Handle newBuffer(long bytes, boolean zeroed) {
    Handle buffer = own(driver.createBuffer(context, bytes));
    try {
      if (zeroed) {
        driver.zero(queue, buffer, 0, bytes);
      }
    } catch (RuntimeException e) {
      release(buffer);
      throw e;
    }
    return buffer;
  }

  /** Safe while commands use the object: the driver keeps it until they are done. */
  void release(Handle handle) {
    if (disown(handle)) {
      driver.release(handle);
    }
  }

  /** Releases everything, newest first, even if some releases fail. */
  void releaseAll() {
    List<Handle> handles;
    synchronized (this) {
      handles = new ArrayList<>(owned);
    }
    RuntimeException failure = null;
    for (int i = handles.size() - 1; i >= 0; i--) {
      try {
        release(handles.get(i));
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  synchronized int count() {
    return owned.size();
  }

  private synchronized boolean disown(Handle handle) {
    return owned.remove(handle);
  }
}
