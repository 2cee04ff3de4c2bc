package dev.kilncl.runtime;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Discovery;
import dev.kilncl.runtime.internal.driver.Driver;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.function.Executable;

/** The devices that tests run on. Without an OpenCL device the tests fail: they never skip. */
final class TestDevices {
  /** For {@code @MethodSource}. */
  static final String EACH = "dev.kilncl.runtime.TestDevices#each";

  /** Whether tests run at their full size, and not at one that suits a small machine. */
  static final boolean FULL_SIZE = ChildJvm.REPEATS >= 100;

  /** How often to repeat a test that is itself thousands of racing calls. */
  static final int ROUNDS = Math.max(2, ChildJvm.REPEATS / 5);

  private static final Discovery DISCOVERY = Discovery.run();

  private TestDevices() {}

  static List<Device> each() {
    return List.of(openCl(), new WatchedDriver(asDiscreteGpu(true)).device(), Device.jvm());
  }

  static Device openCl() {
    return new Device(driver());
  }

  /** Returns a device whose driver's calls go to a handler. */
  static Device through(InvocationHandler driver) {
    return new Device(
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, driver));
  }

  /** Returns the driver of the best OpenCL device, or of the one that KILN_DEVICE names. */
  static Driver driver() {
    List<Device> devices = DISCOVERY.drivers().stream().map(Device::new).toList();
    String request = DeviceSelection.request();
    Device chosen =
        DeviceSelection.choose(
            request.isEmpty() || request.equals("jvm") ? "opencl" : request,
            devices,
            DISCOVERY.problems());
    return DISCOVERY.drivers().get(devices.indexOf(chosen));
  }

  /** Describes the real device so that a CPU takes a GPU's grids and pinned transfers. */
  static DeviceInfo asDiscreteGpu(boolean doubles) {
    DeviceInfo real = driver().info();
    return gpu(real.platform(), real.memoryBytes(), doubles);
  }

  /** Returns a description for each way in which the runtime treats a driver. */
  static List<DeviceInfo> treatments(long memoryBytes) {
    DeviceInfo real = driver().info();
    DeviceInfo asItIs =
        describe(
            real.name(),
            real.platform(),
            real.kind(),
            real.discrete(),
            memoryBytes,
            real.doubles());
    return real.isNvidia()
        ? List.of(asItIs)
        : List.of(asItIs, gpu("NVIDIA's ways on " + real.platform(), memoryBytes, real.doubles()));
  }

  static List<DeviceInfo> treatments() {
    return treatments(driver().info().memoryBytes());
  }

  static DeviceInfo gpu(String platform, long memoryBytes, boolean doubles) {
    String name = driver().info().name() + " as a GPU";
    return describe(name, platform, DeviceInfo.Kind.GPU, true, memoryBytes, doubles);
  }

  static DeviceInfo describe(
      String name,
      String platform,
      DeviceInfo.Kind kind,
      boolean discrete,
      long memoryBytes,
      boolean doubles) {
    DeviceInfo real = driver().info();
    return new DeviceInfo(
        name,
        platform,
        real.version(),
        kind,
        discrete,
        real.computeUnits(),
        memoryBytes,
        Math.min(real.maxAllocationBytes(), memoryBytes),
        real.maxGroupSize(),
        real.maxItems(),
        doubles,
        real.subnormals(),
        real.exactDivideSqrt(),
        real.groups(),
        real.arguments());
  }

  /** Runs a task on several threads at once, and fails with the first failure. */
  static void inParallel(int threads, IntConsumer task) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      CyclicBarrier start = new CyclicBarrier(threads);
      List<Future<?>> futures = new ArrayList<>();
      for (int t = 0; t < threads; t++) {
        int thread = t;
        futures.add(
            pool.submit(
                () -> {
                  start.await();
                  task.accept(thread);
                  return null;
                }));
      }
      for (Future<?> future : futures) {
        future.get(5, TimeUnit.MINUTES);
      }
    } finally {
      pool.shutdown();
    }
  }

  /** Returns the message of what an action must throw. */
  static String message(Class<? extends Throwable> type, Executable action) {
    return assertThrows(type, action).getMessage();
  }
}
