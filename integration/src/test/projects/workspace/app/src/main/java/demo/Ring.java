package demo;

import dev.kilncl.algorithms.Algorithms;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceContext;
import java.util.Arrays;
import library.Scale;
import lombok.Builder;
import lombok.NonNull;
import lombok.With;
import lombok.val;

public class Ring {
  @Builder
  @With
  record Pair(int first, int second) {}

  @Kernel
  static void run(@Index int i, Pair pair, @NonNull int[] a) {
    val changed = pair.withFirst(Offset.apply(Scale.apply(a[i])));
    a[i] = changed.first() + changed.second();
  }

  public static void main(String[] args) {
    Pair pair = Pair.builder().second(7).build();
    int[] expected = {1, 2};
    run(0, pair, expected);
    run(1, pair, expected);
    try (var context = DeviceContext.open();
        var a = context.upload(new int[] {1, 2})) {
      RingLauncher.on(context).run(a.length(), pair, a);
      System.out.println(
          "device " + Arrays.toString(a.download()) + ", Java " + Arrays.toString(expected));
    }
  }

  // The rest gives Error Prone the other kinds of launcher, and one finding that shows it ran.

  @Kernel(group = 4)
  static void group(WorkItem w, float[][] rows) {
    rows[0][w.globalId(0)] = 1;
  }

  @Kernel(combine = "larger")
  static Pair largest(@Index int y, @Index long x) {
    return new Pair(y, (int) x);
  }

  static Pair larger(Pair a, Pair b) {
    return new Pair(Math.max(a.first(), b.first()), Math.max(a.second(), b.second()));
  }

  static Algorithms nothing() {
    return null;
  }
}
