package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.SetupFaults;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The rule behind {@link Device#best()}. */
final class DeviceSelection {
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private DeviceSelection() {}

  /** Returns the override in force, or the empty string. */
  static String request() {
    return request(System.getProperty("kiln.device"), System.getenv("KILN_DEVICE"));
  }

  static String request(@Nullable String property, @Nullable String variable) {
    if (property != null && !property.isBlank()) {
      return property.strip();
    }
    return variable == null ? "" : variable.strip();
  }

  static boolean asksForJvm(String request) {
    return request.equalsIgnoreCase("jvm");
  }

  /** Chooses among the OpenCL devices. The problems say why others are missing, and the cure. */
  static Device choose(String request, List<Device> devices, List<String> problems) {
    Device best = match(request, devices);
    if (best != null) {
      Log.debug("Kiln chooses " + explain(request, best));
      return best;
    }
    if (!request.isEmpty()) {
      throw new KilnException(noMatch(request, devices, problems));
    }
    if (WARNED.compareAndSet(false, true)) {
      Log.warn(
          "No OpenCL device was found, so kernels run on the JVM."
              + cures(devices, problems)
              + " Set KILN_DEVICE=jvm to choose the JVM without this warning.");
    }
    return Device.jvm();
  }

  static @Nullable Device match(String request, List<Device> devices) {
    String wanted = request.toLowerCase(Locale.ROOT);
    Device best = null;
    for (Device device : devices) {
      if (matches(device, wanted) && (best == null || rank(device) > rank(best))) {
        best = device;
      }
    }
    return best;
  }

  /** Names the chosen device, and says why it is that. */
  static String explain(String request, Device chosen) {
    String reason;
    if (!request.isEmpty()) {
      reason = "kiln.device or KILN_DEVICE asks for \"" + request + "\"";
    } else if (!chosen.isGpu()) {
      reason = "it is the first OpenCL device, and there is no GPU";
    } else {
      reason = chosen.info().discrete() ? "it is the first discrete GPU" : "it is the first GPU";
    }
    return chosen + ", because " + reason + ".";
  }

  private static boolean matches(Device device, String wanted) {
    return switch (wanted) {
      case "", "opencl" -> true;
      case "gpu" -> device.isGpu();
      case "cpu" -> device.info().kind() == DeviceInfo.Kind.CPU;
      default -> device.name().toLowerCase(Locale.ROOT).contains(wanted);
    };
  }

  private static int rank(Device device) {
    if (!device.isGpu()) {
      return 0;
    }
    return device.info().discrete() ? 2 : 1;
  }

  private static String noMatch(String request, List<Device> devices, List<String> problems) {
    StringBuilder text =
        new StringBuilder("No device matches \"")
            .append(request)
            .append("\", from kiln.device or KILN_DEVICE. The devices are: ");
    for (Device device : devices) {
      text.append(device).append(", ");
    }
    text.append(Device.jvm()).append(". Use gpu, cpu, opencl, jvm or part of a name.");
    return text + cures(devices, problems);
  }

  private static String cures(List<Device> devices, List<String> problems) {
    if (problems.isEmpty()) {
      return devices.isEmpty() ? " " + SetupFaults.INSTALL_A_DRIVER : "";
    }
    return " " + String.join(" ", problems);
  }
}
