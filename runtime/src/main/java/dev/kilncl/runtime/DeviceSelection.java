package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.DriverKind;
import dev.kilncl.runtime.internal.driver.Maker;
import dev.kilncl.runtime.internal.driver.SetupFaults;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The rule behind {@link Device#best()}. */
final class DeviceSelection {
  /** From the best to the worst. */
  private enum Rank {
    DISCRETE_GPU("it is the first discrete GPU"),
    INTEGRATED_GPU("it is the first GPU with a driver of its own"),
    INDIRECT_GPU("no GPU has a driver of its own"),
    NO_GPU("it is the first OpenCL device that is not emulated, and there is no GPU"),
    SOFTWARE("there are only emulated devices");

    private final String reason;

    Rank(String reason) {
      this.reason = reason;
    }
  }

  private static final List<String> KINDS = List.of("", "opencl", "gpu", "cpu");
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
      Log.debug("Kiln chooses " + explain(request, best, devices));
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
    Device bestByName = null;
    for (Device device : devices) {
      if (matches(device, wanted)) {
        best = better(best, device, devices);
        if (!KINDS.contains(wanted) && contains(device.name(), wanted)) {
          bestByName = better(bestByName, device, devices);
        }
      }
    }
    // A layer's "AMD Radeon" must not beat the same GPU as "gfx1100" on AMD's platform.
    return bestByName == null || rank(bestByName, devices) == Rank.INDIRECT_GPU ? best : bestByName;
  }

  /** Names the chosen device, and says why it is that. */
  static String explain(String request, Device chosen, List<Device> devices) {
    String reason =
        request.isEmpty()
            ? rank(chosen, devices).reason
            : "kiln.device or KILN_DEVICE asks for \"" + request + "\"";
    return chosen + ", because " + reason + ".";
  }

  private static boolean matches(Device device, String wanted) {
    return switch (wanted) {
      case "", "opencl" -> true;
      case "gpu" -> device.isGpu();
      case "cpu" -> device.info().kind() == DeviceInfo.Kind.CPU;
      default ->
          contains(device.toString(), wanted) || (wanted.equals("pocl") && device.info().isPocl());
    };
  }

  private static boolean contains(String text, String wanted) {
    return text.toLowerCase(Locale.ROOT).contains(wanted);
  }

  /** The first wins a tie, unless only the second is a discrete GPU. */
  private static Device better(@Nullable Device first, Device second, List<Device> devices) {
    if (first == null) {
      return second;
    }
    Rank rank = rank(second, devices);
    int order = rank.compareTo(rank(first, devices));
    if (order == 0 && rank == Rank.INDIRECT_GPU) {
      order = Boolean.compare(first.info().discrete(), second.info().discrete());
    }
    return order < 0 ? second : first;
  }

  private static Rank rank(Device device, List<Device> devices) {
    DriverKind driver = DriverKind.of(device.info());
    if (driver == DriverKind.SOFTWARE) {
      return Rank.SOFTWARE;
    } else if (!device.isGpu()) {
      return Rank.NO_GPU;
    } else if (driver == DriverKind.LAYER
        || (driver == DriverKind.GENERAL && hasMakersDriver(device, devices))) {
      return Rank.INDIRECT_GPU;
    }
    return device.info().discrete() ? Rank.DISCRETE_GPU : Rank.INTEGRATED_GPU;
  }

  /** Platforms disagree on a GPU's name, and on whether it is discrete, but not on its maker. */
  private static boolean hasMakersDriver(Device gpu, List<Device> devices) {
    Maker maker = Maker.of(gpu.info());
    for (Device other : devices) {
      if (maker != null
          && Maker.of(other.info()) == maker
          && DriverKind.of(other.info()) == DriverKind.MAKERS) {
        return true;
      }
    }
    return false;
  }

  private static String noMatch(String request, List<Device> devices, List<String> problems) {
    StringBuilder text =
        new StringBuilder("No device matches \"")
            .append(request)
            .append("\", from kiln.device or KILN_DEVICE. The devices are: ");
    for (Device device : devices) {
      text.append(device).append(", ");
    }
    text.append(Device.jvm())
        .append(". Use gpu, cpu, opencl, jvm or part of the name of a device or platform.");
    return text + cures(devices, problems);
  }

  private static String cures(List<Device> devices, List<String> problems) {
    if (problems.isEmpty()) {
      return devices.isEmpty() ? " " + SetupFaults.INSTALL_A_DRIVER : "";
    }
    return " " + String.join(" ", problems);
  }
}
