package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.picture.Picture;
import org.jspecify.annotations.Nullable;

/** Runs samples. Those that take a picture get the user's, or else the path tracer's. */
final class Gallery {
  private static final int COLOURS = 16;

  private final DeviceContext context;
  private final Size size;
  private final Progress progress;
  private @Nullable Picture picture;

  Gallery(DeviceContext context, Size size, Progress progress, @Nullable Picture picture) {
    this.context = context;
    this.size = size;
    this.progress = progress;
    this.picture = picture;
  }

  Outcome run(Sample sample) {
    Trial trial =
        switch (sample) {
          case MANDELBROT -> MandelbrotTrial.of(size);
          case NBODY -> NBodyTrial.of(size);
          case PATHTRACER -> PathTracerTrial.of(size);
          case PIPELINE -> new PipelineTrial(picture());
          case KMEANS -> new KMeansTrial(picture(), COLOURS);
          case SORT -> new SortTrial(picture());
        };
    progress.begin(sample.label());
    Outcome outcome = trial.run(context, progress);
    if (sample == Sample.PATHTRACER && picture == null) {
      picture = (Picture) outcome.kiln().value();
    }
    return outcome;
  }

  private Picture picture() {
    if (picture == null) {
      progress.begin("tracing a picture to work on");
      picture = PathTracerTrial.of(size).render(context, progress);
    }
    return picture;
  }
}
