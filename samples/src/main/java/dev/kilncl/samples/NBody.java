package dev.kilncl.samples;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceRecords;
import dev.kilncl.samples.picture.Animation;
import java.util.Random;
import java.util.function.DoubleConsumer;

/** Films two galaxies that collide, each star pulling on every other: records and atomics. */
public final class NBody {
  /** Stars with even indices belong to one galaxy, and those with odd ones to the other. */
  public record Star(float x, float y, float vx, float vy, float mass) {}

  public static final int STEPS_PER_FRAME = 3;
  private static final float TIME_STEP = 0.06f;
  private static final float VIEW_WIDTH = 9;

  /** Is added to each squared distance, so that close stars do not fling each other away. */
  private static final float SOFTENING = 0.05f;

  private static final float CORE_MASS = 0.85f;
  private static final float DISC_MASS = 0.15f;

  private NBody() {}

  /** Leaves the stars where they are after the last frame. */
  public static Animation film(
      DeviceContext context,
      Star[] stars,
      int width,
      int height,
      int frames,
      DoubleConsumer progress) {
    var kernels = NBodyLauncher.on(context);
    var film = new Animation(width, height, palette());
    try (DeviceContext scope = context.scope()) {
      DeviceRecords<Star> now = scope.upload(stars);
      DeviceRecords<Star> next = scope.records(Star.class, stars.length);
      DeviceInts light = scope.ints(2 * width * height);
      DeviceBytes frame = scope.bytes(width * height);
      for (int f = 1; f <= frames; f++) {
        for (int s = 0; s < STEPS_PER_FRAME; s++) {
          kernels.step(stars.length, now, next);
          now.copyFrom(next);
        }
        light.fill(0);
        kernels.shine(stars.length, width, height, now, light);
        kernels.develop(frame.length(), stars.length, light, frame);
        film.add(frame.download());
        progress.accept((double) f / frames);
      }
      now.download(stars);
    }
    return film;
  }

  @Kernel
  public static void step(@Index int i, Star[] now, Star[] next) {
    Star star = now[i];
    float ax = 0;
    float ay = 0;
    for (Star other : now) {
      float dx = other.x() - star.x();
      float dy = other.y() - star.y();
      float square = dx * dx + dy * dy + SOFTENING;
      float pull = other.mass() / (square * FloatMath.sqrt(square));
      ax += pull * dx;
      ay += pull * dy;
    }
    float vx = star.vx() + ax * TIME_STEP;
    float vy = star.vy() + ay * TIME_STEP;
    next[i] = new Star(star.x() + vx * TIME_STEP, star.y() + vy * TIME_STEP, vx, vy, star.mass());
  }

  /** Many stars may light one pixel at once, so they add atomically. */
  @Kernel
  public static void shine(@Index int i, int width, int height, Star[] stars, int[] light) {
    int x = Math.round(width / 2f + stars[i].x() * width / VIEW_WIDTH);
    int y = Math.round(height / 2f - stars[i].y() * width / VIEW_WIDTH);
    if (x < 1 || x >= width - 1 || y < 1 || y >= height - 1) {
      return;
    }
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        int pixel = (y + dy) * width + x + dx;
        Atomics.add(light, 2 * pixel + i % 2, (4 - 3 * dx * dx) * (4 - 3 * dy * dy));
      }
    }
  }

  /** Gives each galaxy's brightness four bits of the index into the palette. */
  @Kernel
  public static void develop(@Index int pixel, int starCount, int[] light, byte[] frame) {
    float exposure = 0.0006f * frame.length / starCount;
    int warm = level(exposure * light[2 * pixel]);
    int cool = level(exposure * light[2 * pixel + 1]);
    frame[pixel] = (byte) (warm << 4 | cool);
  }

  private static int level(float light) {
    return Math.round(15 * FloatMath.sqrt(light / (1 + light)));
  }

  /** Two discs with spiral arms spin around heavy cores, which will pass close by each other. */
  public static Star[] galaxies(int count) {
    var random = new Random(1);
    var stars = new Star[count];
    for (int i = 0; i < count; i++) {
      boolean core = i < 2;
      double radius = core ? 0 : 0.05 + 0.95 * random.nextDouble();
      double angle = Math.PI * random.nextInt(2) - 5 * radius + 0.55 * random.nextGaussian();
      double inside = CORE_MASS + DISC_MASS * radius;
      double speed = radius * Math.sqrt(inside / Math.pow(radius * radius + SOFTENING, 1.5));
      int side = i % 2 == 0 ? 1 : -1;
      stars[i] =
          new Star(
              (float) (side * 1.9 + radius * Math.cos(angle)),
              (float) (radius * Math.sin(angle)),
              (float) (-speed * Math.sin(angle)),
              (float) (side * 0.225 + speed * Math.cos(angle)),
              core ? CORE_MASS : 2 * DISC_MASS / count);
    }
    return stars;
  }

  private static int[] palette() {
    int[] colours = new int[256];
    for (int i = 0; i < colours.length; i++) {
      int warm = i >> 4;
      int cool = i & 15;
      int red = Math.min(255, 4 + 24 * warm + cool * cool);
      int green = Math.min(255, 5 + (6 * warm + 2 * warm * warm / 3) + 16 * cool);
      int blue = Math.min(255, 14 + 4 * warm * warm / 5 + 26 * cool);
      colours[i] = red << 16 | green << 8 | blue;
    }
    return colours;
  }
}
