package dev.kilncl.samples.demo;

import dev.kilncl.samples.picture.Picture;
import java.util.stream.IntStream;

/** The rows of a picture that plain Java computes: one in every {@code spacing}. */
record Rows(int width, int height, int spacing) {
  /** A kernel's method, with all but its indices filled in. */
  interface Body {
    void run(int y, int x);
  }

  static Rows all(Picture picture) {
    return new Rows(picture.width(), picture.height(), 1);
  }

  double share() {
    return (double) indices().count() / height;
  }

  /** Uses all cores. */
  void forEachPixel(Body body) {
    indices()
        .parallel()
        .forEach(
            y -> {
              for (int x = 0; x < width; x++) {
                body.run(y, x);
              }
            });
  }

  /** Lets each of a pixel's four levels differ by up to {@code tolerance}. */
  boolean agree(int[] expected, int[] actual, int tolerance) {
    return expected.length == actual.length
        && indices()
            .flatMap(y -> IntStream.range(y * width, (y + 1) * width))
            .allMatch(i -> difference(expected[i], actual[i]) <= tolerance);
  }

  private IntStream indices() {
    return IntStream.range(0, (height - 1) / spacing + 1).map(row -> row * spacing);
  }

  private static int difference(int a, int b) {
    int most = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 8) {
      most = Math.max(most, Math.abs((a >> shift & 0xFF) - (b >> shift & 0xFF)));
    }
    return most;
  }
}
