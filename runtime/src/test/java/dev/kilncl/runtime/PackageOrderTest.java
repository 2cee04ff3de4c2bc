package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A package uses only those before it, and of the public API only its exceptions. */
@Tag("sources")
class PackageOrderTest {
  private static final Path ROOT = Path.of("src/main/java/dev/kilncl/runtime/internal");
  private static final Pattern USE =
      Pattern.compile("dev\\.kilncl\\.runtime\\.((?:[a-z]+\\.)*)([A-Z]\\w*)");

  private static final List<String> ORDER =
      List.of(
          "",
          "waiting",
          "process",
          "element",
          "profile",
          "driver",
          "cache",
          "memory",
          "classfile",
          "term",
          "descriptor",
          "statics",
          "fault",
          "backend",
          "program",
          "jvm",
          "opencl/queue",
          "opencl/buffer",
          "opencl/transfer",
          "opencl/fault",
          "opencl/context",
          "opencl/program",
          "opencl/plan",
          "opencl/launch",
          "opencl",
          "bridge");

  @Test
  void everyPackageHasAPlace() throws IOException {
    try (Stream<Path> paths = Files.walk(ROOT)) {
      assertThat(paths.filter(Files::isDirectory).toList())
          .containsExactlyElementsIn(ORDER.stream().map(ROOT::resolve).toList());
    }
  }

  @Test
  void importsPointOneWay() throws IOException {
    List<String> allowed = new ArrayList<>();
    for (String name : ORDER) {
      allowed.add(name.isEmpty() ? "internal." : "internal." + name.replace('/', '.') + ".");
      for (Path file : sources(ROOT.resolve(name))) {
        for (MatchResult use : USE.matcher(Files.readString(file)).results().toList()) {
          // The bridge is what opens the public handles to launchers.
          boolean isPublic = use.group(1).isEmpty();
          assertWithMessage("%s uses %s", file, use.group())
              .that(
                  isPublic
                      ? use.group(2).endsWith("Exception") || name.equals("bridge")
                      : allowed.contains(use.group(1)))
              .isTrue();
        }
      }
    }
  }

  @Test
  void onlyTheDriverAndTheInteropCallJocl() throws IOException {
    try (Stream<Path> paths = Files.walk(ROOT.getParent())) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file).contains("import org.jocl")) {
          assertThat(file.toString()).containsMatch("driver.\\w+\\.java|JoclInterop\\.java");
        }
      }
    }
  }

  private static List<Path> sources(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(Files::isRegularFile).toList();
    }
  }
}
