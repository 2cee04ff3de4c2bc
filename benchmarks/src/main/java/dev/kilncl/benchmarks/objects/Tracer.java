package dev.kilncl.benchmarks.objects;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.stream.IntStream;

/** A path tracer on a mutable vector class and sealed shapes. */
final class Tracer {
  static final int SAMPLES = 8;
  static final int BOUNCES = 5;
  static final float NEAR = 1e-3f;
  static final float FAR = 1e9f;

  static final Shape[] SCENE =
      IntStream.range(0, 24)
          .mapToObj(
              k ->
                  k == 0
                      ? new Floor(-1, 0.5f)
                      : new Ball(
                          k % 5 - 2.3f, k % 3 * 0.6f - 0.6f, 3 + k / 5, 0.4f, 0.3f + k * 0.02f))
          .toArray(Shape[]::new);

  static final class Vec {
    private float x;
    private float y;
    private float z;

    Vec(float x, float y, float z) {
      this.x = x;
      this.y = y;
      this.z = z;
    }

    float dot(Vec other) {
      return x * other.x + y * other.y + z * other.z;
    }

    Vec add(Vec other, float times) {
      x += other.x * times;
      y += other.y * times;
      z += other.z * times;
      return this;
    }

    Vec normalise() {
      float factor = 1 / FloatMath.sqrt(dot(this));
      x *= factor;
      y *= factor;
      z *= factor;
      return this;
    }
  }

  static final class Dice {
    private int state;

    Dice(int seed) {
      state = seed;
    }

    float next() {
      state = step(state);
      return signed(state);
    }
  }

  sealed interface Shape {
    float distance(Vec from, Vec way);

    Vec normal(Vec at);

    float albedo();
  }

  record Ball(float x, float y, float z, float radius, float albedo) implements Shape {
    @Override
    public float distance(Vec from, Vec way) {
      Vec centre = new Vec(x - from.x, y - from.y, z - from.z);
      float along = centre.dot(way);
      float square = along * along - centre.dot(centre) + radius * radius;
      return square < 0 ? FAR : along - FloatMath.sqrt(square);
    }

    @Override
    public Vec normal(Vec at) {
      return new Vec(at.x - x, at.y - y, at.z - z).normalise();
    }
  }

  record Floor(float height, float albedo) implements Shape {
    @Override
    public float distance(Vec from, Vec way) {
      return (height - from.y) / way.y;
    }

    @Override
    public Vec normal(Vec at) {
      return new Vec(0, 1, 0);
    }
  }

  private Tracer() {}

  static int step(int state) {
    return state * 1_664_525 + 1_013_904_223;
  }

  /** From -1 to 1. */
  static float signed(int state) {
    return (state >> 8) * 0x1p-23f;
  }

  @Kernel
  static void trace(@Index int pixel, int side, Shape[] scene, float[] image) {
    Dice dice = new Dice(pixel * 7919);
    int row = pixel / side;
    float light = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      Vec from = new Vec(0, 0, 0);
      Vec way =
          new Vec((pixel % side + dice.next()) / side - 0.5f, 0.5f - (float) row / side, 1)
              .normalise();
      float share = 1;
      for (int bounce = 0; bounce < BOUNCES; bounce++) {
        Shape hit = null;
        float nearest = FAR;
        for (Shape shape : scene) {
          float distance = shape.distance(from, way);
          if (distance > NEAR && distance < nearest) {
            nearest = distance;
            hit = shape;
          }
        }
        if (hit == null) {
          light += share * (1 + way.y);
          break;
        }
        from.add(way, nearest);
        way =
            hit.normal(from).add(new Vec(dice.next(), dice.next(), dice.next()), 0.57f).normalise();
        share *= hit.albedo();
      }
    }
    image[pixel] = light / SAMPLES;
  }
}
