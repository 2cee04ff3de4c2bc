package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.ImagePipeline;
import dev.kilncl.samples.ImagePipelineLauncher;
import dev.kilncl.samples.picture.Picture;
import java.util.Arrays;

/** Plain Java repeats it all, and must get the same pixels. */
record PipelineTrial(Picture picture) implements Trial {
  @Override
  public Outcome run(DeviceContext context, Progress progress) {
    // Lines keep their look when a large picture is shown at the size of a screen.
    int radius = Math.max(2, Math.min(picture.width(), picture.height()) / 300);
    Timed<Picture> kiln = Timed.best(() -> drawn(ImagePipelineLauncher.on(context)::draw, radius));
    progress.begin("pipeline in plain Java");
    Timed<Picture> java = Timed.best(() -> drawn(ImagePipeline::draw, radius));
    return new Outcome(
        picture.width() + " x " + picture.height() + ", 5 stages",
        kiln,
        java.seconds(),
        1,
        Arrays.equals(java.value().pixels(), kiln.value().pixels()));
  }

  private interface Drawing {
    void draw(int[] pixels, int width, int radius, int[] drawn);
  }

  private Picture drawn(Drawing drawing, int radius) {
    int[] drawn = new int[picture.pixels().length];
    drawing.draw(picture.pixels(), picture.width(), radius, drawn);
    return new Picture(picture.width(), picture.height(), drawn);
  }
}
