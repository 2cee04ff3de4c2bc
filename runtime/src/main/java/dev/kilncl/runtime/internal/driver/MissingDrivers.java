package dev.kilncl.runtime.internal.driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds, in Linux's list of PCI devices, the GPUs that no OpenCL driver offers. */
public final class MissingDrivers {
  private static final String DISPLAY_CONTROLLER = "0x03";
  private static final Map<String, Maker> PCI_VENDORS =
      Map.of("0x10de", Maker.NVIDIA, "0x1002", Maker.AMD, "0x8086", Maker.INTEL);

  private MissingDrivers() {}

  /**
   * Returns a cure for each maker. There is none without such a list, or if Kiln could not ask the
   * drivers.
   */
  public static List<String> find(
      Path pciDevices, List<DeviceInfo> offered, Map<String, String> environment) {
    File[] folders = pciDevices.toFile().listFiles();
    if (folders == null || NativeLibraries.bindingsFailed()) {
      return List.of();
    }
    Set<Maker> missing = EnumSet.noneOf(Maker.class);
    for (File folder : folders) {
      Maker maker = PCI_VENDORS.get(read(folder, "vendor"));
      if (maker != null && read(folder, "class").startsWith(DISPLAY_CONTROLLER)) {
        missing.add(maker);
      }
    }
    offered.forEach(device -> missing.remove(Maker.of(device)));
    return missing.stream().map(maker -> advice(maker, environment)).toList();
  }

  private static String advice(Maker maker, Map<String, String> environment) {
    List<String> settings = new ArrayList<>();
    for (String name : filters(maker)) {
      if (environment.containsKey(name)) {
        settings.add(name + "=\"" + environment.get(name) + "\"");
      }
    }
    return "This machine has a GPU by "
        + maker
        + ", but OpenCL does not offer it. "
        + (settings.isEmpty()
            ? ""
            : String.join(" or ", settings) + " may hide it. If it is missing without that too: ")
        + cure(maker);
  }

  /** The variables that hide a GPU whose driver is installed. */
  private static List<String> filters(Maker maker) {
    return switch (maker) {
      case NVIDIA -> List.of("CUDA_VISIBLE_DEVICES", "OCL_ICD_VENDORS");
      case AMD -> List.of("ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "OCL_ICD_VENDORS");
      case INTEL -> List.of("ZE_AFFINITY_MASK", "OCL_ICD_VENDORS");
    };
  }

  private static String cure(Maker maker) {
    return switch (maker) {
      case NVIDIA ->
          "Install NVIDIA's driver with its OpenCL part (on Debian: nvidia-opencl-icd). A container needs access to the GPU, and a file /etc/OpenCL/vendors/nvidia.icd that holds the line libnvidia-opencl.so.1.";
      case AMD ->
          "Install ROCm's OpenCL runtime, or Mesa's (mesa-opencl-icd) with RUSTICL_ENABLE=radeonsi, and join the group render.";
      case INTEL ->
          "Install intel-opencl-icd, or Mesa's (mesa-opencl-icd) with RUSTICL_ENABLE=iris, and join the group render.";
    };
  }

  private static String read(File folder, String name) {
    try {
      return Files.readString(folder.toPath().resolve(name)).strip();
    } catch (IOException e) {
      return "";
    }
  }
}
