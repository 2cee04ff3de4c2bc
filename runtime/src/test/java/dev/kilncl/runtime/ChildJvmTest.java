package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Behaviour that depends on the state of a whole process, or could take one down. */
class ChildJvmTest {
  @TempDir private Path folder;

  private record Output(List<String> out, String err) {}

  @Test
  void theJvmKeepsItsSignalHandlers() throws Exception {
    String traps = "[ArithmeticException, NullPointerException, StackOverflowError]";
    assertThat(run("signals", Map.of()).out()).containsExactly(traps, traps, "null").inOrder();
  }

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
  void exitWithWorkInFlightIsClean() throws Exception {
    Map<String, String> coldCache = Map.of("POCL_CACHE_DIR", folder.resolve("cache").toString());
    assertThat(run("exit", coldCache).out()).containsExactly("enqueued");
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
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:ErrorFile=" + folder.resolve("crash.log"),
                "-cp",
                System.getProperty("java.class.path"),
                Scenarios.class.getName(),
                scenario)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertWithMessage("the child ends").that(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    Output output = new Output(Files.readAllLines(out), Files.readString(err));
    assertWithMessage("exit status, after %s", output).that(process.exitValue()).isEqualTo(0);
    return output;
  }
}
