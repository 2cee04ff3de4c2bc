package dev.kilncl.runtime.internal.driver;

import java.util.List;

/** How a platform reaches a device, from the most direct way to the least. */
public enum DriverKind {
  /** The driver of the hardware's maker, or one that Kiln does not know. */
  MAKERS,
  /** A driver for the hardware of many makers. */
  GENERAL,
  /** A mapping of OpenCL onto Direct3D, Vulkan or a virtual machine's graphics. */
  LAYER,
  /** A software renderer or simulator, whatever kind of device it claims to be. */
  SOFTWARE;

  private static final List<String> SOFTWARE_DEVICES =
      List.of(
          "llvmpipe",
          "softpipe",
          "SwiftShader",
          "Microsoft Basic Render",
          "Oclgrind",
          "FPGA Emulation");
  private static final List<String> LAYER_PLATFORMS = List.of("OpenCLOn12", "clvk", "ANGLE");

  /** Mesa's names for its own drivers that are layers. */
  private static final List<String> LAYER_DEVICES = List.of("zink", "D3D12", "virgl");

  private static final List<String> MESA_PLATFORMS = List.of("rusticl", "Clover");

  public static DriverKind of(DeviceInfo device) {
    if (hasAny(device.name(), SOFTWARE_DEVICES)) {
      return SOFTWARE;
    } else if (hasAny(device.platform(), LAYER_PLATFORMS) || hasAny(device.name(), LAYER_DEVICES)) {
      return LAYER;
    }
    return device.isPocl() || hasAny(device.platform(), MESA_PLATFORMS) ? GENERAL : MAKERS;
  }

  private static boolean hasAny(String text, List<String> words) {
    for (String word : words) {
      if (text.contains(word)) {
        return true;
      }
    }
    return false;
  }
}
