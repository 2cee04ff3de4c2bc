package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Drivers replace the JVM's signal handlers, and Java must not notice. */
class SignalTest {
  static final String TRAPS = "[ArithmeticException, NullPointerException, StackOverflowError]";

  @TempDir private Path folder;

  @Test
  void theJvmKeepsItsHandlers() throws Exception {
    keepsItsHandlers(child("each-step"));
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @CsvSource({
    "INSTALLED, 17",
    "INSTALLED, 25",
    "POCL_7, 17",
    "POCL_7, 25",
    "INTEL, 17",
    "INTEL, 25"
  })
  void theJvmKeepsItsHandlersOn(Matrix.Cpu driver, int jdk) throws Exception {
    keepsItsHandlers(driver.select(child("each-step")).javaHome(Matrix.jdk(jdk)));
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @EnumSource
  void trapsThatTheApplicationLostThroughJoclComeBack(Matrix.Cpu driver) throws Exception {
    assertThat(driver.select(child("jocl-first")).run().out()).containsExactly(TRAPS);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aBusyThreadNeverMeetsADriversHandler() throws Exception {
    hasNoWindow(child("busy-thread"));
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @EnumSource(names = {"POCL_7", "INTEL"})
  void aBusyThreadNeverMeetsAHandlerOf(Matrix.Cpu driver) throws Exception {
    hasNoWindow(driver.select(child("busy-thread")));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theFilterReachesNoThreadThatRunsTheApplicationsCode() throws Exception {
    assertThat(child("children").run().out()).containsExactly("true true");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void whereSeccompIsRefusedTheHandlersAreRestored() throws Exception {
    keepsItsHandlers(child("without-seccomp"));
  }

  private static void hasNoWindow(ChildJvm child) throws Exception {
    // Compiled code tests for zero and null itself, once it has trapped often.
    child.coldCaches().options("-XX:TieredStopAtLevel=1");
    for (int run = 0; run < ChildJvm.REPEATS; run++) {
      assertWithMessage("run %s", run)
          .that(child.run().out())
          .containsExactly("6", "[ArithmeticException, NullPointerException, same handlers]");
    }
  }

  private static void keepsItsHandlers(ChildJvm jvm) throws Exception {
    try (ChildProcess child = jvm.coldCaches().start()) {
      child.awaitLine("waiting");
      child.terminate();
      assertThat(child.awaitEnd(ChildProcess.TERMINATED).out())
          .containsExactly(
              "discovery " + TRAPS,
              "context " + TRAPS,
              "build " + TRAPS,
              "launch " + TRAPS,
              "new thread " + TRAPS,
              "new thread " + TRAPS,
              "same mask: true",
              "waiting",
              "hook")
          .inOrder();
    }
  }

  private ChildJvm child(String scenario) {
    return new ChildJvm(folder, SignalScenarios.class, scenario);
  }
}
