package dev.kilncl.runtime;

import java.util.concurrent.TimeUnit;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** The child JVMs of {@link DiskCacheTest}, and the command behind the figures in docs/cache.md. */
public final class CacheScenarios {
  private CacheScenarios() {}

  public static void main(String[] arguments) {
    switch (arguments[0]) {
      case "once" -> report(DeviceContext.open(Children.openCl()));
      case "together" -> {
        DeviceContext context = DeviceContext.open(Children.openCl());
        System.out.println("ready");
        Children.awaitParent();
        report(context);
      }
      case "second-device" -> onSecondDevice();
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
    }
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
        report(JoclInterop.adopt(both, devices[1]));
        report(JoclInterop.adopt(both, devices[1]));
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
