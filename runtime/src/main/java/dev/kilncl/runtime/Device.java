package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.driver.ArgumentLimit;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Discovery;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Fence;
import dev.kilncl.runtime.internal.driver.Foreign;
import dev.kilncl.runtime.internal.driver.GroupSupport;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Location;
import dev.kilncl.runtime.internal.jvm.JvmBackend;
import dev.kilncl.runtime.internal.opencl.OpenClBackend;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceMemory;
import dev.kilncl.runtime.internal.process.DriverTask;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Something that runs kernels: an OpenCL device, or the JVM itself. Devices need no closing. */
public final class Device {
  private static final Device JVM = new Device(null, describeJvm());

  private final @Nullable Driver driver;
  private final DeviceInfo info;
  private final DeviceMemory memory;

  /** Whether this is a sub-device, which may be gone once its adopted context is closed. */
  private final boolean isPart;

  /** Made on first need. Guarded by the lock, since users may synchronize on a device. */
  private @Nullable ResidentContext resident;

  private final Object residentLock = new Object();

  Device(Driver driver) {
    this(driver, driver.info());
  }

  private Device(@Nullable Driver driver, DeviceInfo info) {
    this(driver, info, new DeviceMemory(info.memoryBytes()), false);
  }

  private Device(@Nullable Driver driver, DeviceInfo info, DeviceMemory memory, boolean isPart) {
    this.driver = driver;
    this.info = info;
    this.memory = memory;
    this.isPart = isPart;
  }

  /**
   * Returns the OpenCL devices of all platforms. Without a working driver the list is empty. The
   * first call loads the drivers, and all calls return the same list.
   *
   * @throws KilnInterruptedException if the thread is interrupted before the drivers have answered.
   *     They go on loading, and a later call gets their answer.
   */
  public static List<Device> all() {
    return Installed.get().devices();
  }

  /**
   * Returns the device that runs the kernels' own Java methods on all cores.
   *
   * <p>A launch that waits runs on the calling thread and the common fork-join pool, and cannot be
   * interrupted. Any other runs on its queue's daemon thread and that pool, unless it comes from a
   * static initialiser: then it runs on the caller alone. {@code fill} and {@code copyFrom} wait.
   *
   * <p>Java arrays are used in place, so a faulted launch may have written some of their elements.
   * Slices and {@link DeviceValue}s are copied for each launch, so the constructor of a record that
   * holds arrays must accept what kernels have written. Two that overlap only in part, or in
   * different shapes, are refused with {@link IllegalArgumentException} if the kernel writes one
   * and uses the other.
   *
   * <p>Once a kernel has faulted often, HotSpot omits the details: the message then lacks the bad
   * index and the length, and the top frame is the kernel's first line.
   */
  public static Device jvm() {
    return JVM;
  }

  /**
   * Returns a GPU, else another OpenCL device, else the JVM device with one logged warning. A
   * maker's driver comes before a layer over another API, and software that poses as a GPU last.
   *
   * <p>The system property {@code kiln.device}, or else the environment variable {@code
   * KILN_DEVICE}, overrides the choice: {@code gpu}, {@code cpu}, {@code opencl}, {@code jvm}, or
   * part of the name of a device or of its platform, in any case.
   *
   * <p>In full, the order is: a discrete GPU; an integrated one; a GPU behind OpenCLOn12, clvk,
   * ANGLE or Mesa's zink, D3D12 and virgl, or on Mesa or PoCL where its maker's driver offers a GPU
   * too; another device; an emulated one, such as llvmpipe, SwiftShader or Oclgrind. Names of
   * platforms, or {@code NAME (PLATFORM)} as a device prints itself, count in the override if no
   * device's name matches, or only that of a GPU of the third kind.
   *
   * @throws KilnException if no device matches the override
   * @throws KilnInterruptedException as {@link #all()} does
   */
  public static Device best() {
    String request = DeviceSelection.request();
    // Asking for the JVM must not load a driver.
    if (DeviceSelection.asksForJvm(request)) {
      return JVM;
    }
    Installed installed = Installed.get();
    return DeviceSelection.choose(request, installed.devices(), installed.problems());
  }

  /**
   * Returns the device at an address, such as a cluster's scheduler gives a task. It never falls
   * back to another device, and {@code kiln.device} does not override it.
   *
   * <ul>
   *   <li>{@code 1}: the GPU with that index in {@code nvidia-smi}, or else in the order of the PCI
   *       bus;
   *   <li>a UUID, with or without {@code GPU-} or {@code MIG-} before it;
   *   <li>{@code 0000:3b:00.0}: a PCI address;
   *   <li>{@code opencl:1}: that position in {@link #all()}, which need not hold a GPU.
   * </ul>
   *
   * @throws IllegalArgumentException if the address has none of these forms
   * @throws KilnException listing the devices, if none is there or Kiln cannot be sure which
   * @throws KilnInterruptedException as {@link #all()} does
   */
  public static Device forAddress(String address) {
    Objects.requireNonNull(address, "address");
    Installed installed = Installed.get();
    return Addresses.of(installed.devices(), installed.problems()).find(address);
  }

