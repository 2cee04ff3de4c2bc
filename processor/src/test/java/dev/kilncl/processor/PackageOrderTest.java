package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A package uses only those before it, so there is no cycle. */
final class PackageOrderTest {
  private static final Path ROOT = Path.of("src/main/java/dev/kilncl/processor");
  private static final Pattern USE = Pattern.compile("dev\\.kilncl\\.processor\\.(\\w+)");
  static final List<String> ORDER =
      List.of(
          "diagnostics",
          "ir",
          "verify",
          "signature",
          "launcher",
          "source",
          "intrinsic",
          "structure",
          "jdk",
          "read",
          "heap",
          "resolve",
          "simplify",
          "term",
          "dependence",
          "prove",
          "flatten",
          "loop",
          "nest",
          "team",
          "tile",
          "schedule",
          "workaround",
          "group",
          "entry",
          "host",
          "parallel",
          "print",
          "lower",
          "output");

  @Test
  void everyPackageHasAPlace() throws IOException {
    assertThat(list(ROOT).stream().filter(Files::isDirectory))
        .containsExactlyElementsIn(ORDER.stream().map(ROOT::resolve).toList());
  }

  @Test
  void importsPointOneWay() throws IOException {
    for (int i = 0; i < ORDER.size(); i++) {
      for (Path file : list(ROOT.resolve(ORDER.get(i)))) {
        List<String> used =
            USE.matcher(Files.readString(file)).results().map(m -> m.group(1)).distinct().toList();

        assertWithMessage("%s", file).that(ORDER.subList(0, i + 1)).containsAtLeastElementsIn(used);
      }
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    }
  }
}
