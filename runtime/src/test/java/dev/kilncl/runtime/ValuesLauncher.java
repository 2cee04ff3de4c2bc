package dev.kilncl.runtime;

import dev.kilncl.runtime.Values.Color;
import dev.kilncl.runtime.Values.Even;
import dev.kilncl.runtime.Values.Mixed;
import dev.kilncl.runtime.Values.Point;
import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import dev.kilncl.runtime.launch.Launch;
import dev.kilncl.runtime.launch.Launchpad;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;

/** Stands in for a generated launcher. An array argument is a Java array or a device array. */
final class ValuesLauncher {
  private static final KernelClass KERNELS = new Compiled(UnaryOperator.identity());

  private final Launchpad launchpad;

  ValuesLauncher(DeviceContext context) {
    launchpad = KERNELS.on(context);
  }

  /** Uses an edited descriptor, as if it had been compiled against other classes. */
  ValuesLauncher(DeviceContext context, String from, String to) {
    launchpad = new Compiled(text -> text.replace(from, to)).on(context);
  }

  void shift(int n, Object in, Object out) {
    try (Launch launch = launchpad.prepare(0)) {
      FixtureLauncher.arrays(launch.extent(n), in, out).run();
    }
  }

  void fill(int n, Point p, Color color, Point[] points, Color[][] colors) {
    try (Launch launch = launchpad.prepare(1)) {
      launch.extent(n).value(p).value(color).array(points).array(colors).run();
    }
  }

  void number(int count, int n, Object plain, Object evens) {
    try (Launch launch = launchpad.prepare(2)) {
      FixtureLauncher.arrays(launch.extent(count).scalar(n), plain, evens).run();
    }
  }

  void layer(int n, int[][][] cube, int[][] out, int[] bias) {
    try (Launch launch = launchpad.prepare(3)) {
      launch.extent(n).array(cube).array(out).array(bias).run();
    }
  }

  Point total(int n, Object points) {
    try (Launch launch = launchpad.prepare(4)) {
      return (Point) FixtureLauncher.arrays(launch.extent(n), points).reduce();
    }
  }

  int last(int n) {
    try (Launch launch = launchpad.prepare(5)) {
      return (int) launch.extent(n).reduce();
    }
  }

  void fail(int site) {
    try (Launch launch = launchpad.prepare(6)) {
      launch.extent(4).scalar(site).run();
    }
  }

  void say(int n, Object fails) {
    try (Launch launch = launchpad.prepare(7)) {
      FixtureLauncher.arrays(launch.extent(n), fails).run();
    }
  }

  /** Returns, from an OpenCL device, the two assertion options and the size of a group. */
  int[] probe(int n) {
    int[] out = new int[3];
    try (Launch launch = launchpad.prepare(8)) {
      launch.extent(n).array(out).run();
    }
    return out;
  }

  private static final class Compiled extends KernelClass {
    private final UnaryOperator<String> edit;

    Compiled(UnaryOperator<String> edit) {
      super(
          Values.class.getName(),
          "Values",
          "shift(int,Mixed[],Mixed[])",
          "fill(int,Point,Color,Point[],Color[][])",
          "number(int,int,int[],Even[])",
          "layer(int,int[][][],int[][],int[])",
          "total(int,Point[])",
          "last(int)",
          "fail(int,int)",
          "say(int,int[])",
          "probe(int,int[])");
      this.edit = edit;
    }

    @Override
    protected InputStream open(String name) {
      try (InputStream stream = Values.class.getResourceAsStream(name)) {
        String text = new String(stream.readAllBytes(), StandardCharsets.US_ASCII);
        return new ByteArrayInputStream(
            (name.endsWith(".kiln") ? edit.apply(text) : text).getBytes(StandardCharsets.US_ASCII));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    protected MethodHandles.Lookup lookup() {
      throw new AssertionError("An unnamed module is open");
    }

    @Override
    protected Object combine(int kernel, Object a, Object b) {
      return kernel == 4 ? Values.add((Point) a, (Point) b) : (Object) Math.max((int) a, (int) b);
    }

    @Override
    protected void runOnJvm(int kernel, JvmWork work) {
      while (work.next()) {
        int i = (int) work.start(0);
        try {
          Object total = null;
          for (; i < work.end(); i++) {
            Object value = call(kernel, work, i);
            total = total == null ? value : combine(kernel, total, value);
          }
          if (total != null) {
            work.result(total);
          }
        } catch (RuntimeException | Error e) {
          work.fail(e, i);
        }
      }
    }

    private static Object call(int kernel, JvmWork work, int i) {
      switch (kernel) {
        case 0 -> ((Mixed[]) work.argument(2))[i] = Values.shifted(((Mixed[]) work.argument(1))[i]);
        case 1 ->
            Values.fill(
                i,
                (Point) work.argument(1),
                (Color) work.argument(2),
                (Point[]) work.argument(3),
                (Color[][]) work.argument(4));
        case 2 -> {
          ((int[]) work.argument(2))[i] = (int) work.argument(1);
          ((Even[]) work.argument(3))[i] = new Even((int) work.argument(1));
        }
        case 3 ->
            Values.layer(
                i,
                (int[][][]) work.argument(1),
                (int[][]) work.argument(2),
                (int[]) work.argument(3));
        case 4 -> {
          return ((Point[]) work.argument(1))[i];
        }
        case 5 -> {
          return i;
        }
        case 6 -> Values.fail(i, (int) work.argument(1));
        case 7 -> Values.say((int[]) work.argument(1));
        default -> {}
      }
      return null;
    }
  }
}
