package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import com.google.testing.compile.Compilation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the architecture page to what the compiler does. */
final class ArchitectureTest {
  private static List<MatchResult> find(String pattern) throws IOException {
    String page = Files.readString(Path.of("../docs/architecture.md"));
    return Pattern.compile(pattern).matcher(page).results().toList();
  }

  private static Compilation compile(Object... options) throws IOException {
    return Snippets.javac()
        .withProcessors(new KilnProcessor())
        .withOptions(options)
        .compile(Snippets.file(find("(?s)```java\n(.*?)```").get(0).group(1)));
  }

  /** Drops indentation, the numbers of variables, the package and the comments that name lines. */
  private static String plain(String text) {
    return text.lines()
        .map(line -> line.strip().replaceAll("#\\d+|demo\\.", ""))
        .filter(line -> !line.contains("Rows.java"))
        .collect(joining("\n"));
  }

  private static void assertShows(String text, String listing) {
    assertThat(plain(text))
        .containsMatch(
            Stream.of(plain(listing).split("\n?\\.\\.\\.\n?"))
                .map(Pattern::quote)
                .collect(joining(".*?", "(?s)", "")));
  }

  @Test
  void eachListingIsAPartOfItsDump() throws IOException {
    List<MatchResult> listings = find("(?s)```ir (\\S+)\n(.*?)```");

    assertThat(listings).isNotEmpty();
    for (MatchResult listing : listings) {
      Compilation dumped = compile("-Akiln.dump=" + listing.group(1));
      assertShows(dumped.notes().get(0).getMessage(Locale.ROOT), listing.group(2));
    }
  }

  @Test
  void theCIsAPartOfTheFile() throws IOException {
    assertShows(
        Snippets.resource(compile(), "Rows.cl"), find("(?s)```c\n(.*?)```").get(0).group(1));
  }

  @Test
  void thePackagesAreListedInTheirOrder() throws IOException {
    String table = find("(?s)### Packages\n(.*?)###").get(0).group(1);

    assertThat(Pattern.compile("(?m)^\\| `(\\w+)`").matcher(table).results().map(m -> m.group(1)))
        .containsExactlyElementsIn(PackageOrderTest.ORDER)
        .inOrder();
  }
}
