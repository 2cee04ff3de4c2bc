package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoggingTest {
  @TempDir private Path folder;

  @Test
  void theChoiceAndTheBuildsAreLoggedForDebugging() throws Exception {
    Path settings =
        Files.writeString(
            folder.resolve("logging.properties"),
            """
            handlers = java.util.logging.ConsoleHandler
            java.util.logging.ConsoleHandler.level = FINE
            dev.kilncl.level = FINE
            """);

    String log =
        new ChildJvm(folder, Program.class)
            .options("-Djava.util.logging.config.file=" + settings)
            .run()
            .err();

    assertThat(log).contains("Kiln chooses " + TestDevices.openCl());
    assertThat(log).containsMatch("Fixture.series is ready on .* ms: built from source");
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      Children.compute();
    }
  }
}
