package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Command.THIS_JDK;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The folder {@code released} holds the two projects of {@link LibraryBuild} as release 0.1.0
 * compiled them, with {@code kiln-ir 1} and descriptor version 1. They are never refreshed.
 */
final class ReleasedJarsTest {
  private static final Path RELEASED = Path.of("src/test/resources/released").toAbsolutePath();

  @TempDir private Path folder;

  private Project onTheLibrary() throws IOException {
    Project app = new Project(folder);
    app.use(RELEASED.resolve("library.jar"));
    return app;
  }

  @Test
  void aNewKernelCallsTheLibrary() throws IOException {
    Project app = onTheLibrary();
    app.write("demo/App.java", LibraryBuild.APP);

    app.compile().assertClean();

    assertThat(app.outputs().get("demo/App.cl")).contains("Shapes_SCALES[] = {1, 10}");
    assertThat(app.run(THIS_JDK, "demo.App")).isEqualTo(LibraryBuild.PRINTS);
  }

  @Test
  void theProgramRunsOnTodaysRuntime() throws IOException {
    Project app = onTheLibrary();
    app.use(RELEASED.resolve("app.jar"));

    assertThat(app.run(THIS_JDK, "demo.App")).isEqualTo(LibraryBuild.PRINTS);
  }
}
