package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;

import dev.kilncl.processor.diagnostics.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the compiler to what the documents say about it. */
final class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern SECTION = Pattern.compile("(?ms)^## (KILN\\d{3}).*?(?=^## |\\z)");
  private static final Pattern JAVA = Pattern.compile("(?ms)^```java\n(.*?)^```");

  record Section(String id, List<String> examples) {}

  static List<Section> sections() throws IOException {
    return SECTION
        .matcher(Files.readString(ROOT.resolve("docs/diagnostics.md")))
        .results()
        .map(section -> new Section(section.group(1), javaBlocks(section.group())))
        .toList();
  }

  private static List<String> javaBlocks(String markdown) {
    return JAVA.matcher(markdown).results().map(block -> block.group(1)).toList();
  }

  @Test
  void everyCodeHasOneSectionInOrder() throws IOException {
    assertThat(sections().stream().map(Section::id))
        .containsExactlyElementsIn(Stream.of(Code.values()).map(Code::id).sorted().toList())
        .inOrder();
  }

  /** One source cannot provoke the excluded codes. Tests on real folders do. */
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"INTERNAL", "COMPILER", "OUTPUT", "NO_RUNTIME", "LIBRARY", "UNPROCESSED"})
  void exampleGivesItsCodeAtItsLine(Code code) throws IOException {
    List<String> examples =
        sections().stream()
            .filter(section -> section.id().equals(code.id()))
            .flatMap(section -> section.examples().stream())
            .toList();

    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      String mark = "// " + code.id() + "\n";
      Snippets.assertMarkedErrors(example.replace("// error\n", mark));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"docs/language.md", "docs/groups.md"})
  void classesShownOnThePageCompile(String page) throws IOException {
    List<String> classes =
        javaBlocks(Files.readString(ROOT.resolve(page))).stream()
            .filter(block -> block.startsWith("class "))
            .toList();

    assertThat(classes).isNotEmpty();
    for (String example : classes) {
      assertThat(Snippets.compile(example)).succeededWithoutWarnings();
    }
  }
}
