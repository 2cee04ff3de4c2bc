package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertWithMessage;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.StandardLocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes every change to the generated files show in a diff. */
final class GoldenTest {
  private static final Path FOLDER = Path.of("src/test/resources/golden");
  private static final String SWITCH = "golden.update";

  @ParameterizedTest
  @ValueSource(strings = {"Blas", "Grids", "Flow", "Values"})
  void sourceAndDescriptor(String name) throws IOException {
    Compilation compilation = compile(name);

    compare(name + ".cl", Snippets.resource(compilation, name + ".cl"));
    compare(name + ".kiln", Snippets.resource(compilation, name + ".kiln"));
  }

  @Test
  void launcher() throws IOException {
    String name = "BlasLauncher.java";

    compare(name, Snippets.generated(compile("Blas"), StandardLocation.SOURCE_OUTPUT, name));
  }

  static String input(String name) throws IOException {
    return Files.readString(FOLDER.resolve(name + ".java"));
  }

  private static Compilation compile(String name) throws IOException {
    return Snippets.javac()
        .withProcessors(new KilnProcessor())
        .compile(JavaFileObjects.forSourceString("demo." + name, input(name)));
  }

  private static void compare(String name, String actual) throws IOException {
    compare(FOLDER.resolve(name), actual);
  }

  static void compare(Path golden, String actual) throws IOException {
    if (Boolean.getBoolean(SWITCH)) {
      Files.writeString(golden, actual);
    }
    assertWithMessage("%s (if the change is meant, run with -D%s=true)", golden, SWITCH)
        .that(actual)
        .isEqualTo(Files.readString(golden));
  }
}
