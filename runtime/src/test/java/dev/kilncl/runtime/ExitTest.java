package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.ChildProcess.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The process ends cleanly, whatever the driver is doing. */
class ExitTest {
  /** A way to end with work in flight. */
  enum Ending {
    RETURN(0),
    EXIT(3),
    CLOSE_IN_HOOK(0),
    OPEN_IN_HOOK(4),
    BUSY_DAEMONS(5),
    SHARED(0),
    CLOSED(0);

    final int status;

    Ending(int status) {
      this.status = status;
    }
  }

  /** A stretch of a first launch, with about its length on PoCL. Any moment must be safe. */
  enum Phase {
    DISCOVERY(600),
    BUILD(1500),
    LAZY_COMPILE(200);

    final int millis;

    Phase(int millis) {
      this.millis = millis;
    }
  }

  private static final int SIGNALS = Math.max(ChildJvm.REPEATS, Phase.values().length);

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource
  void endsCleanly(Ending ending) throws Exception {
    for (int run = 0; run < ChildJvm.REPEATS; run++) {
      endsCleanly(ending, child(ending.name()));
    }
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @CsvSource({"POCL_7, OPEN_IN_HOOK", "POCL_7, EXIT", "INTEL, OPEN_IN_HOOK", "INTEL, BUSY_DAEMONS"})
  void endsCleanlyOn(Matrix.Cpu driver, Ending ending) throws Exception {
    endsCleanly(ending, driver.select(child(ending.name())));
  }

  @Test
  void sigtermRunsTheHooksAtAnyMoment() throws Exception {
    Random random = new Random(1);
    for (int run = 0; run < SIGNALS; run++) {
      try (ChildProcess child = child("phases").coldCaches().start()) {
        awaitMoment(child, run, random);
        child.terminate();
        Output output = child.awaitEnd(ChildProcess.TERMINATED);
        assertWithMessage("run %s", run).that(output.out()).contains("hook");
        assertWithMessage("run %s", run).that(output.err()).isEmpty();
        assertWithMessage("run %s", run)
            .that(output.out())
            .containsAtLeastElementsIn(thenHandler());
      }
    }
  }

  @Test
  void sigkillLeavesNothingThatHarmsTheNextStart() throws Exception {
    Random random = new Random(2);
    for (int run = 0; run < SIGNALS; run++) {
      Path home = Files.createDirectory(folder.resolve("home" + run));
      try (ChildProcess child = livingIn(home, child("phases")).start()) {
        awaitMoment(child, run, random);
        child.kill();
        child.awaitEnd(ChildProcess.KILLED);
      }
      assertWithMessage("run %s", run)
          .that(livingIn(home, child("again")).run())
          .isEqualTo(new Output(thenHandler("1"), ""));
    }
  }

  @Test
  void aKernelThatNeverEndsStopsNeitherExitNorExitHandlers() throws Exception {
    assertThat(child("endless-kernel").coldCaches().run())
        .isEqualTo(new Output(thenHandler("done"), ""));
  }

  @Tag(Matrix.TAG)
  @Test
  void norDoesOneOnALaterPocl() throws Exception {
    assertThat(Matrix.Cpu.POCL_7.select(child("endless-kernel")).coldCaches().run())
        .isEqualTo(new Output(thenHandler("done"), ""));
  }

  @Tag(Matrix.TAG)
  @Test
  void aDriverWhoseOwnHandlerWouldWaitForEverIsSkipped() throws Exception {
    Output output = Matrix.Cpu.INTEL.select(child("given-up-kernel")).run();
    assertThat(output.out()).containsExactly("done");
    assertThat(output.err()).contains("ends without the exit handlers");
  }

  @Test
  void manyCopiesOfKilnStillLetTheHandlersRun() throws Exception {
    assertThat(child("no-slot").coldCaches().run()).isEqualTo(new Output(thenHandler("done"), ""));
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @CsvSource({"POCL_7, 17", "INTEL, 17", "INTEL, 25"})
  void aHookMayHaltWhileAKernelRuns(Matrix.Cpu driver, int jdk) throws Exception {
    assertThat(driver.select(child("halt-in-hook")).javaHome(Matrix.jdk(jdk)).run(8).out())
        .contains("done");
  }

  @Tag(Matrix.TAG)
  @Test
  void theLastStepComesAfterTheHooksOnALaterJdk() throws Exception {
    endsCleanly(Ending.OPEN_IN_HOOK, child("OPEN_IN_HOOK").javaHome(Matrix.jdk(25)));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aStuckDriverStopsNeitherExitNorBufferedOutput() throws Exception {
    Output output = child("stuck").run(6);
    assertThat(output.out()).containsExactly("buffered by C");
    assertThat(output.err()).contains("ends without the exit handlers");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void destructorsThatAStuckDriverRegistersLateAreSkippedToo() throws Exception {
    assertThat(child("late-destructors").run(7).out()).containsExactly("buffered by C");
  }

  private static void endsCleanly(Ending ending, ChildJvm child) throws Exception {
    assertThat(child.coldCaches().run(ending.status))
        .isEqualTo(new Output(thenHandler("done"), ""));
  }

  private static List<String> thenHandler(String... lines) {
    List<String> all = new ArrayList<>(List.of(lines));
    if (OS.LINUX.isCurrentOs()) {
      all.add(ExitScenarios.HANDLER);
    }
    return all;
  }

  private static void awaitMoment(ChildProcess child, int run, Random random) throws Exception {
    Phase phase = Phase.values()[run % Phase.values().length];
    child.awaitLine(phase.name());
    Thread.sleep(random.nextInt(phase.millis));
  }

  private static ChildJvm livingIn(Path home, ChildJvm child) {
    return child
        .options("-Djava.io.tmpdir=" + home)
        .environment("XDG_CACHE_HOME", home.toString())
        .environment("POCL_CACHE_DIR", home.resolve("pocl").toString())
        .environment("CUDA_CACHE_PATH", home.resolve("cuda").toString());
  }

  private ChildJvm child(String scenario) {
    return new ChildJvm(folder, ExitScenarios.class, scenario);
  }
}
