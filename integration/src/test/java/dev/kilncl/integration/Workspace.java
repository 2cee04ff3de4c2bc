package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;

/** The project {@code workspace}: an application with Lombok and tests, and a library. */
final class Workspace {
  /** Builds without a clean, runs the application, and returns what it printed. */
  interface Build {
    String run() throws IOException;
  }

  private Workspace() {}

  /** What the application prints: an OpenCL device's results, then those of plain Java. */
  static String output(int factor, int offset) {
    String results = "[%d, %d]".formatted(factor + offset + 7, 2 * factor + offset + 7);
    return "device " + results + ", Java " + results;
  }

  static void assertEditedHelpersRun(Project project, Build build) throws IOException {
    project.edit("app/src/main/java/demo/Offset.java", "x + 100", "x + 200");
    assertThat(build.run()).contains(output(3, 200));

    project.edit("lib/src/main/java/library/Factor.java", "x * 3", "x * 5");
    assertThat(build.run()).contains(output(5, 200));
  }
}
