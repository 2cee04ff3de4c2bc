package dev.kilncl.libraries;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A kernel around one method of a library. Its scalars and arrays are the method's, or the parts of
 * its objects. It leaves the result, and the objects as they then are, in its last array.
 *
 * @param name the method as a person would name it
 * @param rest the source of the kernel from its second parameter on
 */
record Probe(String library, String name, String rest) {
  /** The most numbers that are kept of a result. */
  static final int RESULTS = 80;

  /** Its objects must be of the classes that {@link Parts} knows. */
  static Probe of(String library, Method method) {
    List<String> parameters = new ArrayList<>();
    List<String> arguments = new ArrayList<>();
    StringBuilder before = new StringBuilder();
    StringBuilder after = new StringBuilder();
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    List<Class<?>> types =
        new ArrayList<>(isStatic ? List.of() : List.of(method.getDeclaringClass()));
    types.addAll(List.of(method.getParameterTypes()));
    for (Class<?> type : types) {
      String name = "a" + arguments.size();
      arguments.add(name);
      Parts parts = Parts.of(type);
      if (parts == null) {
        parameters.add(type.getSimpleName() + " " + name);
      } else {
        List<String> names =
            IntStream.range(0, parts.getters().size()).mapToObj(n -> name + "x" + n).toList();
        names.forEach(part -> parameters.add(parts.element() + " " + part));
        before.append(
            "var %s = new %s(%s);\n".formatted(name, parts.className(), String.join(", ", names)));
        after.append(keep(name, type, 0));
      }
    }
    String receiver =
        isStatic ? method.getDeclaringClass().getCanonicalName() : arguments.remove(0);
    List<String> passed = new ArrayList<>();
    for (Class<?> type : method.getParameterTypes()) {
      passed.add("(" + type.getCanonicalName() + ") " + arguments.get(passed.size()));
    }
    String call = receiver + "." + method.getName() + "(" + String.join(", ", passed) + ");\n";
    Class<?> result = method.getReturnType();
    String body =
        before
            + (result == void.class ? call : "var result = " + call + keep("result", result, 0))
            + after;
    if (Stream.of(method.getExceptionTypes())
        .anyMatch(type -> !RuntimeException.class.isAssignableFrom(type))) {
      body = "try {\n" + body + "} catch (Exception e) {\nthrow new IllegalStateException(e);\n}\n";
    }
    List<String> shown = types.stream().skip(isStatic ? 0 : 1).map(Class::getSimpleName).toList();
    return of(
        library,
        method.getDeclaringClass().getSimpleName()
            + "."
            + method.getName()
            + "("
            + String.join(", ", shown)
            + ")",
        parameters,
        body);
  }

  static Probe of(String library, String name, List<String> parameters, String body) {
    StringBuilder rest = new StringBuilder();
    parameters.forEach(parameter -> rest.append(parameter).append(", "));
    return new Probe(
        library, name, rest + "long[] whole, double[] real) {\nint n = 0;\n" + body + "}\n");
  }

  /** The statements that store a value. */
  static String keep(String value, Class<?> type, int level) {
    Parts parts = Parts.of(type);
    if (parts != null) {
      StringBuilder text = new StringBuilder();
      parts
          .getters()
          .forEach(getter -> text.append(keep(value + "." + getter + "()", double.class, level)));
      return text.toString();
    } else if (type.isArray()) {
      String element = "e" + level;
      return "if (%s != null) {\n%sfor (var %s : %1$s) {\n%s}\n}\n"
          .formatted(
              value,
              keep(value + ".length", int.class, level),
              element,
              keep(element, type.getComponentType(), level + 1));
    }
    String array = type == float.class || type == double.class ? "real" : "whole";
    return "%s[n++ %% %d] = %s;\n"
        .formatted(array, RESULTS, type == boolean.class ? value + " ? 1 : 0" : value);
  }

  String source(String className) {
    return "import dev.kilncl.kernel.*;\n\npublic class %s {\n@Kernel\n@SuppressWarnings({\"kiln:race\", \"kiln:atomic\"})\npublic static void run(@Index int i, %s}\n"
        .formatted(className, rest);
  }
}
