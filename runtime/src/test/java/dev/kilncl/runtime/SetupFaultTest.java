package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildProcess.Output;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A broken installation gives the JVM device, and a warning with the layer and the cure. */
@EnabledOnOs(OS.LINUX)
class SetupFaultTest {
  @TempDir private Path folder;

  @Test
  void noLoader() throws Exception {
    // The dynamic linker stops at the first file of the name, so these hide the real loader.
    Files.createFile(folder.resolve("libOpenCL.so.1"));
    Files.createFile(folder.resolve("libOpenCL.so"));
    assertWarns(
        child().environment("LD_LIBRARY_PATH", folder.toString()),
        "The OpenCL loader library is missing or damaged",
        "libOpenCL.so.1",
        "apt install ocl-icd-libopencl1");
  }

  @Test
  void noPlatformThatLoads() throws Exception {
    Files.writeString(folder.resolve("removed.icd"), "libremoved.so\n");
    assertWarns(
        child()
            .environment("OCL_ICD_VENDORS", folder.toString())
            .environment("OCL_ICD_FILENAMES", ""),
        "finds no driver",
        "apt install pocl-opencl-icd",
        "look only in " + folder);
  }

  @Test
  @Tag(Matrix.TAG)
  void aPlatformWithoutDevices() throws Exception {
    assertWarns(
        Matrix.Cpu.POCL_7
            .select(child())
            .environment("KILN_DEVICE", "")
            .environment("POCL_DEVICES", "none"),
        "The platform Portable Computing Language has no devices",
        "POCL_DEVICES");
  }

  @ParameterizedTest
  @CsvSource({"os.arch, sparcv9", "os.name, Plan9"})
  void anUnsupportedSystem(String property, String value) throws Exception {
    assertWarns(
        child().options("-D" + property + "=" + value),
        "JOCL has no native library for",
        value,
        "Use a JVM for Linux or macOS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"java.io.tmpdir", "jna.tmpdir"})
  void aTemporaryFolderThatCannotBeMade(String property) throws Exception {
    Path impossible = Files.createFile(folder.resolve("file")).resolve("tmp");
    assertWarns(
        child().options("-D" + property + "=" + impossible),
        impossible + ", which cannot be written",
        "Set -D" + property);
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @CsvSource({
    "java.io.tmpdir, ro, cannot be written",
    "java.io.tmpdir, noexec, does not allow executing",
    "jna.tmpdir, noexec, does not allow executing"
  })
  void aTemporaryFolderMounted(String property, String option, String defect) throws Exception {
    Matrix.require(
        new ProcessBuilder("sh", "-c", "unshare -rm true").start().waitFor() == 0,
        "a mount namespace, from unshare -rm");
    Path mounted = Files.createDirectory(folder.resolve("mounted"));
    String mount = "mount -t tmpfs -o " + option + " tmpfs \"$0\" && exec \"$@\"";
    assertWarns(
        child()
            .under("unshare", "-rm", "sh", "-c", mount, mounted.toString())
            .options("-D" + property + "=" + mounted),
        mounted + ", which " + defect,
        "Set -D" + property);
  }

  @ParameterizedTest
  @CsvSource({"jocl-, org.jocl:jocl", "jna-, net.java.dev.jna:jna"})
  void aMissingDependency(String jar, String artifact) throws Exception {
    String others =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !new File(entry).getName().startsWith(jar))
            .collect(Collectors.joining(File.pathSeparator));
    assertWarns(child().classPath(others), "is not on the class path", artifact);
  }

  private static void assertWarns(ChildJvm child, String... phrases) throws Exception {
    Output output = child.run();
    assertThat(output.out()).containsExactly("[] JVM");
    for (String phrase : phrases) {
      assertThat(output.err()).contains(phrase);
    }
  }

  private ChildJvm child() {
    return new ChildJvm(folder, SetupScenarios.class, "fall-back").environment("KILN_DEVICE", "");
  }
}
