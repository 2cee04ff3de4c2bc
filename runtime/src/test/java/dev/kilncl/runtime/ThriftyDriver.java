package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Handles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The real driver, for tests that open many contexts. All are references to one, in which each
 * program is built once: both steps can take a good part of a second.
 */
final class ThriftyDriver implements InvocationHandler {
  static final Driver INSTANCE =
      (Driver)
          Proxy.newProxyInstance(
              Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, new ThriftyDriver());

  private final Driver real = TestDevices.driver();
  private final Handle context = real.createContext();
  private final Map<List<String>, Handle> programs = new HashMap<>();

  private ThriftyDriver() {}

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    try {
      return switch (method.getName()) {
        case "createContext" -> real.retain(context);
        case "build" -> build((Handle) arguments[0], (String) arguments[1], (String) arguments[2]);
        default -> method.invoke(real, arguments);
      };
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private synchronized Handle build(Handle owner, String source, String options) {
    if (Handles.address(owner) != Handles.address(context)) {
      return real.build(owner, source, options);
    }
    return Handles.retainProgram(
        programs.computeIfAbsent(
            List.of(source, options), unused -> real.build(context, source, options)));
  }
}