  /** Returns the name that the driver reports, or {@code JVM}. */
  public String name() {
    return info.name();
  }

  /** Returns whether this is an OpenCL device, as all but {@link #jvm()} are. */
  public boolean isOpenCl() {
    return driver != null;
  }

  /** Returns whether the driver calls this device a GPU. */
  public boolean isGpu() {
    return info.kind() == DeviceInfo.Kind.GPU;
  }

  /** Returns the number of a GPU's multiprocessors, or of a CPU's hardware threads. */
  public int computeUnits() {
    return info.computeUnits();
  }

  /** Returns the size of the device's memory; for the JVM device, of the largest heap. */
  public long memoryBytes() {
    return info.memoryBytes();
  }

  /** Returns the size of the largest single array that the device allows. */
  public long maxArrayBytes() {
    return info.maxAllocationBytes();
  }

  /** Returns the most work-items that a group may have. A demanding kernel may be allowed fewer. */
  public int maxGroupSize() {
    return info.maxGroupSize();
  }

  /** Returns how much local memory a group has, for its arrays and its collective operations. */
  public long localMemoryBytes() {
    return info.groups().localBytes();
  }

  /**
   * Returns whether kernels that use {@code Atomics} on {@code long} or {@code double} can run
   * here.
   */
  public boolean supportsLongAtomics() {
    return info.groups().longAtomics();
  }

  /** Returns whether kernels that call {@code Atomics.fence()} can run here. */
  public boolean supportsFence() {
    return info.groups().fence() != Fence.NONE;
  }

  /**
   * Returns whether a group that has started is known to keep running while others spin. Only then
   * may one group wait for another, and only for one that it knows to have started.
   */
  public boolean letsGroupsWait() {
    return info.groups().ptx() > 0 || !isOpenCl();
  }

  /** Returns whether {@code Tiles} runs on tensor cores here. Elsewhere it works, but slowly. */
  public boolean acceleratesTiles() {
    return info.groups().acceleratesTiles();
  }

  /** Returns whether kernels that compute with {@code double} can run here. */
  public boolean supportsDoubles() {
    return info.doubles();
  }

  /** Returns whether the device, unlike Java, may treat subnormal floats as zero. */
  public boolean flushesSubnormals() {
    return !info.subnormals();
  }

  /** Returns the name and the platform, for people to read. */
  @Override
  public String toString() {
    return info.name() + " (" + info.platform() + ")";
  }

  DeviceInfo info() {
    return info;
  }

  Location locate() {
    return Location.of(Objects.requireNonNull(driver));
  }

  ResidentContext resident() {
    synchronized (residentLock) {
      if (resident == null) {
        resident = new ResidentContext(this);
      }
      return resident;
    }
  }

  /** Returns a sub-device, whose arrays count against this device's memory. */
  Device part(Driver partDriver) {
    return new Device(partDriver, partDriver.info(), memory, true);
  }

  Backend openBackend() {
    if (isPart) {
      throw new IllegalArgumentException(
          "device is a part of "
              + name()
              + " that other code owns. Make a context on it there, and use JoclInterop.adopt.");
    }
    return driver == null ? JvmBackend.open() : OpenClBackend.open(driver, memory);
  }

  Backend adoptBackend(OpenClBackend.Adopted adopted) {
    return OpenClBackend.adopt(Objects.requireNonNull(driver), memory, adopted);
  }

  boolean is(Handle device) {
    return driver != null && Foreign.drives(driver, device);
  }

  private static DeviceInfo describeJvm() {
    long heap = Runtime.getRuntime().maxMemory();
    return new DeviceInfo(
        JvmBackend.NAME,
        "Java " + System.getProperty("java.version"),
        System.getProperty("java.vm.version", ""),
        DeviceInfo.Kind.OTHER,
        /* discrete= */ false,
        Runtime.getRuntime().availableProcessors(),
        heap,
        heap,
        JvmBackend.MAX_GROUP_SIZE,
        Collections.nCopies(3, JvmBackend.MAX_GROUP_SIZE),
        /* doubles= */ true,
        /* subnormals= */ true,
        /* exactDivideSqrt= */ true,
        new GroupSupport(
            heap,
            /* longAtomics= */ true,
            /* ptx= */ 0,
            /* intelSubGroups= */ false,
            Fence.OF_DRIVER),
        ArgumentLimit.NONE);
  }

  /** What the one discovery found. */
  record Installed(List<Device> devices, List<String> problems) {
    private static @Nullable DriverTask<Installed> search;

    static Installed get() {
      return search().await(Deadline.NONE);
    }

    /** A search fails only when the JVM is short of something, so that is not final. */
    private static synchronized DriverTask<Installed> search() {
      if (search == null || search.hasFailed()) {
        search =
            new DriverTask<Installed>("the OpenCL drivers to load and list their devices") {
              @Override
              protected Installed run() {
                return of(Discovery.run());
              }
            }.start();
      }
      return search;
    }

    private static Installed of(Discovery discovery) {
      List<Device> devices = new ArrayList<>();
      for (Driver driver : discovery.drivers()) {
        devices.add(new Device(driver));
      }
      return new Installed(List.copyOf(devices), discovery.problems());
    }
  }
}
