package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** The further drivers and JDKs that {@code scripts/test} installs, for tests with {@link #TAG}. */
final class Matrix {
  static final String TAG = "drivers";

  /** A driver for the CPU. */
  enum Cpu {
    /** The machine's own, which in CI is PoCL 3.1. */
    INSTALLED,
    POCL_7,
    INTEL;

    Path prefix() {
      return folder("KILN_TEST_" + name());
    }

    ChildJvm select(ChildJvm child) {
      if (this == INSTALLED) {
        return child;
      }
      return child
          .environment("KILN_DEVICE", "opencl")
          .environment("OCL_ICD_FILENAMES", "")
          .environment("OCL_ICD_VENDORS", prefix().resolve("etc/OpenCL/vendors").toString())
          .environment("LD_LIBRARY_PATH", prefix().resolve("lib").toString());
    }
  }

  private Matrix() {}

  static Path jdk(int release) {
    return folder("KILN_TEST_JDK_" + release);
  }

  /** Leaves the test out if the machine lacks something. In CI, fails it. */
  static void require(boolean present, String what) {
    if ("true".equals(System.getenv("CI"))) {
      assertWithMessage("CI needs %s", what).that(present).isTrue();
    }
    assumeTrue(present, "This test needs " + what);
  }

  private static Path folder(String variable) {
    String value = System.getenv().getOrDefault(variable, "");
    require(!value.isEmpty(), variable + ", which scripts/test sets");
    return Path.of(value);
  }
}
