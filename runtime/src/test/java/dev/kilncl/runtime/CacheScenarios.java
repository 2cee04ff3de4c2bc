package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Foreign;
import dev.kilncl.runtime.internal.driver.Handle;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** The child JVMs of {@link DiskCacheTest}, and the command behind the figures in docs/cache.md. */
public final class CacheScenarios {
  private CacheScenarios() {}

  public static void main(String[] arguments) throws InterruptedException {
    switch (arguments[0]) {
      case "once" -> report(DeviceContext.open(storing().device()));
      case "together" -> {
        DeviceContext context = DeviceContext.open(storing().device());
        System.out.println("ready");
        Children.awaitParent();
        report(context);
      }
      case "second-device" -> onSecondDevice();
      case "endless-store" -> endlessStore();
      case "time" -> time();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  /** Launches once, closes the context, and says what came of it. */
  static String launchAndClose(DeviceContext context) {
    try (context) {
      long sum = new FixtureLauncher(context).series(4);
      ContextStats stats = context.stats();
      return "sum " + sum + ", built " + stats.programsBuilt() + ", hits " + stats.diskCacheHits();
    } finally {
      awaitStores();
    }
  }

  static void awaitStores() {
    Eventually.assertEquals(
        "whether a store goes on",
        false,
        () ->
            Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().endsWith("DriverTask$Runner")));
  }

  /** Returns a device whose driver gives a binary only once a latch has opened. */
  static Device held(WatchedDriver driver, CountDownLatch asked, CountDownLatch released) {
    return TestDevices.through(
        (proxy, method, arguments) -> {
          if (method.getName().equals("binary")) {
            asked.countDown();
            released.await();
          }
          return driver.invoke(proxy, method, arguments);
        });
  }

  static DeviceInfo renamed(String beforePlatform, String afterVersion) {
    DeviceInfo real = TestDevices.driver().info();
    return new DeviceInfo(
        real.name(),
        beforePlatform + real.platform(),
        real.version() + afterVersion,
        real.kind(),
        real.discrete(),
        real.computeUnits(),
        real.memoryBytes(),
        real.maxAllocationBytes(),
        real.maxGroupSize(),
        real.maxItems(),
        real.doubles(),
        real.subnormals(),
        real.exactDivideSqrt(),
        real.groups(),
        real.arguments());
  }

  /** Kiln stores no binaries of PoCL's, but they serve to test the cache. */
  private static WatchedDriver storing() {
    return new WatchedDriver(renamed("Not PoCL: ", ""));
  }

  private static void endlessStore() throws InterruptedException {
    CountDownLatch asked = new CountDownLatch(1);
    DeviceContext context = DeviceContext.open(held(storing(), asked, new CountDownLatch(1)));
    System.out.println(new FixtureLauncher(context).series(4));
    asked.await();
  }

  private static void report(DeviceContext context) {
    System.out.println(launchAndClose(context));
  }

  /** Adopts a context of two devices twice, where PoCL has been told to offer two. */
  private static void onSecondDevice() {
    Device.all();
    int[] count = new int[1];
    CL.clGetPlatformIDs(0, null, count);
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    CL.clGetPlatformIDs(platforms.length, platforms, null);
    for (cl_platform_id platform : platforms) {
      cl_device_id[] devices = new cl_device_id[2];
      if (CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_CPU, 2, devices, count) == CL.CL_SUCCESS
          && count[0] == 2) {
        cl_context both = CL.clCreateContext(null, 2, devices, null, null, null);
        Handle second = Foreign.borrow(devices[1], "device");
        Device device =
            new WatchedDriver(Foreign.driverFor(second), renamed("Not PoCL: ", "")).device();
        report(JoclInterop.adopt(device, Foreign.borrow(both, "context"), second, null));
        report(JoclInterop.adopt(device, Foreign.borrow(both, "context"), second, null));
        CL.clReleaseContext(both);
      }
    }
  }

  private static void time() {
    DeviceContext context = DeviceContext.open(Children.openCl());
    FixtureLauncher launcher = new FixtureLauncher(context);
    long start = System.nanoTime();
    launcher.series(4);
    long launched = System.nanoTime();
    long hits = context.stats().diskCacheHits();
    context.close();
    long closed = System.nanoTime();
    System.out.printf(
        "first launch %d ms, close %d ms, hits %d%n",
        TimeUnit.NANOSECONDS.toMillis(launched - start),
        TimeUnit.NANOSECONDS.toMillis(closed - launched),
        hits);
  }
}
