package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kilncl.runtime.Device;
import java.nio.file.Path;

/** What the tests need of the machine. A test that lacks something is skipped, or fails in CI. */
final class Machine {
  static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

  private Machine() {}

  static Path jdk(int release) {
    return release == Runtime.version().feature() ? THIS_JDK : folder("KILN_TEST_JDK_" + release);
  }

  static Path gradle() {
    return folder("KILN_TEST_GRADLE").resolve("bin/gradle");
  }

  static void requireOpenCl() {
    require(!Device.all().isEmpty(), "an OpenCL device");
  }

  /** A setting that this module's pom.xml passes on. */
  static String property(String name) {
    String value = System.getProperty(name);
    assertWithMessage("the property %s, which Maven sets", name).that(value).isNotNull();
    return value;
  }

  private static Path folder(String variable) {
    String value = System.getenv().getOrDefault(variable, "");
    require(!value.isEmpty(), variable + ", which scripts/test sets");
    return Path.of(value);
  }

  private static void require(boolean present, String what) {
    if ("true".equals(System.getenv("CI"))) {
      assertWithMessage("CI needs %s", what).that(present).isTrue();
    }
    assumeTrue(present, "This test needs " + what);
  }
}
