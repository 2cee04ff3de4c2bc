package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.NBody;
import dev.kilncl.samples.NBody.Star;
import dev.kilncl.samples.picture.Animation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Plain Java repeats the first {@code checked} frames, and must get the same stars and pixels. */
record NBodyTrial(int count, int width, int height, int frames, int checked) implements Trial {
  static NBodyTrial of(Size size) {
    return size.pick(
        new NBodyTrial(512, 160, 90, 4, 2),
        new NBodyTrial(2560, 480, 270, 100, 10),
        new NBodyTrial(12_288, 640, 360, 120, 3),
        new NBodyTrial(65_536, 960, 540, 120, 1));
  }

  @Override
  public Outcome run(DeviceContext context, Progress progress) {
    // A short film gives the stars to compare, and lets the driver compile before the clock starts.
    Star[] early = NBody.galaxies(count);
    NBody.film(context, early, width, height, checked, fraction -> {});
    Star[] stars = NBody.galaxies(count);
    Timed<Animation> kiln =
        Timed.once(() -> NBody.film(context, stars, width, height, frames, progress::advance));
    progress.begin("nbody in plain Java");
    Star[] expected = NBody.galaxies(count);
    Timed<List<byte[]>> java = Timed.once(() -> inJava(expected, progress));
    Object[] start = kiln.value().frames().subList(0, checked).toArray();
    return new Outcome(
        count + " stars, " + frames + " frames",
        kiln,
        java.seconds(),
        (double) checked / frames,
        Arrays.equals(expected, early) && Arrays.deepEquals(java.value().toArray(), start));
  }

  private List<byte[]> inJava(Star[] stars, Progress progress) {
    var film = new ArrayList<byte[]>();
    var next = new Star[count];
    for (int f = 0; f < checked; f++) {
      for (int s = 1; s <= NBody.STEPS_PER_FRAME; s++) {
        IntStream.range(0, count).parallel().forEach(i -> NBody.step(i, stars, next));
        System.arraycopy(next, 0, stars, 0, count);
        progress.advance((f + (double) s / NBody.STEPS_PER_FRAME) / checked);
      }
      int[] light = new int[2 * width * height];
      byte[] frame = new byte[width * height];
      IntStream.range(0, count).forEach(i -> NBody.shine(i, width, height, stars, light));
      IntStream.range(0, frame.length)
          .parallel()
          .forEach(i -> NBody.develop(i, count, light, frame));
      film.add(frame);
    }
    return film;
  }
}
