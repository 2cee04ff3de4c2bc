package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the runtime does for {@code throw}, {@code assert}, prints and local arrays. */
class StatementTest {
  private static final String LINE = "-5 1.5 k;";

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aThrowKeepsItsClassAndMessage(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      List<String> seen = new ArrayList<>();
      for (int site : new int[] {1, 2, 3, 4}) {
        Throwable thrown = assertThrows(Throwable.class, () -> kernels.fail(site));
        assertThat(thrown.getStackTrace()[0].toString())
            .startsWith("dev.kilncl.runtime.Values.fail(Values.java:");
        seen.add(thrown + " " + Arrays.toString(thrown.getSuppressed()));
      }
      assertThat(seen)
          .containsExactly(
              "java.lang.IllegalStateException: no way [thrown in Values.fail at i = 2]",
              "java.lang.AssertionError: odd [thrown in Values.fail at i = 2]",
              "java.lang.ArithmeticException: integer overflow (in Values.fail at i = 2) []",
              "dev.kilncl.runtime.Values$Hidden: hidden [thrown in Values.fail at i = 2]")
          .inOrder();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aLaunchThatPrintsWaitsAndPrintsBeforeItsFault(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      ValuesLauncher kernels = new ValuesLauncher(context);
      DeviceInts fails = context.ints(1);
      assertThat(printed(() -> kernels.say(2, fails))).isEqualTo(LINE + LINE);
      fails.set(0, 1);
      assertThat(
              printed(() -> assertThrows(IllegalStateException.class, () -> kernels.say(1, fails))))
          .isEqualTo(LINE);
    }
  }

  @Test
  void printsThatDoNotFitAreReported() {
    Logger logger = Logger.getLogger("dev.kilncl");
    List<String> warnings = new ArrayList<>();
    logger.setFilter(entry -> !warnings.add(entry.getMessage()));
    try (DeviceContext context = DeviceContext.open(TestDevices.openCl())) {
      String text = printed(() -> new ValuesLauncher(context).say(40_000, new int[1]));
      assertThat(text.length()).isEqualTo(LINE.length() * (((1 << 18) - 2) / 7));
      assertThat(warnings.toString()).contains("Values.say printed did not fit");
    } finally {
      logger.setFilter(null);
    }
  }

  @Test
  void buildsFollowTheAssertionStatusAndGroupsTheLocalArrays() {
    Device device = TestDevices.openCl();
    try (DeviceContext context = DeviceContext.open(device)) {
      int[] probe = new ValuesLauncher(context).probe(1 << 16);
      assertThat(probe[0] == 1).isEqualTo(Values.NeverInitialised.class.desiredAssertionStatus());
      assertThat(probe[1] == 1).isEqualTo(String.class.desiredAssertionStatus());
      assertThat(probe[2]).isAtMost(device.isGpu() ? 256 : 8);
    }
  }

  private static String printed(Runnable action) {
    PrintStream original = System.out;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    System.setOut(new PrintStream(bytes, true, StandardCharsets.UTF_8));
    try {
      action.run();
    } finally {
      System.setOut(original);
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }
}
