package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Command.THIS_JDK;
import static dev.kilncl.processor.LibraryBuild.FINGERPRINTS;
import static dev.kilncl.processor.LibraryBuild.LIBRARY;
import static dev.kilncl.processor.LibraryBuild.PRINTS;
import static dev.kilncl.processor.LibraryBuild.STORED;

import dev.kilncl.processor.LibraryBuild.Form;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Kernels that call the code of other classes, jars and modules. */
final class DeviceCodeTest {
  private Path folder;

  @BeforeEach
  void takeFolder(@TempDir Path temporary) {
    folder = temporary;
  }

  @ParameterizedTest
  @EnumSource
  void storedCodeGivesTheSameKernelAsItsSource(Form form) throws IOException {
    Project together = new Project(folder.resolve("together"));
    together.write("lib/Shapes.java", LIBRARY);
    together.write("demo/App.java", LibraryBuild.APP);
    together.compile().assertClean();

    Map<String, String> apart = built(form).app().outputs();

    assertThat(apart.get("demo/App.cl")).contains("{1, 10}");
    assertThat(together.outputs())
        .containsAtLeast(
            "demo/App.cl", apart.get("demo/App.cl"), "demo/App.kiln", apart.get("demo/App.kiln"));
    assertThat(together.run(THIS_JDK, "demo.App")).isEqualTo(PRINTS);
  }

  @ParameterizedTest
  @EnumSource
  void changedBodyRefusesToRunUntilTheKernelIsRecompiled(Form form) throws IOException {
    LibraryBuild build = built(form);
    assertThat(build.run(THIS_JDK)).isEqualTo(PRINTS);

    build.compileLibrary(LIBRARY.replace("n * SCALES", "n + SCALES"));
    assertThat(build.run(THIS_JDK)).matches(".*scaled.* has changed .*Recompile demo\\.App\\.");

    build.app().compile().assertClean();
    assertThat(build.run(THIS_JDK)).isEqualTo("[13, 7, 19]");
  }

  @Test
  void changedTableRefusesToRun() throws IOException {
    LibraryBuild build = built(Form.JAR);

    build.compileLibrary(LIBRARY.replace("{1, 10}", "{1, 11}"));

    assertThat(build.run(THIS_JDK)).matches(".*SCALES.* has changed .*Recompile demo\\.App\\.");
  }

  @ParameterizedTest
  @EnumSource
  void movedLinesCommentsAndUnusedCodeChangeNothing(Form form) throws IOException {
    LibraryBuild build = built(form);
    String before = build.library().outputs().get(STORED);

    build.compileLibrary(
        LIBRARY
            .replace("return ", "// A comment.\n\nreturn\n")
            .replace("only for the host", "still only for the host")
            .replace("private Shapes() {}", "private Shapes() {} static void added() {}"));

    assertThat(build.library().outputs().get(STORED)).isNotEqualTo(before);
    assertThat(build.run(THIS_JDK)).isEqualTo(PRINTS);
  }

  @Test
  void problemInAStoredHelperIsReportedAtTheCall() throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(LIBRARY.replace("n * SCALES", "(int) Math.random() * SCALES"));

    assertThat(errorAtTheCall(build, "KILN019"))
        .contains("Math.random has no device version, at Shapes.java:" + LibraryBuild.HELPER_LINE);
  }

  @Test
  void libraryWithoutTheAnnotationIsRefused() throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(LIBRARY.replace("@DeviceCode", ""));

    assertThat(errorAtTheCall(build, "KILN018")).contains("without @DeviceCode");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (?s).*                   | ''                  | it is damaged
          kiln-ir 1                | other 1             | it is damaged
          (?s)(?<=MULTIPLY).*      | ''                  | it is damaged
          MULTIPLY                 | SUBTRACT            | it is damaged
          Return                   | Unknown             | it is damaged
          (?m)^function .*\\n      | ''                  | it is damaged
          (?m)^fingerprint .*\\n   | ''                  | it is damaged
          kiln-ir 1                | kiln-ir 2           | a later release
          """)
  void unreadableStoredCodeIsOneClearError(String pattern, String replacement, String reason)
      throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.FOLDER);
    build.compileLibrary(LIBRARY);
    Path stored = build.library().classes().resolve(STORED);
    Files.writeString(stored, Files.readString(stored).replaceFirst(pattern, replacement));

    assertThat(errorAtTheCall(build, "KILN030")).contains("lib.Shapes: " + reason);
  }

  @Test
  void missingFingerprintsStopTheRun() throws IOException {
    LibraryBuild build = built(Form.FOLDER);

    Files.delete(build.library().classes().resolve(FINGERPRINTS));

    assertThat(build.run(THIS_JDK)).startsWith(FINGERPRINTS + " is missing");
  }

  @Test
  void missingStoredCodeStopsTheBuild() throws IOException {
    LibraryBuild build = built(Form.FOLDER);

    Files.delete(build.library().classes().resolve(STORED));

    assertThat(errorAtTheCall(build, "KILN030"))
        .contains("No device code is stored for lib.Shapes");
  }

  @Test
  void stampChangesWithTheSourceAndOnlyWithIt() throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.FOLDER);
    String first = stamp(build, LIBRARY);

    assertThat(first).containsMatch("String SOURCE_HASH = \"[0-9a-f]{32}\"");
    assertThat(stamp(build, LIBRARY.replace("n * SCALES", "n + SCALES"))).isNotEqualTo(first);
    assertThat(stamp(build, LIBRARY)).isEqualTo(first);
  }

  private static String stamp(LibraryBuild build, String source) throws IOException {
    build.compileLibrary(source);
    return Files.readString(build.library().generated().resolve("lib/Shapes_KilnStamp.java"));
  }

  private LibraryBuild built(Form form) throws IOException {
    LibraryBuild build = new LibraryBuild(folder, form);
    build.compileLibrary(LIBRARY);
    build.app().compile().assertClean();
    return build;
  }

  /** Compiles the application, and returns the message of its only error. */
  private static String errorAtTheCall(LibraryBuild build, String code) throws IOException {
    Project.Outcome outcome = build.app().compile();

    assertThat(outcome.succeeded()).isFalse();
    assertThat(outcome.codes()).containsExactly(code);
    var error = outcome.diagnostics().get(0);
    assertThat(error.getSource().getName()).endsWith("App.java");
    assertThat(error.getLineNumber()).isEqualTo(LibraryBuild.CALL_LINE);
    return error.getMessage(Locale.ROOT);
  }
}
