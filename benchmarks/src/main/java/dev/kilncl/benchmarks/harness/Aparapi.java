package dev.kilncl.benchmarks.harness;

import com.aparapi.Config;
import com.aparapi.Range;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.exception.CompileFailedException;
import com.aparapi.exception.QueryFailedException;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.opencl.OpenCLPlatform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs Aparapi's kernels on one OpenCL device, and never on Java threads in its place. */
public final class Aparapi implements AutoCloseable {
  /** It warns of each class file from Java 11 on. */
  private static final Logger LOG = Logger.getLogger(Config.getLoggerName());

  private static final Map<String, Optional<OpenCLDevice>> DEVICES = new HashMap<>();

  private final OpenCLDevice device;
  private final List<com.aparapi.Kernel> kernels = new ArrayList<>();

  private Aparapi(OpenCLDevice device) {
    this.device = device;
  }

  /** Returns nothing where Aparapi has no native library, or does not see the device. */
  public static Optional<Aparapi> open(String name) {
    LOG.setLevel(Level.SEVERE);
    return DEVICES.computeIfAbsent(name, Aparapi::find).map(Aparapi::new);
  }

  private static Optional<OpenCLDevice> find(String name) {
    return OpenCLPlatform.getUncachedOpenCLPlatforms().stream()
        .flatMap(platform -> platform.getOpenCLDevices().stream())
        .filter(device -> device.getName().trim().equals(name))
        .findFirst();
  }

  /** Builds a kernel, which is disposed with this. Returns the most work-items in its groups. */
  public int compile(com.aparapi.Kernel kernel) {
    kernels.add(kernel);
    KernelManager.instance().setPreferredDevices(kernel, new LinkedHashSet<>(List.of(device)));
    try {
      kernel.compile(device);
      return kernel.getKernelMaxWorkGroupSize(device);
    } catch (CompileFailedException | QueryFailedException e) {
      throw new IllegalStateException("Aparapi cannot build " + kernel.getClass().getName(), e);
    }
  }

  public Range range(long[] grid, long[] group) {
    int[] all = Arrays.stream(grid).mapToInt(Math::toIntExact).toArray();
    int[] one = Arrays.stream(group).mapToInt(Math::toIntExact).toArray();
    return switch (all.length) {
      case 1 -> Range.create(device, all[0], one[0]);
      case 2 -> Range.create2D(device, all[0], all[1], one[0], one[1]);
      default -> Range.create3D(device, all[0], all[1], all[2], one[0], one[1], one[2]);
    };
  }

  @Override
  public void close() {
    kernels.forEach(com.aparapi.Kernel::dispose);
  }
}
