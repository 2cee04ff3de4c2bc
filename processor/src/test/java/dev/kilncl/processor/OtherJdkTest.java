package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kiln depends on the order of javac's events and on its lints, and both change by release. */
final class OtherJdkTest {
  private Path jdk;
  private Project project;

  @BeforeEach
  void findTheOtherJdk(@TempDir Path folder) throws IOException {
    jdk = OtherJdk.home();
    project = new Project(folder);
  }

  @Test
  void compilesWithoutWarningsToTheSameKernels(@TempDir Path folder) throws IOException {
    Project reference = new Project(folder);
    for (Project each : List.of(project, reference)) {
      each.write("demo/App.java", Sources.SELF_LAUNCHING);
      each.write("demo/Grids.java", GoldenTest.input("Grids"));
      each.write("demo/Flow.java", GoldenTest.input("Flow"));
      each.write("demo/Values.java", GoldenTest.input("Values"));
    }
    reference.compile().assertClean();

    assertThat(project.compileWith(jdk)).isEqualTo(new Command.Result(0, ""));

    assertThat(project.generatedFiles()).hasSize(12);
    assertThat(project.generatedFiles()).isEqualTo(reference.generatedFiles());
    assertThat(project.run(jdk, "demo.App")).isEqualTo(Sources.SELF_LAUNCHING_PRINTS);
  }

  @Test
  void deviceCodeKeepsItsFingerprints(@TempDir Path folder) throws IOException {
    LibraryBuild build = new LibraryBuild(folder, LibraryBuild.Form.MODULE);
    build.compileLibrary(LibraryBuild.LIBRARY);

    assertThat(build.app().compileWith(jdk)).isEqualTo(new Command.Result(0, ""));

    assertThat(build.library().compileWith(jdk)).isEqualTo(new Command.Result(0, ""));
    build.library().jar();
    assertThat(build.run(jdk)).isEqualTo(LibraryBuild.PRINTS);
  }
}
