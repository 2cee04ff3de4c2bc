package dev.kilncl.runtime.internal.driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds, in Linux's list of PCI devices, the GPUs that no OpenCL driver offers. */
public final class MissingDrivers {
  private static final String DISPLAY_CONTROLLER = "0x03";

  private enum Vendor {
    NVIDIA(
        "0x10de",
        "NVIDIA",
        "Install NVIDIA's driver with its OpenCL part (on Debian: nvidia-opencl-icd). A container needs access to the GPU, and a file /etc/OpenCL/vendors/nvidia.icd that holds the line libnvidia-opencl.so.1."),
    AMD(
        "0x1002",
        "AMD",
        "Install ROCm's OpenCL runtime, or Mesa's (mesa-opencl-icd), and join the group render."),
    INTEL("0x8086", "Intel", "Install intel-opencl-icd, and join the group render.");

    private final String pciId;
    private final String title;
    private final String cure;

    Vendor(String pciId, String title, String cure) {
      this.pciId = pciId;
      this.title = title;
      this.cure = cure;
    }

    boolean made(DeviceInfo device) {
      return device.kind() == DeviceInfo.Kind.GPU
          && (device.platform() + device.name()).contains(title);
    }
  }

  private MissingDrivers() {}

  /** Returns a cure for each vendor, and none where there is no such list. */
  public static List<String> find(Path pciDevices, List<DeviceInfo> offered) {
    Set<String> present = new HashSet<>();
    File[] folders = pciDevices.toFile().listFiles();
    for (File folder : folders == null ? new File[0] : folders) {
      if (read(folder, "class").startsWith(DISPLAY_CONTROLLER)) {
        present.add(read(folder, "vendor"));
      }
    }
    return Stream.of(Vendor.values())
        .filter(
            vendor -> present.contains(vendor.pciId) && offered.stream().noneMatch(vendor::made))
        .map(
            vendor ->
                "This machine has a GPU by "
                    + vendor.title
                    + ", but OpenCL does not offer it. "
                    + vendor.cure)
        .toList();
  }

  private static String read(File folder, String name) {
    try {
      return Files.readString(folder.toPath().resolve(name)).strip();
    } catch (IOException e) {
      return "";
    }
  }
}
