package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Command.THIS_JDK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated files are the same bytes on every machine. */
final class ReproducibilityTest {
  /** Has what a locale could spoil: a dotted I, digits, fractions and text outside ASCII. */
  private static final String SOURCE =
      """
      package demo;

      import dev.kilncl.kernel.DeviceCode;
      import dev.kilncl.kernel.Index;
      import dev.kilncl.kernel.Kernel;
      import dev.kilncl.kernel.Reduction;

      @DeviceCode
      final class Items {
        @Kernel(reduce = Reduction.MIN)
        static int füllen(@Index int i, float größe, int[] ids, double[][] in) {
          assert größe > 0 : "Größe fehlt";
          System.out.printf("für %,d: %.2f%n", i, größe);
          System.out.println("halb " + 0.5 + " und " + i);
          in[i][0] = Math.sin(1234.5 * größe) + (Float.isInfinite(größe) ? 1e-7f : 1);
          return Integer.bitCount(ids[i]) / ids[0];
        }
      }
      """;

  record Machine(String charset, String lineEnd, List<String> options) {}

  static Stream<Machine> machines() {
    return Stream.of(
        new Machine("UTF-8", "\n", List.of("-encoding", "UTF-8", "-J-Duser.language=tr")),
        new Machine(
            "UTF-16",
            "\n",
            List.of("-encoding", "UTF-16", "-J-Duser.language=ar", "-J-Duser.country=EG")),
        new Machine(
            "ISO-8859-1", "\n", List.of("-J-Dfile.encoding=ISO-8859-1", "-J-Duser.language=de")),
        new Machine("UTF-8", "\r\n", List.of("-encoding", "UTF-8", "-J-Dline.separator=\r\n")));
  }

  @ParameterizedTest
  @MethodSource("machines")
  void sameBytes(Machine machine, @TempDir Path folder) throws IOException {
    Project reference = project(folder.resolve("reference"), "UTF-8", "\n");
    reference.compile().assertClean();
    Project project = project(folder.resolve("other"), machine.charset(), machine.lineEnd());

    assertThat(project.compileWith(THIS_JDK, machine.options()))
        .isEqualTo(new Command.Result(0, ""));

    assertThat(project.generatedFiles().keySet())
        .containsAtLeast(
            "demo/Items.cl",
            "demo/Items.kiln",
            "demo/ItemsLauncher.java",
            "demo/Items_KilnStamp.java");
    Map<String, String> expected = reference.generatedFiles();
    // javac writes generated sources in the charset in which it will read them.
    Charset charset = Charset.forName(machine.charset());
    expected.replaceAll(
        (name, text) ->
            name.endsWith(".java") ? new String(text.getBytes(charset), ISO_8859_1) : text);
    assertThat(project.generatedFiles()).containsExactlyEntriesIn(expected);
  }

  private static Project project(Path folder, String charset, String lineEnd) throws IOException {
    Project project = new Project(folder);
    Charset encoding = Charset.forName(charset);
    project.write("demo/Items.java", SOURCE.replace("\n", lineEnd), encoding);
    project.write("demo/Values.java", GoldenTest.input("Values").replace("\n", lineEnd), encoding);
    return project;
  }
}
