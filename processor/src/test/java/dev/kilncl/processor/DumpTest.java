package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import org.junit.jupiter.api.Test;

/** The option {@code kiln.dump}. */
final class DumpTest {
  private static final String SOURCE =
      """
      class K {
        @Kernel static void k(@Index int i, int[] at, float[] x) {
          x[i] = x[at[i]];
        }
      }
      """;

  private static Compilation compile(String source, String... options) {
    return Snippets.javac()
        .withProcessors(new KilnProcessor())
        .withOptions((Object[]) options)
        .compile(Snippets.file(source));
  }

  private static List<String> messages(List<? extends Diagnostic<?>> diagnostics) {
    return diagnostics.stream().map(d -> d.getMessage(Locale.ROOT)).toList();
  }

  private static List<String> passes(Compilation compilation) {
    return messages(compilation.notes()).stream()
        .map(note -> note.replaceAll("(?s).*? after (\\S+), in the .*", "$1"))
        .toList();
  }

  @Test
  void printsEachVersionAtTheKernelsLine() {
    Compilation compilation = compile(SOURCE, "-Akiln.dump=prove");

    assertThat(compilation.warnings()).isEmpty();
    assertThat(compilation.notes()).hasSize(1);
    assertThat(compilation.notes().get(0).getLineNumber()).isEqualTo(2);
    assertThat(messages(compilation.notes()).get(0).lines().map(String::strip))
        .containsAtLeast(
            "[Kiln] The IR of k after prove, in the proved form:",
            "// fast version",
            "x#2[i#0] = x#2[checked at#1[i#0]]",
            "// checked version",
            "x#2[checked i#0] = x#2[checked at#1[checked i#0]]")
        .inOrder();
  }

  @Test
  void takesSeveralPassesInAnyOrder() {
    assertThat(passes(compile(SOURCE, "-Akiln.dump=flatten, resolve")))
        .containsExactly("resolve", "flatten")
        .inOrder();
  }

  @Test
  void allIsEveryPassAndChangesNoFile() {
    Compilation dumped = compile(SOURCE, "-Akiln.dump=all");
    Compilation plain = compile(SOURCE);

    assertThat(passes(dumped).stream().distinct())
        .containsExactlyElementsIn(Pipeline.passNames())
        .inOrder();
    assertThat(plain.notes()).isEmpty();
    assertThat(Snippets.resource(dumped, "K.cl")).isEqualTo(Snippets.resource(plain, "K.cl"));
  }

  @Test
  void printsTheKernelsBesideOneThatIsRefused() {
    String source =
        SOURCE.replace(
            "class K {",
            "class K { @Kernel static void r(@Index int i) { synchronized (K.class) {} }");

    Compilation compilation = compile(source, "-Akiln.dump=resolve");

    assertThat(compilation.errors()).isNotEmpty();
    assertThat(passes(compilation)).containsExactly("resolve");
  }

  @Test
  void anUnknownPassIsAnErrorThatListsThePasses() {
    assertThat(messages(compile(SOURCE, "-Akiln.dump=prove,flaten").errors()))
        .containsExactly(
            "[Kiln] -Akiln.dump names the unknown pass 'flaten'. Give 'all', or some of these with commas between them: "
                + String.join(", ", Pipeline.passNames())
                + ".");
  }

  @Test
  void soIsNoPassAtAll() {
    List<String> errors = messages(compile(SOURCE, "-Akiln.dump").errors());

    assertThat(errors).hasSize(1);
    assertThat(errors.get(0)).contains("lacks the name of a pass");
  }
}
