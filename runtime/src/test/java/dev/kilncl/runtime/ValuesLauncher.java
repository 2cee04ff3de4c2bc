package dev.kilncl.runtime;

import dev.kilncl.runtime.Values.Color;
import dev.kilncl.runtime.Values.Even;
import dev.kilncl.runtime.Values.Mixed;
import dev.kilncl.runtime.Values.Point;
import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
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
    launchpad.run(0, n, in, out);
  }

  void fill(int n, Point p, Color color, Point[] points, Color[][] colors) {
    launchpad.run(1, n, p, color, points, colors);
  }

  void number(int count, int n, Object plain, Object evens) {
    launchpad.run(2, count, n, plain, evens);
  }

  void layer(int n, int[][][] cube, int[][] out, int[] bias) {
    launchpad.run(3, n, cube, out, bias);
  }

  Point total(int n, Object points) {
    return (Point) launchpad.reduce(4, n, points);
  }

  int last(int n) {
    return (int) launchpad.reduce(5, n);
  }

  void fail(int site) {
    launchpad.run(6, 4, site);
  }

  void say(int n, Object fails) {
    launchpad.run(7, n, fails);
  }

  /** Returns, from an OpenCL device, the two assertion options and the size of a group. */
  int[] probe(int n) {
    int[] out = new int[3];
    launchpad.run(8, n, out);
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
      Object total = null;
      for (long[] at = work.indices(); at[0] < work.end(); at[0]++) {
        Object value = call(kernel, work, (int) at[0]);
        total = total == null ? value : combine(kernel, total, value);
      }
      if (total != null) {
        work.result(total);
      }
    }

    private static Object call(int kernel, JvmWork work, int i) {
      switch (kernel) {
        case 0 ->
            ((Mixed[]) work.arguments()[2])[i] = Values.shifted(((Mixed[]) work.arguments()[1])[i]);
        case 1 ->
            Values.fill(
                i,
                (Point) work.arguments()[1],
                (Color) work.arguments()[2],
                (Point[]) work.arguments()[3],
                (Color[][]) work.arguments()[4]);
        case 2 -> {
          ((int[]) work.arguments()[2])[i] = (int) work.arguments()[1];
          ((Even[]) work.arguments()[3])[i] = new Even((int) work.arguments()[1]);
        }
        case 3 ->
            Values.layer(
                i,
                (int[][][]) work.arguments()[1],
                (int[][]) work.arguments()[2],
                (int[]) work.arguments()[3]);
        case 4 -> {
          return ((Point[]) work.arguments()[1])[i];
        }
        case 5 -> {
          return i;
        }
        case 6 -> Values.fail(i, (int) work.arguments()[1]);
        case 7 -> Values.say((int[]) work.arguments()[1]);
        default -> {}
      }
      return null;
    }
  }
}
