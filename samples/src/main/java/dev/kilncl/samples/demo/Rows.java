package dev.kilncl.samples.demo;

import dev.kilncl.samples.picture.Picture;
import java.util.stream.IntStream;

/** The rows of a picture that plain Java computes: one in every {@code spacing}. */
record Rows(int width, int height, int spacing) {
  private static final int PIECE = 256;

  /** A kernel's method, with all but its indices filled in. */
  interface Body {
    void run(int y, int x);
  }

  static Rows all(Picture picture) {
    return new Rows(picture.width(), picture.height(), 1);
  }

  double share() {
    return (double) count() / height;
  }

  /** Shares out pieces of rows, since there may be hardly more rows than cores. */
  void forEachPixel(Body body) {
    int pieces = (width - 1) / PIECE + 1;
    IntStream.range(0, count() * pieces)
        .parallel()
        .forEach(
            piece -> {
              int y = piece / pieces * spacing;
              int start = piece % pieces * PIECE;
              for (int x = start; x < Math.min(width, start + PIECE); x++) {
                body.run(y, x);
              }
            });
  }

  /** Lets each of a pixel's four levels differ by up to {@code tolerance}. */
  boolean agree(int[] expected, int[] actual, int tolerance) {
    return expected.length == actual.length
        && IntStream.range(0, count())
            .map(row -> row * spacing)
            .flatMap(y -> IntStream.range(y * width, (y + 1) * width))
            .allMatch(i -> difference(expected[i], actual[i]) <= tolerance);
  }

  private int count() {
    return (height - 1) / spacing + 1;
  }

  private static int difference(int a, int b) {
    int most = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 8) {
      most = Math.max(most, Math.abs((a >> shift & 0xFF) - (b >> shift & 0xFF)));
    }
    return most;
  }
}
