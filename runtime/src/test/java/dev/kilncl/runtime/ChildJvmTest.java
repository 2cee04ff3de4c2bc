package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildProcess.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Behaviour that depends on the state of a whole process, or could take one down. */
class ChildJvmTest {
  @TempDir private Path folder;

  @Test
  void withoutADriverTheJvmDeviceRunsAfterOneWarning() throws Exception {
    Output output = run("best", noDriver(""));
    assertThat(output.out()).containsExactly("[] JVM 6");
    assertThat(output.err().lines().filter(line -> line.contains("pocl-opencl-icd")).count())
        .isEqualTo(1);
  }

  @Test
  void askingForTheJvmDeviceGivesNoWarning() throws Exception {
    Output output = run("best", noDriver("jvm"));
    assertThat(output.out()).containsExactly("[] JVM 6");
    assertThat(output.err()).doesNotContain("pocl-opencl-icd");
  }

  @Test
  void failuresReadTheSameWithJoclsExceptionsOn() throws Exception {
    assertThat(run("jocl-exceptions", Map.of()).out()).containsExactly("true 6");
  }

  @Test
  void aStaticInitializerMayLaunchItsOwnKernelOnTheJvm() throws Exception {
    assertThat(run("initializer", Map.of()).out()).containsExactly("49999995000000");
  }

  private Map<String, String> noDriver(String device) throws IOException {
    Path empty = Files.createDirectory(folder.resolve("vendors"));
    return Map.of(
        "OCL_ICD_VENDORS", empty.toString(), "OCL_ICD_FILENAMES", "", "KILN_DEVICE", device);
  }

  private Output run(String scenario, Map<String, String> environment) throws Exception {
    ChildJvm child = new ChildJvm(folder, Scenarios.class, scenario);
    environment.forEach(child::environment);
    return child.run();
  }
}
