package dev.kilncl.processor.print;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class SupportTest {
  private static final Pattern FUNCTION =
      Pattern.compile("^static (.*?)([\\w$]+)\\(((?s:.*?))(?=^//@ |\\z)", Pattern.MULTILINE);

  /** The other files hold the collective operations, which PoCL's CPU device never builds. */
  @Test
  void onlyPartsOfEntriesAskForIds() {
    String source =
        String.join(
            "\n", Stream.of("support.cl", "atomics.cl", "turns.cl").map(Resources::text).toList());
    List<String> asking = new ArrayList<>(List.of("get_\\w+", "kiln_item", "kiln_lanes"));
    for (Matcher function = FUNCTION.matcher(source); function.find(); ) {
      if (function.group(1).contains("kiln_in_entry")) {
        asking.add(function.group(2));
      }
    }
    assertThat(asking).contains("kiln_my_run");

    for (Matcher function = FUNCTION.matcher(source); function.find(); ) {
      if (!asking.contains(function.group(2))) {
        assertWithMessage(function.group(2))
            .that(function.group(3))
            .doesNotContainMatch("\\b(" + String.join("|", asking) + ")\\(");
      }
    }
  }
}
