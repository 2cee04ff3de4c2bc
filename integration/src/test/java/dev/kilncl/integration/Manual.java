package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes snippets from a page, each the first of its kind after a heading. */
enum Manual {
  README("README.md"),
  GETTING_STARTED("docs/getting-started.md");

  private final String page;

  Manual(String page) {
    this.page = page;
  }

  /** The start of the line that the README says its example prints. */
  static String promisedOutput() throws IOException {
    return README.find("Using it in your project", "prints\\s+`([^`]+)`");
  }

  String block(String heading, String language) throws IOException {
    return find(heading, "```" + language + "\n(.*?)```");
  }

  /** The arguments of a command, in a block or in the text. */
  List<String> arguments(String heading, String program) throws IOException {
    return List.of(find(heading, "[`\n]" + program + " ([^`\n]+)").split(" "));
  }

  private String find(String heading, String pattern) throws IOException {
    Matcher match =
        Pattern.compile("# " + Pattern.quote(heading) + "\n.*?" + pattern, Pattern.DOTALL)
            .matcher(Files.readString(Machine.CHECKOUT.resolve(page)));
    assertWithMessage("%s under \"%s\" in %s", pattern, heading, page).that(match.find()).isTrue();
    return match.group(1);
  }
}
