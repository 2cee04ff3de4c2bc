package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** JDK 25, or JDK 17 if the tests run on 25. */
final class OtherJdk {
  private OtherJdk() {}

  /** This JDK if it is new enough, or else the other. */
  static Path atLeast(int release) {
    return Runtime.version().feature() >= release ? Command.THIS_JDK : home();
  }

  /** Without it, the calling test is skipped, or fails in CI. */
  static Path home() {
    String variable = "KILN_TEST_JDK_" + (Runtime.version().feature() == 25 ? 17 : 25);
    String home = System.getenv().getOrDefault(variable, "");
    String lacking = "This test needs " + variable + ", which scripts/test sets";
    assumeTrue(!home.isEmpty() || "true".equals(System.getenv("CI")), lacking);
    assertWithMessage(lacking).that(home).isNotEmpty();
    return Path.of(home);
  }
}
