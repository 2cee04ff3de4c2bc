package dev.kilncl.runtime.internal.cache;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Describes what, besides a source and its options, decides the binary that a driver makes. */
final class Target {
  /** The starts of the variables through which drivers take compiler options. */
  private static final List<String> DRIVER_VARIABLES =
      List.of(
          "OCLGRIND_",
          "CL_CONFIG_",
          "IGC_",
          "AMD_OCL_",
          "HSA_OVERRIDE_",
          "RUSTICL_",
          "CLOVER_",
          "CLVK_");

  /** The starts of the lines that give a processor's model and features, on x86 and Arm. */
  private static final List<String> PROCESSOR_LINES =
      List.of(
          "vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features");

  /** Enough for the first processor. */
  private static final int PROCESSOR_BYTES = 4096;

  private Target() {}

  /**
   * Returns lines of text.
   *
   * @param cpuInfo what {@link #cpuInfo} gave. A virtual machine can hide instructions and keep the
   *     processor's name, so the device's name is not enough
   */
  static String describe(
      DeviceInfo device, String platformVersion, Map<String, String> environment, String cpuInfo) {
    List<String> lines = new ArrayList<>();
    lines.add(device.name());
    lines.add(device.version());
    lines.add(device.platform());
    lines.add(platformVersion);
    String system = System.getProperty("os.name");
    lines.add(system + " " + System.getProperty("os.arch"));
    if (system.startsWith("Mac")) {
      // The driver is a part of the system.
      lines.add(System.getProperty("os.version"));
    }
    for (String line : cpuInfo.split("\n", -1)) {
      if (line.isEmpty()) {
        break;
      } else if (startsWithAny(line, PROCESSOR_LINES)) {
        lines.add(line);
      }
    }
    int firstVariable = lines.size();
    for (String name : environment.keySet()) {
      if (startsWithAny(name, DRIVER_VARIABLES) || name.equals("PROCESSOR_IDENTIFIER")) {
        lines.add(name + "=" + environment.get(name));
      }
    }
    lines.subList(firstVariable, lines.size()).sort(null);
    return String.join("\n", lines);
  }

  /** Returns the start of Linux's list of processors, if it is there and the device is a CPU. */
  static String cpuInfo(DeviceInfo device) {
    if (device.kind() != DeviceInfo.Kind.CPU) {
      return "";
    }
    try (InputStream in = new FileInputStream("/proc/cpuinfo")) {
      return new String(in.readNBytes(PROCESSOR_BYTES), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  private static boolean startsWithAny(String text, List<String> starts) {
    for (String start : starts) {
      if (text.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
