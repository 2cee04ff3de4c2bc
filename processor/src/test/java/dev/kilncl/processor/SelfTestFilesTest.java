package dev.kilncl.processor;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.StandardLocation;
import org.junit.jupiter.api.Test;

/**
 * The runtime's jar holds compiled kernels for its self-test, but is built before the processor.
 */
final class SelfTestFilesTest {
  private static final Path MAIN = Path.of("../runtime/src/main");
  private static final String NAME = "dev/kilncl/runtime/SelfTestKernels";

  @Test
  void theyAreWhatTheProcessorWrites() throws IOException {
    Compilation compilation =
        Snippets.javac()
            .withProcessors(new KilnProcessor())
            .compile(
                JavaFileObjects.forSourceString(
                    NAME.replace('/', '.'),
                    Files.readString(MAIN.resolve("java/" + NAME + ".java"))));

    for (String name : List.of(NAME + ".cl", NAME + ".kiln")) {
      GoldenTest.compare(
          MAIN.resolve("resources/" + name),
          compilation
              .generatedFile(StandardLocation.CLASS_OUTPUT, name)
              .orElseThrow()
              .getCharContent(false)
              .toString());
    }
  }
}
