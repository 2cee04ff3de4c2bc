package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.Mandelbrot;
import dev.kilncl.samples.picture.Picture;

/**
 * Plain Java repeats {@code rows}. A level may differ by one, as logarithms may in their last bit.
 */
record MandelbrotTrial(Rows rows, int grid) implements Trial {
  static MandelbrotTrial of(Size size) {
    return size.pick(
        new MandelbrotTrial(new Rows(160, 90, 2), 2),
        new MandelbrotTrial(new Rows(960, 540, 4), 2),
        new MandelbrotTrial(new Rows(1920, 1080, 12), 3),
        new MandelbrotTrial(new Rows(3840, 2160, 24), 4));
  }

  @Override
  public Outcome run(DeviceContext context, Progress progress) {
    int width = rows.width();
    int height = rows.height();
    Timed<Picture> kiln = Timed.best(() -> Mandelbrot.render(context, width, height, grid));
    progress.begin("mandelbrot in plain Java");
    Timed<int[]> java = Timed.best(this::inJava);
    return new Outcome(
        width + " x " + height + ", " + grid * grid + " points each",
        kiln,
        java.seconds(),
        rows.share(),
        rows.agree(java.value(), kiln.value().pixels(), 1));
  }

  private int[] inJava() {
    int[] pixels = new int[rows.width() * rows.height()];
    rows.forEachPixel((y, x) -> Mandelbrot.draw(y, x, rows.width(), rows.height(), grid, pixels));
    return pixels;
  }
}
