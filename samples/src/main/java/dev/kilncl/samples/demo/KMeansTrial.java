package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.KMeans;
import dev.kilncl.samples.KMeans.Colour;
import dev.kilncl.samples.KMeansLauncher;
import dev.kilncl.samples.picture.Picture;
import java.util.Arrays;

/** Plain Java repeats it all, and must get the same pixels. */
record KMeansTrial(Picture picture, int k) implements Trial {
  @Override
  public Outcome run(DeviceContext context, Progress progress) {
    Timed<Picture> kiln =
        Timed.best(
            () ->
                new Picture(
                    picture.width(),
                    picture.height(),
                    KMeansLauncher.on(context).repaint(picture.pixels(), k)));
    progress.begin("kmeans in plain Java");
    Timed<int[]> java = Timed.best(this::inJava);
    return new Outcome(
        picture.width() + " x " + picture.height() + ", " + k + " colours",
        kiln,
        java.seconds(),
        1,
        Arrays.equals(java.value(), kiln.value().pixels()));
  }

  private int[] inJava() {
    int[] pixels = picture.pixels();
    var centres = new Colour[k];
    Arrays.fill(centres, Colour.of(0));
    for (int c = 0; c < k; c++) {
      int count = c;
      long farthest =
          KMeans.points(pixels)
              .mapToLong(pixel -> KMeans.rank(pixel, centres, count))
              .reduce(0, Math::max);
      centres[c] = Colour.of((int) farthest);
    }
    boolean moved = true;
    for (int round = 0; moved && round < KMeans.MAX_ROUNDS; round++) {
      int[] sums = gather(centres);
      moved = false;
      for (int c = 0; c < k; c++) {
        moved |= KMeans.move(c, sums, centres) > 0;
      }
    }
    return Arrays.stream(pixels).parallel().map(pixel -> KMeans.paint(pixel, centres)).toArray();
  }

  /** Each thread has sums of its own, because the program's atomics would be unfair to Java. */
  private int[] gather(Colour[] centres) {
    return KMeans.points(picture.pixels())
        .collect(
            () -> new int[4 * k],
            (sums, pixel) -> {
              Colour colour = Colour.of(pixel);
              int c = KMeans.nearest(colour, centres, k);
              sums[4 * c] += colour.red();
              sums[4 * c + 1] += colour.green();
              sums[4 * c + 2] += colour.blue();
              sums[4 * c + 3]++;
            },
            (sums, more) -> Arrays.setAll(sums, i -> sums[i] + more[i]));
  }
}
