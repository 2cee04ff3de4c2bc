package dev.kilncl.processor;

import com.sun.source.util.JavacTask;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.annotation.processing.ProcessingEnvironment;

/**
 * Finds javac's own environment, the only one that its tree API accepts. IntelliJ hands processors
 * a proxy, and other tools a class that delegates. Their fields have no common name, so they are
 * found by what they hold.
 */
final class JavacEnvironment {
  /** Ends the search among wrappers that refer to each other. */
  private static final int MAX_WRAPPERS = 8;

  private JavacEnvironment() {}

  /** Empty under another compiler. */
  static Optional<ProcessingEnvironment> behind(ProcessingEnvironment environment) {
    List<ProcessingEnvironment> found = new ArrayList<>(List.of(environment));
    for (int i = 0; i < found.size() && i <= MAX_WRAPPERS; i++) {
      ProcessingEnvironment candidate = found.get(i);
      try {
        JavacTask.instance(candidate);
        return Optional.of(candidate);
      } catch (IllegalArgumentException notJavacs) {
        found.addAll(heldBy(candidate));
      } catch (LinkageError noTreeApi) {
        break;
      }
    }
    return Optional.empty();
  }

  private static List<ProcessingEnvironment> heldBy(ProcessingEnvironment wrapper) {
    Object holder =
        Proxy.isProxyClass(wrapper.getClass()) ? Proxy.getInvocationHandler(wrapper) : wrapper;
    List<ProcessingEnvironment> held = new ArrayList<>();
    try {
      for (Class<?> type = holder.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (field.trySetAccessible()
              && field.get(holder) instanceof ProcessingEnvironment inner) {
            held.add(inner);
          }
        }
      }
      return held;
    } catch (IllegalAccessException | LinkageError unreadable) {
      return held;
    }
  }
}
