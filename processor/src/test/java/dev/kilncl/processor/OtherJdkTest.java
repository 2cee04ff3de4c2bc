package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kiln depends on the order of javac's events and on its lints, and both change by release. */
final class OtherJdkTest {
  private Path jdk;
  private Project project;

  @BeforeEach
  void findTheNewestOtherJdk(@TempDir Path folder) throws IOException {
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
  void kernelErrorFailsTheCommandAtItsLine() throws IOException {
    project.write("demo/Fill.java", Sources.REFUSED_FILL);

    Command.Result result = project.compileWith(jdk);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.output()).containsMatch("Fill.java:" + Sources.FILL_LINE + ": .*KILN012");
    assertThat(project.outputs().keySet()).doesNotContain("demo/Fill.class");
  }

  @ParameterizedTest
  @EnumSource
  void deviceCodeComesFromALibrary(LibraryBuild.Form form, @TempDir Path folder)
      throws IOException {
    LibraryBuild build = new LibraryBuild(folder, form);
    build.compileLibrary(LibraryBuild.LIBRARY);

    assertThat(build.app().compileWith(jdk)).isEqualTo(new Command.Result(0, ""));
    assertThat(build.run(jdk)).isEqualTo(LibraryBuild.PRINTS);

    // Another javac must give unchanged code the same fingerprints.
    assertThat(build.library().compileWith(jdk)).isEqualTo(new Command.Result(0, ""));
    build.library().jar();
    assertThat(build.run(jdk)).isEqualTo(LibraryBuild.PRINTS);
  }
}
