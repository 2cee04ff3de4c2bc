package dev.kilncl.fuzz;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the binary of each program that it builds. PoCL makes machine code of an entry only then
 * or at its first launch, and no launch may take some versions of a kernel.
 */
final class EagerDriver implements InvocationHandler {
  private final Driver real;

  private EagerDriver(Driver real) {
    this.real = real;
  }

  /** Returns a device that differs from an OpenCL device in nothing else. */
  static Device around(Device device) throws ReflectiveOperationException {
    Field driver = Device.class.getDeclaredField("driver");
    Constructor<Device> constructor = Device.class.getDeclaredConstructor(Driver.class);
    driver.setAccessible(true);
    constructor.setAccessible(true);
    return constructor.newInstance(
        Proxy.newProxyInstance(
            Driver.class.getClassLoader(),
            new Class<?>[] {Driver.class},
            new EagerDriver((Driver) driver.get(device))));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      Object result = method.invoke(real, arguments);
      if (method.getName().equals("build")) {
        real.binary((Handle) result);
      }
      return result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
