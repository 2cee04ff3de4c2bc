package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import com.sun.jna.Native;
import dev.kilncl.runtime.ChildProcess.Output;
import java.io.File;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jocl.CL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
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
        folder.resolve("removed.icd") + " did not load",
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
        "POCL_DEVICES is \"none\"");
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @CsvSource({
    "POCL_7, POCL_CACHE_DIR, ''",
    "POCL_7, XDG_CACHE_HOME, /pocl/kcache",
    "INSTALLED, HOME, /.cache/pocl/kcache"
  })
  void aPoclCacheThatCannotBeMade(Matrix.Cpu pocl, String variable, String inside)
      throws Exception {
    Path impossible = Files.createFile(folder.resolve("file")).resolve("below");
    String log =
        assertWarns(
            onlyPocl(pocl, child())
                .under("env", "-u", "POCL_CACHE_DIR", "-u", "XDG_CACHE_HOME")
                .under(variable + "=" + impossible),
            impossible + inside + ", which cannot be written",
            "Set POCL_CACHE_DIR");
    assertThat(log).doesNotContain("hardware");
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @EnumSource(names = {"INSTALLED", "POCL_7"})
  void aPoclCacheMountedNoexec(Matrix.Cpu pocl) throws Exception {
    ChildJvm child = onlyPocl(pocl, child());
    Path mounted = mount(child, "noexec");
    assertWarns(
        child.environment("POCL_CACHE_DIR", mounted.toString()),
        mounted + ", which does not allow executing",
        "Set POCL_CACHE_DIR");
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @EnumSource(names = {"INSTALLED", "POCL_7"})
  void aReadOnlyPoclCache(Matrix.Cpu pocl) throws Exception {
    ChildJvm doctor = onlyPocl(pocl, new ChildJvm(folder, Doctor.class));
    Path mounted = mount(doctor, "ro");
    String report =
        String.join("\n", doctor.environment("POCL_CACHE_DIR", mounted.toString()).run(1).out());
    String cure = Pattern.quote(mounted + ", which cannot be written");
    assertThat(report).containsMatch("(?s)Could not build.*" + cure + ".*What to do:.*" + cure);
    assertThat(report).doesNotContain("update its driver");
  }

  @Tag(Matrix.TAG)
  @ParameterizedTest
  @EnumSource(names = {"INSTALLED", "POCL_7"})
  void anEmptyPoclCacheVariableCountsAsNone(Matrix.Cpu pocl) throws Exception {
    ChildJvm child = onlyPocl(pocl, new ChildJvm(folder, SetupScenarios.class, "find"));
    assertThat(child.environment("POCL_CACHE_DIR", "").run().out()).contains("true");
  }

  @Test
  @Tag(Matrix.TAG)
  void nativeAccessDenied() throws Exception {
    String log =
        assertWarns(
            denyNativeAccess(child()),
            "denies native access to JNA",
            "--enable-native-access=ALL-UNNAMED");
    assertThat(log).doesNotContain("tmpdir");
  }

  @Test
  @Tag(Matrix.TAG)
  void nativeAccessDeniedToOneModule() throws Exception {
    assertWarns(
        denyNativeAccess(child())
            .options("-p", jarOf(CL.class) + File.pathSeparator + jarOf(Native.class))
            .options("--add-modules=jocl,com.sun.jna", "--enable-native-access=com.sun.jna"),
        "denies native access to JOCL",
        "--enable-native-access=jocl,com.sun.jna");
  }

  @Test
  @Tag(Matrix.TAG)
  void theDoctorBlamesNoDriverThatKilnCouldNotAsk() throws Exception {
    requireMounts();
    Path gpu = Files.createDirectories(folder.resolve("bus/pci/devices/gpu"));
    Files.writeString(gpu.resolve("class"), "0x030000\n");
    Files.writeString(gpu.resolve("vendor"), "0x1002\n");
    String mount = "mount --bind \"$0\" /sys/bus && exec \"$@\"";
    ChildJvm doctor =
        new ChildJvm(folder, Doctor.class)
            .under("unshare", "-rm", "sh", "-c", mount, folder.resolve("bus").toString())
            .environment("KILN_DEVICE", "jvm")
            .environment("OCL_ICD_VENDORS", folder.toString());
    assertThat(doctor.run().out().toString()).contains("a GPU by AMD");
    assertThat(denyNativeAccess(doctor).run().out().toString()).doesNotContain("a GPU by AMD");
  }

  @Test
  @Tag(Matrix.TAG)
  void aRecordThatNeedsJnaOnTheJvmDevice() throws Exception {
    ChildJvm child = denyNativeAccess(new ChildJvm(folder, SetupScenarios.class, "raw-record"));
    assertThat(child.run().out().toString()).contains("Kiln needs JNA's native library");
  }

  @Test
  void aJarWithoutItsNativeLibrary() throws Exception {
    Path stripped = Files.copy(jarOf(CL.class), folder.resolve("stripped.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(stripped);
        Stream<Path> libraries = Files.list(jar.getPath("lib"))) {
      for (Path library : libraries.toList()) {
        Files.delete(library);
      }
    }
    String path =
        System.getProperty("java.class.path")
            .replace(jarOf(CL.class).toString(), stripped.toString());
    assertThat(assertWarns(child().classPath(path), "the native libraries of org.jocl:jocl"))
        .doesNotContain("tmpdir");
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
    "java.io.tmpdir, size=4k, cannot be written",
    "java.io.tmpdir, noexec, does not allow executing",
    "jna.tmpdir, noexec, does not allow executing"
  })
  void aTemporaryFolderMounted(String property, String option, String defect) throws Exception {
    ChildJvm child = child();
    Path mounted = mount(child, option);
    assertWarns(
        child.options("-D" + property + "=" + mounted),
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

  /** Gives a child a file system of its own, and returns where. */
  private Path mount(ChildJvm child, String option) throws Exception {
    requireMounts();
    Path mounted = Files.createDirectory(folder.resolve("mounted"));
    String mount = "mount -t tmpfs -o " + option + " tmpfs \"$0\" && exec \"$@\"";
    child.under("unshare", "-rm", "sh", "-c", mount, mounted.toString());
    return mounted;
  }

  private static void requireMounts() throws Exception {
    Matrix.require(
        new ProcessBuilder("sh", "-c", "unshare -rm true").start().waitFor() == 0,
        "a mount namespace, from unshare -rm");
  }

  private static ChildJvm onlyPocl(Matrix.Cpu pocl, ChildJvm child) {
    if (pocl == Matrix.Cpu.INSTALLED) {
      Path icd = Path.of("/etc/OpenCL/vendors/pocl.icd");
      Matrix.require(Files.exists(icd), "the system's PoCL");
      child.environment("OCL_ICD_VENDORS", icd.toString()).environment("OCL_ICD_FILENAMES", "");
    }
    return pocl.select(child).environment("KILN_DEVICE", "");
  }

  private static ChildJvm denyNativeAccess(ChildJvm child) {
    return child
        .javaHome(Matrix.jdk(25))
        .withoutNativeAccess()
        .options("--illegal-native-access=deny");
  }

  private static Path jarOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** Returns the log. */
  private static String assertWarns(ChildJvm child, String... phrases) throws Exception {
    Output output = child.run();
    assertThat(output.out()).containsExactly("[] JVM");
    for (String phrase : phrases) {
      assertThat(output.err()).contains(phrase);
    }
    return output.err();
  }

  private ChildJvm child() {
    return new ChildJvm(folder, SetupScenarios.class, "fall-back").environment("KILN_DEVICE", "");
  }
}
