package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Wraps the real driver to count calls and handles, and to make a chosen call fail. */
final class WatchedDriver implements InvocationHandler {
  private final Driver real = TestDevices.driver();
  private final DeviceInfo info;
  private final Set<Handle> live = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> calls = new ConcurrentHashMap<>();
  private final AtomicInteger untilFailure = new AtomicInteger(-1);

  WatchedDriver() {
    this(TestDevices.driver().info());
  }

  WatchedDriver(DeviceInfo info) {
    this.info = info;
  }

  Device device() {
    return new Device(
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, this));
  }

  int liveHandles() {
    return live.size();
  }

  int calls(String method) {
    return calls.getOrDefault(method, 0);
  }

  /** Makes one call fail, after so many others. Releases never fail, and do not count. */
  void failAfter(int successes) {
    untilFailure.set(successes);
  }

  boolean hasFailed() {
    return untilFailure.get() < 0;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("info")) {
      return info;
    }
    calls.merge(name, 1, Integer::sum);
    for (Object argument : arguments == null ? new Object[0] : arguments) {
      if (argument instanceof Handle handle && !handle.isBorrowed() && !live.contains(handle)) {
        throw new AssertionError(name + " was given a released handle");
      }
    }
    if (name.equals("release")) {
      live.remove(arguments[0]);
    } else if (untilFailure.getAndDecrement() == 0) {
      throw new KilnException("Injected failure of " + name);
    }
    try {
      Object result = method.invoke(real, arguments);
      if (result instanceof Handle handle) {
        live.add(handle);
      }
      return result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
