package dev.kilncl.runtime.internal.driver;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which layer of an installation is missing or broken, and what cures it. */
public final class SetupFaults {
  public static final String INSTALL_A_DRIVER =
      "Install your GPU's OpenCL driver, or PoCL to run on the CPU (on Debian and Ubuntu: apt install pocl-opencl-icd).";

  private SetupFaults() {}

  static String noJna(Throwable cause) {
    String folder = System.getProperty("jna.tmpdir");
    return noLibrary("JNA", "net.java.dev.jna:jna", "jna.tmpdir", folder, cause);
  }

  static String noJocl(Throwable cause) {
    String folder = System.getProperty("java.io.tmpdir");
    return noLibrary("JOCL", "org.jocl:jocl", "java.io.tmpdir", folder, cause);
  }

  static String noLoader(String library) {
    if (!isSupportedSystem()) {
      return unsupportedSystem();
    }
    return "The OpenCL loader library is missing or damaged ("
        + library
        + "). Install it (on Debian and Ubuntu: apt install ocl-icd-libopencl1; on Windows it comes with the GPU's driver). "
        + INSTALL_A_DRIVER;
  }

  static String noPlatform() {
    StringBuilder text =
        new StringBuilder("The OpenCL loader is installed, but finds no driver (no platform). ")
            .append(INSTALL_A_DRIVER);
    String vendors = System.getenv("OCL_ICD_VENDORS");
    if (vendors != null && !vendors.isEmpty()) {
      text.append(" OCL_ICD_VENDORS makes the loader look only in ").append(vendors).append('.');
    } else if (system().startsWith("Linux")) {
      text.append(" A driver counts only if a file in /etc/OpenCL/vendors names its library.");
    }
    return text.toString();
  }

  static String noDevices(String platform) {
    return "The platform "
        + platform
        + " has no devices. Check that this process may use its hardware: the kernel's driver, the permissions in /dev, a container's GPU options, and variables such as CUDA_VISIBLE_DEVICES and POCL_DEVICES.";
  }

  static String unusableDevice(String device) {
    return device + " is unavailable or cannot compile OpenCL C 1.2. Update its driver.";
  }

  static String broken(String layer, Throwable cause) {
    return layer + " does not work (" + summary(cause) + "). Update or reinstall it.";
  }

  /** The folder is null where the library chooses its own. */
  private static String noLibrary(
      String library, String artifact, String property, @Nullable String folder, Throwable cause) {
    if (isMissingClass(cause)) {
      return library + " is not on the class path. Add the dependency " + artifact + ".";
    }
    if (!isSupportedSystem()) {
      return unsupportedSystem();
    }
    String cure = "Set -D" + property + " to a folder that allows writing and executing.";
    String defect = folder == null ? null : defectOf(new File(folder));
    if (defect != null) {
      return library
          + " unpacks its native library to the temporary folder "
          + folder
          + ", which "
          + defect
          + ". "
          + cure;
    }
    return library
        + "'s native library did not load ("
        + summary(cause)
        + "). It is unpacked to a temporary folder, which may be full, read-only or mounted noexec. "
        + cure;
  }

  private static boolean isMissingClass(Throwable failure) {
    return failure instanceof NoClassDefFoundError
        && failure.getCause() instanceof ClassNotFoundException;
  }

  private static @Nullable String defectOf(File folder) {
    File probe;
    try {
      probe = File.createTempFile("kiln", null, folder);
    } catch (IOException e) {
      return "cannot be written (" + e.getMessage() + ")";
    }
    boolean executable = probe.setExecutable(true) && probe.canExecute();
    probe.delete();
    return executable ? null : "does not allow executing (it is mounted noexec)";
  }

  /** Whether JOCL's jar has a native library for this system. */
  private static boolean isSupportedSystem() {
    boolean x64 = List.of("amd64", "x86_64").contains(processor());
    boolean arm64 = List.of("aarch64", "arm64").contains(processor());
    if (system().startsWith("Windows")) {
      return x64;
    }
    return (system().startsWith("Linux") || system().startsWith("Mac OS")) && (x64 || arm64);
  }

  private static String unsupportedSystem() {
    return "JOCL has no native library for "
        + system()
        + " on "
        + processor()
        + ". Use a JVM for Linux or macOS on x86-64 or arm64, or for Windows on x86-64; or build JOCL's library and put it on java.library.path.";
  }

  private static String system() {
    return System.getProperty("os.name", "");
  }

  private static String processor() {
    return System.getProperty("os.arch", "");
  }

  /** JOCL's message is a page of stack traces, of which the last has the reason. */
  private static String summary(Throwable failure) {
    List<String> lines = failure.toString().lines().toList();
    String summary = lines.get(0);
    for (String line : lines) {
      if (line.startsWith("java.")) {
        summary = line;
      }
    }
    return summary;
  }
}
