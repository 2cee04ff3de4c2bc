package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.PixelSort;
import dev.kilncl.samples.picture.Picture;
import java.util.Arrays;

/** Plain Java repeats it all with {@link Arrays#parallelSort}, and must get the same pixels. */
record SortTrial(Picture picture) implements Trial {
  @Override
  public Outcome run(DeviceContext context, Progress progress) {
    Timed<Picture> kiln = Timed.best(() -> PixelSort.sort(context, picture));
    progress.begin("sort in plain Java");
    Timed<int[]> java = Timed.best(this::inJava);
    return new Outcome(
        picture.pixels().length + " pixels, 2 sorts",
        kiln,
        java.seconds(),
        1,
        Arrays.equals(java.value(), kiln.value().pixels()));
  }

  private int[] inJava() {
    int width = picture.width();
    int height = picture.height();
    Rows rows = Rows.all(picture);
    int[] keys = new int[width * height];
    rows.forEachPixel((y, x) -> PixelSort.byHue(y * width + x, picture.pixels(), keys));
    int[] byHue = sorted(keys, picture.pixels());
    rows.forEachPixel((y, x) -> PixelSort.byBrightness(y * width + x, height, byHue, keys));
    int[] columns = sorted(keys, byHue);
    int[] result = new int[keys.length];
    rows.forEachPixel((y, x) -> result[y * width + x] = columns[x * height + y]);
    return result;
  }

  /** With the index below the key, equal keys keep their order, as they do in Kiln's sort. */
  private static int[] sorted(int[] keys, int[] values) {
    long[] order = new long[keys.length];
    Arrays.parallelSetAll(order, i -> (long) keys[i] << 32 | i);
    Arrays.parallelSort(order);
    int[] sorted = new int[keys.length];
    Arrays.parallelSetAll(sorted, i -> values[(int) order[i]]);
    return sorted;
  }
}
