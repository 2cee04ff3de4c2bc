package dev.kilncl.benchmarks.costs;

import dev.kilncl.benchmarks.harness.Aparapi;
import dev.kilncl.benchmarks.harness.PlainOpenCl;
import dev.kilncl.runtime.DeviceContext;
import org.jocl.cl_mem;

/** A whole program, which prints one result of saxpy and then the time at which it had that. */
public final class FirstResult {
  private static final int LENGTH = 4096;

  private FirstResult() {}

  /** Takes the name of a team and that of a device. */
  public static void main(String[] args) {
    float[] x = new float[LENGTH];
    float[] y = new float[LENGTH];
    x[1] = 1;
    switch (args[0]) {
      case "KILN" -> WithKiln.run(x, y);
      case "JOCL" -> WithJocl.run(args[1], x, y);
      default -> WithAparapi.run(args[1], x, y);
    }
  }

  private static void report(float[] y) {
    long now = System.currentTimeMillis();
    System.out.println(y[1]);
    System.out.println(now);
  }

  // Each rival has its own class, so that none loads another's.

  private static final class WithKiln {
    static void run(float[] x, float[] y) {
      try (DeviceContext context = DeviceContext.open()) {
        LaunchesLauncher.on(context).saxpy(LENGTH, Launches.A, x, y);
        report(y);
      }
    }
  }

  private static final class WithJocl {
    static void run(String device, float[] x, float[] y) {
      try (PlainOpenCl plain = PlainOpenCl.open(device)) {
        cl_mem dy = plain.upload(y);
        plain.enqueue(
            plain.kernel(plain.build("saxpy.cl", false), "saxpy", Launches.A, plain.upload(x), dy),
            new long[] {LENGTH},
            new long[] {256});
        plain.read(dy, y);
        report(y);
      }
    }
  }

  private static final class WithAparapi {
    static void run(String device, float[] x, float[] y) {
      try (Aparapi aparapi = Aparapi.open(device).orElseThrow()) {
        var kernel = new Launches.InAparapi(x, y);
        aparapi.compile(kernel);
        kernel.execute(aparapi.range(new long[] {LENGTH}, new long[] {256}));
        report(y);
      }
    }
  }
}
