package dev.kilncl.integration.docs;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.Grid;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the manual's Java together, runs its statements, and launches each of its kernels. */
final class ExamplesTest {
  /** Tested where they belong: in real builds, by the processor's ManualTest, and on Spark. */
  private static final Set<String> ELSEWHERE =
      Set.of("README.md", "getting-started.md", "diagnostics.md", "spark.md");

  private static final String IMPORTS =
      "import dev.kilncl.algorithms.*; import dev.kilncl.kernel.*; import dev.kilncl.runtime.*;"
          + " import java.util.Arrays; import java.util.stream.IntStream;\n";
  private static final int SIDE = 16;
  private static final int LENGTH = 4 * SIDE * SIDE;

  private static final List<String> STATEMENTS = new ArrayList<>();

  @TempDir private static Path folder;
  private static URLClassLoader loader;

  @BeforeAll
  static void compile() throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-d",
                folder.toString(),
                "-Werror",
                "-processor",
                "dev.kilncl.processor.KilnProcessor"));
    for (Page page : Page.all()) {
      List<String> blocks = ELSEWHERE.contains(page.name()) ? List.of() : page.javaBlocks();
      for (int i = 0; i < blocks.size(); i++) {
        String name = page.name().replaceAll("\\W", "_") + "_" + (i + 1);
        arguments.add(
            Files.writeString(
                    folder.resolve(name + ".java"), IMPORTS + complete(name, blocks.get(i)))
                .toString());
      }
    }
    var messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertWithMessage("%s", messages.toString(Charset.defaultCharset())).that(status).isEqualTo(0);
    loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Given.class.getClassLoader());
  }

  @AfterAll
  static void close() throws IOException {
    loader.close();
  }

  private static String complete(String name, String block) {
    if (block.startsWith("class ")) {
      return block;
    } else if (block.startsWith("@Kernel") || block.startsWith("record ")) {
      return "class " + name + " {\n" + block + "}";
    }
    STATEMENTS.add(name);
    return """
        public class %1$s extends %2$s {
          public %1$s(Device device) { super(device); }
          @Override protected void statements() throws Exception {
        %3$s}}"""
        .formatted(name, Given.class.getName(), block);
  }

  @TestFactory
  Stream<DynamicTest> statementsRunWithoutAFault() {
    assertThat(STATEMENTS).isNotEmpty();
    return STATEMENTS.stream()
        .map(
            name ->
                DynamicTest.dynamicTest(
                    name,
                    () ->
                        ((Given)
                                loader
                                    .loadClass(name)
                                    .getConstructor(Device.class)
                                    .newInstance(openCl()))
                            .run()));
  }

  @TestFactory
  List<DynamicTest> kernelsAgreeWithTheJvm() throws IOException, ClassNotFoundException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith("Launcher.class")).toList()) {
        Class<?> launcher = loader.loadClass(file.getFileName().toString().replace(".class", ""));
        for (Method method : launcher.getDeclaredMethods()) {
          if (!Modifier.isStatic(method.getModifiers())
              && Stream.of(method.getParameterTypes())
                  .noneMatch(AutoCloseable.class::isAssignableFrom)) {
            tests.add(
                DynamicTest.dynamicTest(
                    method.toString(),
                    () ->
                        assertThat(outcome(method, openCl()))
                            .isEqualTo(outcome(method, Device.jvm()))));
          }
        }
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  private static Device openCl() {
    return Device.best().isOpenCl() ? Device.best() : Device.all().get(0);
  }

  /** Launches on small whole numbers, whose sums are exact in any order. */
  private static String outcome(Method method, Device device) throws ReflectiveOperationException {
    Method on = method.getDeclaringClass().getDeclaredMethod("on", DeviceContext.class);
    on.setAccessible(true);
    method.setAccessible(true);
    Object[] arguments = Stream.of(method.getParameterTypes()).map(ExamplesTest::sample).toArray();
    try (DeviceContext context = DeviceContext.open(device)) {
      return method.invoke(on.invoke(null, context), arguments)
          + Arrays.deepToString(
              Stream.of(arguments).filter(each -> !(each instanceof Record)).toArray());
    }
  }

  private static Object sample(Class<?> type) {
    if (type.isRecord()) {
      try {
        Constructor<?> canonical = type.getDeclaredConstructors()[0];
        canonical.setAccessible(true);
        return canonical.newInstance(
            Stream.of(canonical.getParameterTypes()).map(ExamplesTest::sample).toArray());
      } catch (ReflectiveOperationException e) {
        throw new AssertionError(e);
      }
    } else if (type.isArray() && type.getComponentType().isArray()) {
      Object[] rows = (Object[]) Array.newInstance(type.getComponentType(), SIDE);
      Arrays.setAll(rows, row -> sample(type.getComponentType()));
      return rows;
    } else if (!type.isArray()) {
      return type == Grid.class ? Grid.items(SIDE, SIDE) : (Object) (byte) SIDE;
    }
    Object array = Array.newInstance(type.getComponentType(), LENGTH);
    for (int i = 0; i < LENGTH; i++) {
      Array.setByte(array, i, (byte) (i % 7));
    }
    return array;
  }
}
