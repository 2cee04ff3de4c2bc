import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.Grid;
import java.util.Arrays;

public class Released {
  record Point(int x, int y) {}

  @Kernel
  static void shift(@Index int i, int start, int[] in, int[] out) {
    out[start + i] = in[i] + 1;
  }

  @Kernel
  static void place(@Index int i, Point[] points) {
    points[i] = new Point(i, -i);
  }

  @Kernel(reduce = Reduction.SUM)
  static int sum(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(group = 4)
  static void mirror(WorkItem w, int[] values) {
    int[] shared = w.localInts(4);
    shared[w.localId(0)] = values[w.globalId(0)];
    w.barrier();
    values[w.globalId(0)] = shared[3 - w.localId(0)];
  }

  public static void main(String[] arguments) {
    try (var context = DeviceContext.open()) {
      var kernels = ReleasedLauncher.on(context);
      int[] out = {9, 9, 9, 9};
      kernels.shift(2, 1, new int[] {1, 2}, out);
      kernels.mirror(Grid.items(4), out);
      Point[] points = new Point[3];
      kernels.place(2, points);
      System.out.println(Arrays.toString(out) + " " + kernels.sum(4, context.upload(out)));
      System.out.println(Arrays.toString(points));
      kernels.shift(2, 3, new int[2], out);
    } catch (ArrayIndexOutOfBoundsException e) {
      System.out.println(e.getMessage());
    }
  }
}
