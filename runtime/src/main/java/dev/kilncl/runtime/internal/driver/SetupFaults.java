package dev.kilncl.runtime.internal.driver;

import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which layer of an OpenCL installation is missing or broken, and what cures it. */
public final class SetupFaults {
  public static final String INSTALL_A_DRIVER =
      isLinux()
          ? "Install your GPU's OpenCL driver, or PoCL to run on the CPU (on Debian and Ubuntu: apt install pocl-opencl-icd)."
          : "Install your GPU's driver from its maker, or PoCL to run on the CPU.";

  private SetupFaults() {}

  /** Returns what in the set-up keeps a device from building any program, with the cure. */
  public static @Nullable String cannotBuild(DeviceInfo device) {
    return device.isPocl() ? PoclCache.fault() : null;
  }

  /** Returns what in the set-up keeps a device from running any kernel, with the cure. */
  static @Nullable String cannotRun(DeviceInfo device) {
    return device.isPocl() && device.kind() == DeviceInfo.Kind.CPU && PoclCache.isNoexec()
        ? PoclCache.fault()
        : null;
  }

  static String noLoader(String library) {
    if (!LibraryFaults.isSupportedSystem()) {
      return LibraryFaults.unsupportedSystem();
    }
    String fault = "The OpenCL loader library is missing or damaged (" + library + "). ";
    if (isLinux()) {
      return fault
          + "Install it (on Debian and Ubuntu: apt install ocl-icd-libopencl1). "
          + INSTALL_A_DRIVER;
    }
    return fault
        + (LibraryFaults.system().startsWith("Windows")
            ? "It comes with the GPU's driver: install that from its maker."
            : "It is a part of macOS.");
  }

  static String noPlatform() {
    StringBuilder text =
        new StringBuilder("The OpenCL loader is installed, but finds no driver (no platform). ");
    String vendors = System.getenv().getOrDefault("OCL_ICD_VENDORS", "");
    List<String> registered = icdFiles(vendors.isEmpty() ? "/etc/OpenCL/vendors" : vendors);
    if (!registered.isEmpty()) {
      text.append("The drivers named in ")
          .append(String.join(", ", registered))
          .append(" did not load, or found no hardware that this process may use. ");
    }
    text.append(INSTALL_A_DRIVER);
    if (!vendors.isEmpty()) {
      text.append(" OCL_ICD_VENDORS makes the loader look only in ").append(vendors).append('.');
    } else if (isLinux()) {
      text.append(" A driver counts only if a file in /etc/OpenCL/vendors names its library.");
    }
    return text.toString();
  }

  static String noDevices(String platform) {
    return "The platform " + platform + " has no devices. " + whyNoDevices(platform);
  }

  static String unusableDevice(String device) {
    return device + " is unavailable or cannot compile OpenCL C 1.2. Update its driver.";
  }

  static String embeddedDevice(String device) {
    return device
        + " has only OpenCL's embedded profile, which need not have Java's long or its rounding of"
        + " floats. Install a driver with the full profile, or PoCL to run kernels on the CPU.";
  }

  static String broken(String layer, Throwable cause) {
    if (cause instanceof IncompatibleClassChangeError) {
      return "The class path has a release of JOCL or JNA that does not fit ("
          + Causes.summary(cause)
          + "). Use those that kiln-runtime depends on.";
    }
    return layer + " does not work (" + Causes.summary(cause) + "). Update or reinstall it.";
  }

  private static String whyNoDevices(String platform) {
    String hardware =
        "Check that this process may use its hardware: the kernel's driver, the permissions in /dev, a container's GPU options, and variables such as CUDA_VISIBLE_DEVICES.";
    if (platform.startsWith("Portable Computing Language")) {
      String cache = PoclCache.fault();
      String devices = System.getenv("POCL_DEVICES");
      if (cache != null) {
        return cache;
      }
      return devices == null
          ? "Run with POCL_DEBUG=err to have PoCL say why."
          : "POCL_DEVICES is \"" + devices + "\", and PoCL offers only what that names. Unset it.";
    } else if (platform.equals("rusticl")) {
      String enabled = System.getenv().getOrDefault("RUSTICL_ENABLE", "");
      return "Mesa offers only the devices whose drivers RUSTICL_ENABLE names: radeonsi for AMD, iris for Intel, llvmpipe for the CPU. "
          + (enabled.isEmpty() ? "Set it to yours." : "It is \"" + enabled + "\". " + hardware);
    }
    return hardware;
  }

  private static List<String> icdFiles(String folder) {
    File[] files = isLinux() ? new File(folder).listFiles() : null;
    return files == null
        ? List.of()
        : Stream.of(files).map(File::toString).filter(it -> it.endsWith(".icd")).sorted().toList();
  }

  private static boolean isLinux() {
    return LibraryFaults.system().startsWith("Linux");
  }
}
