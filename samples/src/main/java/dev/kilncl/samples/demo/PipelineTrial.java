package dev.kilncl.samples.demo;

import dev.kilncl.kernel.Float4;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.ImagePipeline;
import dev.kilncl.samples.picture.Picture;
import java.util.Arrays;

/** Plain Java repeats it all, and must get the same pixels. */
record PipelineTrial(Picture picture) implements Trial {
  @Override
  public Outcome run(DeviceContext context, Progress progress) {
    // Lines keep their look when a large picture is shown at the size of a screen.
    int radius = Math.max(2, Math.min(picture.width(), picture.height()) / 300);
    Timed<Picture> kiln = Timed.best(() -> ImagePipeline.draw(context, picture, radius));
    progress.begin("pipeline in plain Java");
    Timed<int[]> java = Timed.best(() -> inJava(radius));
    return new Outcome(
        picture.width() + " x " + picture.height() + ", 5 stages",
        kiln,
        java.seconds(),
        1,
        Arrays.equals(java.value(), kiln.value().pixels()));
  }

  private int[] inJava(int radius) {
    int width = picture.width();
    int height = picture.height();
    int[] pixels = picture.pixels().clone();
    var light = new Float4[pixels.length];
    var halfway = new Float4[pixels.length];
    Rows rows = Rows.all(picture);
    rows.forEachPixel((y, x) -> ImagePipeline.decode(y * width + x, pixels, light));
    rows.forEachPixel(
        (y, x) -> ImagePipeline.blur(y, x, width, height, radius, 1, 0, light, halfway));
    rows.forEachPixel(
        (y, x) -> ImagePipeline.blur(y, x, width, height, radius, 0, 1, halfway, light));
    rows.forEachPixel((y, x) -> ImagePipeline.ink(y, x, width, height, radius, light, halfway));
    rows.forEachPixel((y, x) -> ImagePipeline.encode(y * width + x, halfway, pixels));
    return pixels;
  }
}
