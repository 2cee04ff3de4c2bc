package dev.kilncl.benchmarks.objects;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/**
 * The same as {@link Tracer}. A shape is its centre, its radius and its albedo, and a floor has no
 * radius.
 */
final class BareTracer {
  private static final int FIELDS = 5;

  private BareTracer() {}

  static float[] scene() {
    float[] scene = new float[FIELDS * Tracer.SCENE.length];
    for (int k = 0; k < Tracer.SCENE.length; k++) {
      Tracer.Shape shape = Tracer.SCENE[k];
      float[] own =
          shape instanceof Tracer.Ball ball
              ? new float[] {ball.x(), ball.y(), ball.z(), ball.radius(), ball.albedo()}
              : new float[] {0, ((Tracer.Floor) shape).height(), 0, 0, shape.albedo()};
      System.arraycopy(own, 0, scene, FIELDS * k, FIELDS);
    }
    return scene;
  }

  private static float distance(
      float[] scene, int at, float x, float y, float z, float dx, float dy, float dz) {
    float radius = scene[at + 3];
    if (radius == 0) {
      return (scene[at + 1] - y) / dy;
    }
    float cx = scene[at] - x;
    float cy = scene[at + 1] - y;
    float cz = scene[at + 2] - z;
    float along = cx * dx + cy * dy + cz * dz;
    float square = along * along - (cx * cx + cy * cy + cz * cz) + radius * radius;
    return square < 0 ? Tracer.FAR : along - FloatMath.sqrt(square);
  }

  private static float inverseLength(float x, float y, float z) {
    return 1 / FloatMath.sqrt(x * x + y * y + z * z);
  }

  @Kernel
  static void trace(@Index int pixel, int side, float[] scene, float[] image) {
    int state = pixel * 7919;
    int row = pixel / side;
    float light = 0;
    for (int sample = 0; sample < Tracer.SAMPLES; sample++) {
      float x = 0;
      float y = 0;
      float z = 0;
      state = Tracer.step(state);
      float dx = (pixel % side + Tracer.signed(state)) / side - 0.5f;
      float dy = 0.5f - (float) row / side;
      float dz = inverseLength(dx, dy, 1);
      dx *= dz;
      dy *= dz;
      float share = 1;
      for (int bounce = 0; bounce < Tracer.BOUNCES; bounce++) {
        int hit = -1;
        float nearest = Tracer.FAR;
        for (int k = 0; k < scene.length / FIELDS; k++) {
          float distance = distance(scene, FIELDS * k, x, y, z, dx, dy, dz);
          if (distance > Tracer.NEAR && distance < nearest) {
            nearest = distance;
            hit = FIELDS * k;
          }
        }
        if (hit < 0) {
          light += share * (1 + dy);
          break;
        }
        x += dx * nearest;
        y += dy * nearest;
        z += dz * nearest;
        dx = 0;
        dy = 1;
        dz = 0;
        if (scene[hit + 3] != 0) {
          float factor = inverseLength(x - scene[hit], y - scene[hit + 1], z - scene[hit + 2]);
          dx = (x - scene[hit]) * factor;
          dy = (y - scene[hit + 1]) * factor;
          dz = (z - scene[hit + 2]) * factor;
        }
        dx += Tracer.signed(Tracer.step(state)) * 0.57f;
        state = Tracer.step(Tracer.step(state));
        dy += Tracer.signed(state) * 0.57f;
        state = Tracer.step(state);
        dz += Tracer.signed(state) * 0.57f;
        float factor = inverseLength(dx, dy, dz);
        dx *= factor;
        dy *= factor;
        dz *= factor;
        share *= scene[hit + 4];
      }
    }
    image[pixel] = light / Tracer.SAMPLES;
  }
}
