package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.Daemons;
import dev.kilncl.runtime.internal.cache.DiskCache;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.MissingDrivers;
import dev.kilncl.runtime.internal.driver.SetupFaults;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runtime jar's command: says what Kiln finds on this machine, tests it, and gives cures. */
final class Doctor {
  private static final String USAGE =
      """
      Usage: java -jar kiln-runtime.jar
      Lists the devices, says which one Kiln chooses, tests each, and gives cures for what is missing.
      KILN_DEVICE or -Dkiln.device chooses as in any program: gpu, cpu, opencl, jvm, or part of
      the name of a device or platform.
      The exit status is 0 if the chosen device works, and 1 if it fails or the JVM only stands in.""";

  private static final long PATIENCE_SECONDS = 120;

  private final PrintStream out;
  private final List<String> cures = new ArrayList<>();

  Doctor(PrintStream out) {
    this.out = out;
  }

  public static void main(String[] arguments)
      throws InterruptedException, IOException, ReflectiveOperationException {
    ClassLoader complete = Dependencies.loader();
    if (complete != null) {
      Method main = complete.loadClass(Doctor.class.getName()).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) arguments);
    } else if (arguments.length == 0) {
      Device.Installed installed = Device.Installed.get();
      boolean isWell =
          new Doctor(System.out)
              .examine(installed.devices(), installed.problems(), DeviceSelection.request());
      System.exit(isWell ? 0 : 1);
    } else if (List.of("-h", "--help").contains(arguments[0])) {
      System.out.println(USAGE);
    } else {
      System.err.println(USAGE);
      System.exit(2);
    }
  }

  /** Prints the report, and returns whether programs would run as their user means them to. */
  boolean examine(List<Device> devices, List<String> problems, String request)
      throws InterruptedException {
    out.printf(
        "Java %s on %s %s%nDisk cache: %s%n",
        System.getProperty("java.version"),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        DiskCache.describe());
    cures.addAll(problems);
    cures.addAll(
        MissingDrivers.find(
            Path.of("/sys/bus/pci/devices"),
            devices.stream().map(Device::info).toList(),
            System.getenv()));
    List<Device> working = new ArrayList<>();
    String platform = "";
    for (Device device : Stream.concat(devices.stream(), Stream.of(Device.jvm())).toList()) {
      if (!device.info().platform().equals(platform)) {
        platform = device.info().platform();
        out.printf("%nPlatform: %s%n", platform);
      }
      describe(device, devices.indexOf(device));
      if (passes(device)) {
        working.add(device);
      }
    }
    Device chosen = choose(request, devices);
    if (!cures.isEmpty()) {
      out.printf("%nWhat to do:%n");
      cures.forEach(cure -> out.println("- " + cure));
    }
    return working.contains(chosen);
  }

  private void describe(Device device, int position) {
    DeviceInfo info = device.info();
    out.println("  Device: " + device.name());
    if (device.isOpenCl()) {
      row(
          "kind",
          (info.discrete() && device.isGpu() ? "discrete " : "")
              + (info.kind() == DeviceInfo.Kind.OTHER ? "accelerator" : info.kind()));
      row("version", info.version());
      row("address", "opencl:" + position);
    }
    row("compute units", device.computeUnits());
    row(
        "memory",
        (device.memoryBytes() >> 20)
            + " MiB, and "
            + (device.maxArrayBytes() >> 20)
            + " MiB in one array");
    row(
        "groups",
        device.maxGroupSize()
            + " work-items"
            + (device.isOpenCl()
                ? ", " + (device.localMemoryBytes() >> 10) + " KiB of local memory"
                : ""));
    row("doubles", device.supportsDoubles() ? "yes" : "no");
    row("subnormal floats", device.flushesSubnormals() ? "may become zero" : "yes");
    row("64-bit atomics", device.supportsLongAtomics() ? "yes" : "no");
    row("tensor cores", device.acceleratesTiles() ? "yes" : "no");
  }

  private void row(String name, Object value) {
    out.println(label(name) + value);
  }

  private static String label(String name) {
    return String.format("    %-18s", name);
  }

  private boolean passes(Device device) throws InterruptedException {
    // If the driver crashes, the last line says where.
    out.print(label("self-test"));
    out.flush();
    SelfTest test = new SelfTest();
    FutureTask<Boolean> outcome = new FutureTask<>(() -> test.run(device), true);
    Daemons.newThread("kiln-self-test", outcome).start();
    String failure;
    Throwable cause = null;
    try {
      outcome.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
      out.println("passed");
      return true;
    } catch (ExecutionException e) {
      cause = e.getCause();
      failure = String.valueOf(cause);
    } catch (TimeoutException e) {
      failure = "no answer in " + PATIENCE_SECONDS + " s";
    }
    out.println("FAILED while " + test.step() + ": " + failure);
    outcome.cancel(true);
    cures.add(device.name() + " failed the self-test. " + cure(device, cause));
    return false;
  }

  private static String cure(Device device, @Nullable Throwable failure) {
    if (failure instanceof NoClassDefFoundError) {
      return "Put kiln-annotations on the class path, or beside this jar.";
    } else if (!device.isOpenCl()) {
      return "See that the JVM has memory and threads to spare.";
    }
    return Objects.requireNonNullElse(
        SetupFaults.cannotBuild(device.info()),
        "See that no other program fills it, and update its driver; or choose another device with KILN_DEVICE.");
  }

  /** Returns null unless a program would get a device without an error or a warning. */
  private @Nullable Device choose(String request, List<Device> devices) {
    Device chosen =
        DeviceSelection.asksForJvm(request)
            ? Device.jvm()
            : DeviceSelection.match(request, devices);
    out.println();
    if (chosen != null) {
      out.println("Kiln chooses " + DeviceSelection.explain(request, chosen, devices));
    } else if (request.isEmpty()) {
      out.println("Kiln falls back to the JVM, because there is no OpenCL device.");
    } else {
      out.println("Kiln has no device: none matches \"" + request + "\".");
      cures.add(
          "Unset kiln.device and KILN_DEVICE, or set them to gpu, cpu, opencl, jvm or part of the name of a device or platform above.");
    }
    return chosen;
  }
}
