package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.samples.PathTracer;
import dev.kilncl.samples.PathTracer.Sphere;
import dev.kilncl.samples.PathTracer.Vec;
import dev.kilncl.samples.picture.Picture;
import java.util.Arrays;
import java.util.function.DoubleConsumer;

/** Plain Java repeats {@code rows}, and must get the same pixels. */
record PathTracerTrial(Rows rows, int passes) implements Trial {
  static PathTracerTrial of(Size size) {
    return size.pick(
        new PathTracerTrial(new Rows(160, 90, 6), 2),
        new PathTracerTrial(new Rows(800, 450, 12), 8),
        new PathTracerTrial(new Rows(1280, 720, 24), 64),
        new PathTracerTrial(new Rows(1920, 1080, 67), 1024));
  }

  Picture render(DeviceContext context, Progress progress) {
    return PathTracer.render(context, rows.width(), rows.height(), passes, progress::advance);
  }

  @Override
  public Outcome run(DeviceContext context, Progress progress) {
    // One pass each lets the driver and the JIT compile before the clock starts.
    PathTracer.render(context, rows.width(), rows.height(), 1, fraction -> {});
    Timed<Picture> kiln = Timed.once(() -> render(context, progress));
    progress.begin("pathtracer in plain Java");
    inJava(1, fraction -> {});
    Timed<int[]> java = Timed.once(() -> inJava(passes, progress::advance));
    int rays = passes * PathTracer.RAYS_PER_PASS;
    return new Outcome(
        rows.width() + " x " + rows.height() + ", " + rays + " rays each",
        kiln,
        java.seconds(),
        rows.share(),
        rows.agree(java.value(), kiln.value().pixels(), 0));
  }

  private int[] inJava(int count, DoubleConsumer progress) {
    int width = rows.width();
    Sphere[] scene = PathTracer.scene();
    var light = new Vec[width * rows.height()];
    Arrays.fill(light, new Vec(0, 0, 0));
    for (int done = 0; done < count; done++) {
      int pass = done;
      rows.forEachPixel((y, x) -> PathTracer.trace(y, x, width, rows.height(), pass, scene, light));
      progress.accept((done + 1.0) / count);
    }
    int[] pixels = new int[light.length];
    rows.forEachPixel((y, x) -> PathTracer.develop(y * width + x, count, light, pixels));
    return pixels;
  }
}
