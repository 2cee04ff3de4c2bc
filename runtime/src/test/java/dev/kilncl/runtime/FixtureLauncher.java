package dev.kilncl.runtime;

import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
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
    launchpad.run(0, n, a, x, y);
  }

  void divide(int n, Object in, Object out) {
    launchpad.run(1, n, in, out);
  }

  void increment(int n, Object in, Object out) {
    launchpad.run(2, n, in, out);
  }

  long sum(int n, Object in) {
    return (long) launchpad.reduce(3, n, in);
  }

  void sumInto(DeviceLongs result, int n, Object in) {
    launchpad.reduceInto(3, result, n, in);
  }

  long series(long n) {
    return (long) launchpad.reduce(4, n);
  }

  void place(int height, int width, Object row, Object out) {
    launchpad.run(5, height, width, row, out);
  }

  long[] scalars(boolean z, byte b, short s, char c, int n, long l, float f, double d) {
    long[] out = new long[8];
    launchpad.run(6, 1, z, b, s, c, n, l, f, d, out);
    return out;
  }

  void broken(int n) {
    launchpad.run(7, n);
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
      long total = 0;
      for (long[] at = work.indices(); at[work.axis()] < work.end(); at[work.axis()]++) {
        total += call(kernel, work, at[work.axis()]);
      }
      if (kernel == 3 || kernel == 4) {
        work.result(total);
      }
    }

    private static long call(int kernel, JvmWork work, long index) {
      int i = (int) index;
      switch (kernel) {
        case 0 ->
            Fixture.saxpy(
                i,
                (float) work.arguments()[1],
                (float[]) work.arguments()[2],
                (float[]) work.arguments()[3]);
        case 1 -> Fixture.divide(i, (int[]) work.arguments()[1], (int[]) work.arguments()[2]);
        case 2 -> Fixture.increment(i, (int[]) work.arguments()[1], (int[]) work.arguments()[2]);
        case 3 -> {
          return ((int[]) work.arguments()[1])[i];
        }
        case 4 -> {
          return index;
        }
        case 5 ->
            Fixture.place(
                (int) work.indices()[0],
                i,
                (int[]) work.arguments()[2],
                (int[]) work.arguments()[3]);
        case 6 -> {
          long[] values = {
            (boolean) work.arguments()[1] ? 1 : 0,
            (byte) work.arguments()[2],
            (short) work.arguments()[3],
            (char) work.arguments()[4],
            (int) work.arguments()[5],
            (long) work.arguments()[6],
            (long) (float) work.arguments()[7],
            (long) (double) work.arguments()[8]
          };
          System.arraycopy(values, 0, work.arguments()[9], 0, values.length);
        }
        default -> Fixture.broken(i);
      }
      return 0;
    }
  }
}
