package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertWithMessage;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls methods by name, so that one harness serves every kernel and element type. */
final class Reflection {
  private Reflection() {}

  /** Calls the one method of {@code type} that has this name and takes these arguments. */
  static @Nullable Object call(
      Class<?> type, @Nullable Object receiver, String name, Object... arguments) {
    List<Method> matches =
        Stream.concat(Arrays.stream(type.getDeclaredMethods()), Arrays.stream(type.getMethods()))
            .distinct()
            .filter(m -> m.getName().equals(name) && !m.isBridge() && takes(m, arguments))
            .toList();
    assertWithMessage("methods %s.%s", type.getName(), name).that(matches).hasSize(1);
    return invoke(matches.get(0), receiver, arguments);
  }

  /** Lets the method's own exception through, as a direct call would. */
  static @Nullable Object invoke(Method method, @Nullable Object receiver, Object[] arguments) {
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      } else if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw new AssertionError(method + " failed", e.getCause());
    } catch (IllegalAccessException e) {
      throw new AssertionError(method + " is not accessible", e);
    }
  }

  private static boolean takes(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    return types.length == arguments.length
        && IntStream.range(0, types.length)
            .allMatch(i -> types[i].isPrimitive() || types[i].isInstance(arguments[i]));
  }
}
