package dev.kilncl.samples.demo;

import java.util.Locale;

/** The samples, in the order in which they run. */
enum Sample {
  MANDELBROT(false),
  NBODY(false),
  PATHTRACER(false),
  PIPELINE(true),
  KMEANS(true),
  SORT(true);

  private final boolean takesPicture;

  Sample(boolean takesPicture) {
    this.takesPicture = takesPicture;
  }

  boolean takesPicture() {
    return takesPicture;
  }

  /** Names the sample on the command line, and its file. */
  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
