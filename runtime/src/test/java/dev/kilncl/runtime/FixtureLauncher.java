package dev.kilncl.runtime;

import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import dev.kilncl.runtime.launch.Launch;
import dev.kilncl.runtime.launch.Launchpad;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/** Stands in for a generated launcher. An array argument is a Java array or a device array. */
final class FixtureLauncher {
  private static final KernelClass KERNELS = new Compiled();

  private final Launchpad launchpad;

  FixtureLauncher(DeviceContext context) {
    launchpad = KERNELS.on(context);
  }

  FixtureLauncher(DeviceQueue queue) {
    launchpad = KERNELS.on(queue);
  }

  void saxpy(int n, float a, Object x, Object y) {
    try (Launch launch = launchpad.prepare(0)) {
      arrays(launch.extent(n).scalar(a), x, y).run();
    }
  }

  void divide(int n, Object in, Object out) {
    try (Launch launch = launchpad.prepare(1)) {
      arrays(launch.extent(n), in, out).run();
    }
  }

  void increment(int n, Object in, Object out) {
    try (Launch launch = launchpad.prepare(2)) {
      arrays(launch.extent(n), in, out).run();
    }
  }

  long sum(int n, Object in) {
    try (Launch launch = launchpad.prepare(3)) {
      return (long) arrays(launch.extent(n), in).reduce();
    }
  }

  long series(long n) {
    try (Launch launch = launchpad.prepare(4)) {
      return (long) launch.extent(n).reduce();
    }
  }

  void place(int height, int width, Object row, Object out) {
    try (Launch launch = launchpad.prepare(5)) {
      arrays(launch.extent(height).extent(width), row, out).run();
    }
  }

  long[] scalars(boolean z, byte b, short s, char c, int n, long l, float f, double d) {
    long[] out = new long[8];
    try (Launch launch = launchpad.prepare(6)) {
      launch
          .extent(1)
          .scalar(z)
          .scalar(b)
          .scalar(s)
          .scalar(c)
          .scalar(n)
          .scalar(l)
          .scalar(f)
          .scalar(d)
          .array(out)
          .run();
    }
    return out;
  }

  void broken(int n) {
    try (Launch launch = launchpad.prepare(7)) {
      launch.extent(n).run();
    }
  }

  static Launch arrays(Launch launch, Object... arrays) {
    for (Object array : arrays) {
      if (array instanceof DeviceArray onDevice) {
        launch.array(onDevice);
      } else {
        launch.array(array);
      }
    }
    return launch;
  }

  private static final class Compiled extends KernelClass {
    Compiled() {
      super(
          Fixture.class.getName(),
          "Fixture",
          "saxpy(int,float,float[],float[])",
          "divide(int,int[],int[])",
          "increment(int,int[],int[])",
          "sum(int,int[])",
          "series(long)",
          "place(int,int,int[],int[])",
          "scalars(int,boolean,byte,short,char,int,long,float,double,long[])",
          "broken(int)");
    }

    @Override
    protected InputStream open(String name) {
      return FixtureLauncher.class.getResourceAsStream(name);
    }

    @Override
    protected MethodHandles.Lookup lookup() {
      return MethodHandles.lookup();
    }

    @Override
    protected void runOnJvm(int kernel, JvmWork work) {
      while (work.next()) {
        long i = work.start(work.axis());
        try {
          long total = 0;
          for (; i < work.end(); i++) {
            total += call(kernel, work, i);
          }
          if (kernel == 3 || kernel == 4) {
            work.result(total);
          }
        } catch (RuntimeException | Error e) {
          work.fail(e, work.axis() == 0 ? new long[] {i} : new long[] {work.start(0), i});
        }
      }
    }

    private static long call(int kernel, JvmWork work, long index) {
      int i = (int) index;
      switch (kernel) {
        case 0 ->
            Fixture.saxpy(
                i,
                (float) work.argument(1),
                (float[]) work.argument(2),
                (float[]) work.argument(3));
        case 1 -> Fixture.divide(i, (int[]) work.argument(1), (int[]) work.argument(2));
        case 2 -> Fixture.increment(i, (int[]) work.argument(1), (int[]) work.argument(2));
        case 3 -> {
          return ((int[]) work.argument(1))[i];
        }
        case 4 -> {
          return index;
        }
        case 5 ->
            Fixture.place(
                (int) work.start(0), i, (int[]) work.argument(2), (int[]) work.argument(3));
        case 6 -> {
          long[] values = {
            (boolean) work.argument(1) ? 1 : 0,
            (byte) work.argument(2),
            (short) work.argument(3),
            (char) work.argument(4),
            (int) work.argument(5),
            (long) work.argument(6),
            (long) (float) work.argument(7),
            (long) (double) work.argument(8)
          };
          System.arraycopy(values, 0, work.argument(9), 0, values.length);
        }
        default -> Fixture.broken(i);
      }
      return 0;
    }
  }
}
