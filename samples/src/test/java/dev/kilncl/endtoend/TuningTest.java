package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The choice among schedules, as the profile of a child JVM shows it. */
class TuningTest {
  private static final int ROWS = 1 << 12;
  private static final int COLUMNS = 1 << 10;

  @TempDir private Path folder;

  @Kernel
  static void columnSums(@Index int column, int rows, int n, float[] a, float[] out) {
    for (int row = 0; row < rows; row++) {
      out[column] += a[row * n + column];
    }
  }

  @Kernel
  static void sometimes(@Index int i, int ahead, float[] a, float[] out) {
    if (a[i] > 0) {
      out[i] = (float) (0.1 * a[i + ahead]);
    }
  }

  /** Takes how often to launch, or a folder in which to wait for a winner. */
  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws IOException {
      float[] a = Values.randomFloats(ROWS * COLUMNS);
      float[] expected = new float[COLUMNS];
      IntStream.range(0, COLUMNS).forEach(column -> columnSums(column, ROWS, COLUMNS, a, expected));
      try (DeviceContext context = DeviceContext.open(Backend.OPENCL.device());
          DeviceFloats table = context.upload(a);
          DeviceFloats sums = context.floats(COLUMNS)) {
        var launcher = TuningTestLauncher.on(context);
        for (int launch = 0; goesOn(launch, arguments[0]); launch++) {
          sums.fill(0);
          launcher.columnSums(COLUMNS, ROWS, COLUMNS, table, sums);
          assertThat(sums.download()).isEqualTo(expected);
        }
        if (arguments[0].equals("1")) {
          launcher.sometimes(8, 3, new float[10], new float[8]);
        }
      }
    }

    private static boolean goesOn(int launch, String until) throws IOException {
      if (until.matches("\\d+")) {
        return launch < Integer.parseInt(until);
      } else if (!Files.isDirectory(Path.of(until))) {
        return true;
      }
      try (Stream<Path> files = Files.list(Path.of(until))) {
        for (Path file : files.filter(each -> !each.toString().endsWith(".tmp")).toList()) {
          if (Files.size(file) < 10_000
              && Files.readString(file, StandardCharsets.ISO_8859_1).contains("note")) {
            return false;
          }
        }
      }
      return true;
    }
  }

  private String profile(String until, String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-cp", System.getProperty("java.class.path"), "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-Dkiln.profile=" + folder, "-Dkiln.cache=" + folder.resolve("cache")));
    command.addAll(List.of(options));
    command.addAll(List.of(Program.class.getName(), until));
    Path log = folder.resolve("log");
    var builder = new ProcessBuilder(command);
    Process child = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(child.waitFor(5, TimeUnit.MINUTES)).isTrue();
      assertWithMessage("%s", Files.readString(log)).that(child.exitValue()).isEqualTo(0);
      return Files.readString(log);
    } finally {
      child.destroyForcibly();
    }
  }

  private static String schedules(String profile) {
    return profile
        .lines()
        .filter(line -> line.contains("columnSums ran in"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  @Tag(Backend.HEAVY)
  void schedulesAreTimedOnceAndGiveTheSameBits() throws Exception {
    assertThat(schedules(profile(folder.resolve("cache").toString())))
        .containsMatch("single indices \\(|rounds \\(\\d+\\), teams of .+ rounds \\(");
    assertThat(schedules(profile("40"))).doesNotContain("(");
  }

  @Test
  @Tag(Backend.HEAVY)
  void withoutTuningEveryLaunchTakesTheFirst() throws Exception {
    assertThat(schedules(profile("40", "-Dkiln.tuning=OFF")))
        .containsMatch("ran in (strips of \\d+|teams of \\d+ x \\d+ rounds)\\.");
  }

  @Test
  @Tag(Backend.HEAVY)
  void theProfileSaysWhatMakesALaunchSlow() throws Exception {
    String profile = profile("1");

    assertThat(profile)
        .containsMatch("columnSums +1 +0 +[\\d.]+ +[\\d.]+ +16\\.0 +[\\d.]+ +\\d+% ");
    assertThat(profile)
        .containsMatch(
            "sometimes ran a slower version, because the index of a at TuningTest.java:\\d+ might be outside the array, with ");
    assertThat(profile)
        .containsMatch("with (?=.*the extent of i = 8)(?=.*ahead = 3)(?=.*a.length = 10)");
    assertThat(profile)
        .contains("sometimes takes floats, but computes in doubles at TuningTest.java:");
  }
}
