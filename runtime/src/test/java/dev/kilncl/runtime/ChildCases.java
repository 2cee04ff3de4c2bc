package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;

/** Runs the cases of a class in one child JVM, and reports each as a test. */
final class ChildCases {
  /** Marks a static method without parameters, which fails by throwing. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface Case {}

  private ChildCases() {}

  static List<DynamicTest> run(Path folder, Class<?> owner, String... jvmOptions)
      throws IOException, InterruptedException {
    ChildProcess.Output output =
        new ChildJvm(folder, ChildCases.class, owner.getName())
            .options("-Dkiln.test.repeats=" + ChildJvm.REPEATS)
            .options(jvmOptions)
            .run();
    output.out().stream().filter(line -> !line.startsWith("passed ")).forEach(System.out::println);
    return cases(owner).stream()
        .map(
            each ->
                DynamicTest.dynamicTest(
                    each.getName(),
                    () ->
                        assertWithMessage("%s", output.err())
                            .that(output.out())
                            .contains("passed " + each.getName())))
        .toList();
  }

  public static void main(String[] arguments) throws ReflectiveOperationException {
    for (Method each : cases(Class.forName(arguments[0]))) {
      try {
        each.invoke(null);
        System.out.println("passed " + each.getName());
      } catch (InvocationTargetException e) {
        System.err.println(each.getName() + " failed:");
        e.getCause().printStackTrace();
      }
    }
    // A case that failed may have left a thread behind.
    System.exit(0);
  }

  private static List<Method> cases(Class<?> owner) {
    return Arrays.stream(owner.getDeclaredMethods())
        .filter(method -> method.isAnnotationPresent(Case.class))
        .sorted(Comparator.comparing(Method::getName))
        .toList();
  }
}
