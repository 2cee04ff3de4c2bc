package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.internal.driver.AllocationFailure;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Handles;
import dev.kilncl.runtime.internal.driver.Traits;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Wraps the real driver to count calls, handles and memory, and to make a chosen call fail. */
final class WatchedDriver implements InvocationHandler {
  /** A handle that has not been released. */
  private static final class Live {
    final String madeBy;
    final long bytes;
    boolean isUsed;

    Live(String madeBy, long bytes) {
      this.madeBy = madeBy;
      this.bytes = bytes;
    }
  }

  private final Driver real;
  private final DeviceInfo info;
  private volatile Traits traits;

  // Guarded by this, which is never held during a call of the real driver.
  private final Map<Handle, Live> live = new HashMap<>();
  private final Map<String, Integer> calls = new HashMap<>();
  private final Set<String> misuses = new HashSet<>();
  private int peakHandles;
  private long bytes;
  private long peakBytes;
  private long usedBytes;
  private long room = Long.MAX_VALUE;
  private int untilFailure = -1;
  private @Nullable String refused;
  private boolean losesCommand;
  private final Set<Handle> lost = new HashSet<>();

  WatchedDriver() {
    this(TestDevices.driver().info());
  }

  WatchedDriver(DeviceInfo info) {
    this(TestDevices.driver(), info);
  }

  WatchedDriver(Driver real, DeviceInfo info) {
    this.real = real;
    this.info = info;
    traits = real.traits();
  }

  /** Makes the contexts that are opened from now on take the driver for one with these traits. */
  WatchedDriver with(Traits newTraits) {
    traits = newTraits;
    return this;
  }

  /** Watches a driver whose contexts and builds cost next to nothing. */
  static WatchedDriver thrifty(DeviceInfo info) {
    return new WatchedDriver(ThriftyDriver.INSTANCE, info);
  }

  Device device() {
    return TestDevices.through(this);
  }

  synchronized int liveHandles() {
    return live.size();
  }

  synchronized int peakHandles() {
    return peakHandles;
  }

  /** Returns the size of the device's buffers that have not been released. */
  synchronized long liveBytes() {
    return bytes;
  }

  synchronized long peakBytes() {
    return peakBytes;
  }

  synchronized int calls(String method) {
    return calls.getOrDefault(method, 0);
  }

  synchronized Set<String> methodsCalled() {
    return new TreeSet<>(calls.keySet());
  }

  /** Makes one call fail, after so many others. Releases never fail, and do not count. */
  synchronized void failAfter(int successes) {
    refused = null;
    untilFailure = successes;
  }

  /**
   * Makes one call of a method fail in JOCL itself, after so many others of it. A release that
   * fails takes effect all the same. Of the questions about one event only the first counts.
   */
  synchronized void refuseAfter(String method, int successes) {
    refused = method;
    untilFailure = successes;
  }

  synchronized boolean hasFailed() {
    return untilFailure < 0;
  }

  /** Makes the next command end with an error, and all after it until a context is made. */
  synchronized void loseNextCommand() {
    losesCommand = true;
  }

  /** Allocates as NVIDIA's driver does: a buffer that does not fit fails at its first use. */
  synchronized void limitLazily(long roomBytes) {
    room = roomBytes;
  }

  /** Asserts that each handle is released, soon if not yet, and that none was used after that. */
  void assertBalanced() {
    Eventually.assertEquals("the makers of unreleased handles", List.of(), this::makers);
    synchronized (this) {
      assertWithMessage("calls that were given a released handle").that(misuses).isEmpty();
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    String name = method.getName();
    if (name.equals("info")) {
      return info;
    } else if (name.equals("title")) {
      return info.name();
    } else if (name.equals("traits")) {
      return traits;
    }
    Object[] arguments = given == null ? new Object[0] : given;
    try {
      if (admit(name, arguments)) {
        throw refusal(method, arguments);
      }
      return note(name, arguments, method.invoke(real, arguments));
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  /** Returns whether the call is to be refused. */
  private synchronized boolean admit(String name, Object[] arguments) {
    calls.merge(name, 1, Integer::sum);
    boolean usesNewHandle = false;
    for (Object argument : arguments) {
      if (argument instanceof Handle handle && !handle.isBorrowed()) {
        Live known = live.get(handle);
        if (known == null) {
          misuses.add(name);
          throw new AssertionError(name + " was given a released handle");
        }
        usesNewHandle |= !name.equals("release") && use(known);
      }
    }
    if (name.equals("release")) {
      forget((Handle) arguments[0]);
    }
    if (refused != null) {
      return name.equals(refused)
          && (usesNewHandle || !name.equals("status"))
          && untilFailure-- == 0;
    }
    if (!name.equals("release") && untilFailure >= 0 && untilFailure-- == 0) {
      throw new KilnException("Injected failure of " + name);
    }
    return false;
  }

  /** Returns whether this is the first use. */
  private boolean use(Live handle) {
    if (handle.isUsed) {
      return false;
    }
    if (handle.bytes > 0 && handle.bytes > room - usedBytes) {
      throw new AllocationFailure("No room for a buffer at its first use");
    }
    usedBytes += handle.bytes;
    handle.isUsed = true;
    return true;
  }

  private void forget(Handle handle) {
    Live known = live.remove(handle);
    if (known == null) {
      misuses.add("release of a borrowed handle");
      throw new AssertionError("A borrowed handle was released");
    }
    bytes -= known.bytes;
    usedBytes -= known.isUsed ? known.bytes : 0;
  }

  private synchronized @Nullable Object note(
      String name, Object[] arguments, @Nullable Object result) {
    if (result instanceof Handle handle) {
      Live made = new Live(name, name.equals("createBuffer") ? (long) arguments[1] : 0);
      live.put(handle, made);
      bytes += made.bytes;
      peakBytes = Math.max(peakBytes, bytes);
      peakHandles = Math.max(peakHandles, live.size());
      losesCommand &= !name.equals("createContext");
      if (losesCommand) {
        lost.add(handle);
      }
    } else if (name.equals("status") && Objects.equals(result, CL.CL_COMPLETE)) {
      return lost.contains(arguments[1]) ? CL.CL_OUT_OF_RESOURCES : result;
    }
    return result;
  }

  /** Makes the call with null pointers for its handles, and returns what the driver throws. */
  private Throwable refusal(Method method, Object[] arguments) throws ReflectiveOperationException {
    if (arguments.length == 0) {
      return new KilnException("Injected failure of " + method.getName());
    }
    if (method.getName().equals("release")) {
      method.invoke(real, arguments);
    }
    Object[] spoiled = arguments.clone();
    for (int i = 0; i < spoiled.length; i++) {
      if (spoiled[i] instanceof Handle handle) {
        spoiled[i] = Handles.nullLike(handle);
      }
    }
    try {
      method.invoke(real, spoiled);
    } catch (InvocationTargetException e) {
      return e.getCause();
    }
    return new AssertionError(method.getName() + " took a null pointer");
  }

  private synchronized List<String> makers() {
    List<String> makers = new ArrayList<>();
    live.values().forEach(handle -> makers.add(handle.madeBy));
    return makers;
  }
}
