package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildProcess.Output;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first look for devices: from awkward places, and when the loader or the compiler hangs. */
class DiscoveryTest {
  private static final String LONG_WAIT = "s for the OpenCL drivers to load";

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"initializer", "hook"})
  void worksFromAUsers(String place) throws Exception {
    assertThat(new ChildJvm(folder, SetupScenarios.class, place).run())
        .isEqualTo(new Output(List.of("true"), ""));
  }

  @Test
  @Tag(Matrix.TAG)
  void aLongWaitLogsAndAnInterruptSpoilsNothing() throws Exception {
    try (ChildProcess child = withAHangingLoader("interrupt").start()) {
      child.awaitLog(LONG_WAIT);
      child.send("");
      child.awaitLine("interrupted: true");
      try (RandomAccessFile writer = new RandomAccessFile(pipe().toFile(), "rw")) {
        writer.writeBytes("no-such-driver\n");
        Output output = child.awaitEnd(0);
        assertThat(output.out()).containsExactly("interrupted: true", "found: true, same: true");
        assertThat(output.err()).contains("The thread \"finder\" has waited");
      }
    }
  }

  @Test
  @Tag(Matrix.TAG)
  void aHangingLoaderDoesNotBlockExit() throws Exception {
    try (ChildProcess child = withAHangingLoader("abandon").start()) {
      child.awaitLog(LONG_WAIT);
      child.send("");
      assertThat(child.awaitEnd(0).out()).isEmpty();
    }
  }

  @Test
  void aLongBuildLogsWhatIsBuilt() throws Exception {
    try (ChildProcess child =
        new ChildJvm(folder, SetupScenarios.class, "slow-build")
            .options("-Dkiln.longwait.seconds=1")
            .start()) {
      child.awaitLog("s for the build of Fixture.series for ");
      child.send("");
      assertThat(child.awaitEnd(0).out()).containsExactly("6");
    }
  }

  /** One vendor's file is a pipe, so the loader hangs until something opens the other end. */
  private ChildJvm withAHangingLoader(String scenario) throws Exception {
    Path driver = Matrix.Cpu.POCL_7.prefix().resolve("etc/OpenCL/vendors/pocl.icd");
    Path vendors = Files.createDirectory(folder.resolve("vendors"));
    assertThat(new ProcessBuilder("mkfifo", pipe().toString()).start().waitFor()).isEqualTo(0);
    Files.createSymbolicLink(vendors.resolve("hanging.icd"), pipe());
    Files.copy(driver, vendors.resolve("pocl.icd"));
    return Matrix.Cpu.POCL_7
        .select(new ChildJvm(folder, SetupScenarios.class, scenario))
        .environment("OCL_ICD_VENDORS", vendors.toString())
        .options("-Dkiln.longwait.seconds=1");
  }

  private Path pipe() {
    return folder.resolve("pipe");
  }
}
