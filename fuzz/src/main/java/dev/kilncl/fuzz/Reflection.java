package dev.kilncl.fuzz;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls methods of classes that are compiled while the program runs. */
final class Reflection {
  private Reflection() {}

  static List<Method> methods(Class<?> owner, String name) {
    List<Method> methods =
        Stream.of(owner.getDeclaredMethods())
            .filter(m -> m.getName().equals(name) && !m.isBridge())
            .toList();
    methods.forEach(method -> method.setAccessible(true));
    return methods;
  }

  static Outcome attempt(Method method, @Nullable Object receiver, @Nullable Object... arguments) {
    try {
      return new Outcome(method.invoke(receiver, arguments), null);
    } catch (InvocationTargetException e) {
      return new Outcome(null, e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Calls the overload that takes these objects, which must return a value and not throw. */
  static Object call(Class<?> owner, String name, @Nullable Object receiver, Object... arguments) {
    for (Method method : methods(owner, name)) {
      Class<?>[] types = method.getParameterTypes();
      if (types.length == arguments.length
          && IntStream.range(0, types.length).allMatch(i -> types[i].isInstance(arguments[i]))) {
        Outcome outcome = attempt(method, receiver, arguments);
        if (outcome.result() == null) {
          throw new IllegalStateException(method + " failed", outcome.thrown());
        }
        return outcome.result();
      }
    }
    throw new IllegalStateException(owner.getName() + " has no fitting method " + name);
  }
}
