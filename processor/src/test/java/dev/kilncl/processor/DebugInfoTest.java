package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Command.THIS_JDK;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a class file lacks comes from the source, however javac is run. */
final class DebugInfoTest {
  private static final String SOURCE =
      """
      import dev.kilncl.kernel.*;
      import java.util.function.IntUnaryOperator;

      class Names {
        static final boolean TRACE = false;

        @Kernel
        static void k(@Index int row, int width, byte[] pixels, int[] totals) {
          final int step = 2;
          if (TRACE) {
            int never = row / width;
          }
          int total = 0;
          boolean found = false;
          for (int column = 0; column < width; column += step) {
            byte pixel = pixels[totals[row] + column];
            found |= pixel < 0;
            total += pixel;
          }
          for (byte each : pixels) {
            total ^= each;
          }
          IntUnaryOperator scale = factor -> factor * width;
          totals[row] = found ? total / totals[row] : scale.applyAsInt(total);
        }
      }
      """;

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"-g:source,lines", "-g:none"})
  void namesTypesAndLinesAreThoseOfAFullBuild(String option) throws IOException {
    Map<String, String> full = build("full", SOURCE, "-g").generatedFiles();

    assertThat(build("lean", SOURCE, option).generatedFiles()).isEqualTo(full);
    for (String text :
        List.of("int total = 0", "bool found", "int column = 0;", "char pixel =", "char each =")) {
      assertThat(full.get("Names.cl")).contains(text);
    }
    assertThat(full.get("Names.cl")).containsMatch("int width = lambda.width;[^}]*factor, width");
    assertThat(full.get("Names.kiln")).contains("index Names k Names.java 16");
    assertThat(full.get("Names.kiln")).contains("divide Names k Names.java 24");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-g:none"})
  void errorIsAtItsExpression(String option) throws IOException {
    Project project = new Project(folder);
    String source = SOURCE.replace("total += pixel;", "total += pixel + (int) Math.random() + 1;");
    project.write("Names.java", source);

    Project.Outcome outcome = project.compile(option);

    assertThat(outcome.codes()).containsExactly("KILN019");
    var error = outcome.diagnostics().get(0);
    assertThat(source.substring((int) error.getStartPosition(), (int) error.getEndPosition()))
        .isEqualTo("Math.random()");
  }

  @ParameterizedTest
  @ValueSource(strings = {"App.java", "src/App.java"})
  void javacWithoutAnOutputFolder(String file) throws IOException {
    String source = LibraryBuild.app("Steps.next(i)").replace("package demo;", "");
    Files.createDirectories(folder.resolve("src"));
    Files.writeString(
        folder.resolve(file), source + "class Steps { static int next(int n) { return n + 7; } }");
    String runtime = Libraries.join(Libraries.RUNTIME);
    String processor = Libraries.join(Libraries.PROCESSOR);
    String javac = THIS_JDK.resolve("bin/javac").toString();
    String java = THIS_JDK.resolve("bin/java").toString();
    String path = String.join(File.pathSeparator, ".", "src", runtime);

    assertThat(
            Command.run(folder, List.of(javac, "-cp", runtime, "-processorpath", processor, file)))
        .isEqualTo(new Command.Result(0, ""));

    assertThat(Command.run(folder, List.of(java, "-Dkiln.device=jvm", "-cp", path, "App")).output())
        .startsWith("[7, 8, 9]");
  }

  private Project build(String name, String source, String option) throws IOException {
    Project project = new Project(folder.resolve(name));
    project.write("Names.java", source);
    project.compile(option).assertClean();
    return project;
  }
}
