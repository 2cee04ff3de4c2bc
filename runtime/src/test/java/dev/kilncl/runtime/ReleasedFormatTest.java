package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The folder {@code released} holds a program, and what the compiler of descriptor version 1 made
 * of it. Its files are never refreshed.
 */
class ReleasedFormatTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"opencl", "jvm"})
  void itsLauncherAndKernelsStillRun(String device) throws Exception {
    for (String name : List.of(".java", "Launcher.java", ".cl", ".kiln")) {
      try (InputStream in = getClass().getResourceAsStream("/released/Released" + name)) {
        Files.copy(in, folder.resolve("Released" + name));
      }
    }
    String classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
    String source = folder.resolve("Released.java").toString();
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-proc:none", "-cp", classPath, source))
        .isEqualTo(0);

    assertThat(new ChildJvm(folder, Starter.class, device).classPath(classPath).run().out())
        .containsExactly(
            "[9, 3, 2, 9] 23",
            "[Point[x=0, y=0], Point[x=1, y=-1], null]",
            "Index 4 out of bounds for length 4 (in Released.shift at i = 1)")
        .inOrder();
  }

  static final class Starter {
    public static void main(String[] arguments) throws ReflectiveOperationException {
      if (arguments[0].equals("jvm")) {
        System.setProperty("kiln.device", "jvm");
      } else {
        Children.openCl();
      }
      Class.forName("Released").getMethod("main", String[].class).invoke(null, (Object) arguments);
    }
  }
}
