package dev.kilncl.samples;

import dev.kilncl.algorithms.Philox;
import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceRecords;
import dev.kilncl.samples.picture.Picture;
import java.util.function.DoubleConsumer;

/** Follows random rays of light among spheres: records with methods, an enum, and Philox. */
public final class PathTracer {
  /** A point, a direction or a colour. */
  public record Vec(float x, float y, float z) {
    Vec plus(Vec v) {
      return new Vec(x + v.x, y + v.y, z + v.z);
    }

    Vec minus(Vec v) {
      return new Vec(x - v.x, y - v.y, z - v.z);
    }

    Vec times(Vec v) {
      return new Vec(x * v.x, y * v.y, z * v.z);
    }

    Vec times(float factor) {
      return new Vec(x * factor, y * factor, z * factor);
    }

    float dot(Vec v) {
      return x * v.x + y * v.y + z * v.z;
    }

    Vec unit() {
      return times(1 / FloatMath.sqrt(dot(this)));
    }
  }

  /** What a surface does to a ray. */
  public enum Material {
    TILES,
    PAINT,
    METAL,
    GLASS
  }

  /** The only shape: the floor is a very large one. */
  public record Sphere(Vec centre, float radius, Material material, Vec colour) {
    /** Is infinite if the ray misses. */
    float distance(Vec origin, Vec direction) {
      Vec offset = centre.minus(origin);
      float middle = offset.dot(direction);
      float square = middle * middle - offset.dot(offset) + radius * radius;
      if (square < 0) {
        return Float.POSITIVE_INFINITY;
      }
      float half = FloatMath.sqrt(square);
      float distance = middle - half > NEAR ? middle - half : middle + half;
      return distance > NEAR ? distance : Float.POSITIVE_INFINITY;
    }

    Vec colourAt(Vec point) {
      int tile = Math.round(point.x() + point.z()) + Math.round(point.x() - point.z());
      return material == Material.TILES && tile % 2 == 0 ? colour.times(DARK_TILE) : colour;
    }
  }

  public static final int RAYS_PER_PASS = 4;
  private static final int MAX_BOUNCES = 8;

  /** Rounding would otherwise let a ray hit the surface that it has just left. */
  private static final float NEAR = 0.005f;

  private static final Vec BLACK = new Vec(0, 0, 0);
  private static final Vec WHITE = new Vec(1, 1, 1);
  private static final Vec DARK_TILE = new Vec(0.14f, 0.4f, 0.55f);
  private static final Vec EYE = new Vec(0, 2.3f, -8.5f);
  private static final Vec SUN = new Vec(-0.768f, 0.6f, -0.224f);
  private static final Vec SUNLIGHT = new Vec(1.5f, 1.15f, 0.7f);

  private PathTracer() {}

  /** Adds light in short passes, because a system may reset a GPU that keeps its screen waiting. */
  public static Picture render(
      DeviceContext context, int width, int height, int passes, DoubleConsumer progress) {
    var kernels = PathTracerLauncher.on(context);
    try (DeviceRecords<Sphere> scene = context.upload(scene());
        DeviceRecords<Vec> light = context.records(Vec.class, width * height);
        DeviceInts pixels = context.ints(width * height)) {
      for (int pass = 0; pass < passes; pass++) {
        kernels.trace(height, width, width, height, pass, scene, light);
        context.finish();
        progress.accept((pass + 1.0) / passes);
      }
      kernels.develop(pixels.length(), passes, light, pixels);
      return new Picture(width, height, pixels.download());
    }
  }

  @Kernel
  public static void trace(
      @Index int y, @Index int x, int width, int height, int pass, Sphere[] scene, Vec[] light) {
    int pixel = y * width + x;
    for (int ray = pass * RAYS_PER_PASS; ray < (pass + 1) * RAYS_PER_PASS; ray++) {
      // Philox has no state. The ray is its seed and the pixel its stream, on any device.
      Float4 random = Philox.floats(ray, pixel, 0);
      float right = (x + random.x() - width / 2f) / width;
      float up = (height / 2f - y - random.y()) / width;
      Vec direction = new Vec(right, up - 0.23f, 1.15f + 0.2f * up).unit();
      light[pixel] = light[pixel].plus(follow(direction, scene, ray, pixel));
    }
  }

  @Kernel
  public static void develop(@Index int i, int passes, Vec[] light, int[] pixels) {
    Vec mean = light[i].times(1f / (passes * RAYS_PER_PASS));
    pixels[i] = 0xFF000000 | level(mean.x()) << 16 | level(mean.y()) << 8 | level(mean.z());
  }

  /** Gives the light that reaches the eye along one random path. */
  private static Vec follow(Vec direction, Sphere[] scene, int ray, int pixel) {
    Vec point = EYE;
    Vec filter = WHITE;
    Vec light = BLACK;
    boolean scattered = false;
    for (int bounce = 1; bounce <= MAX_BOUNCES; bounce++) {
      int hit = firstHit(point, direction, scene);
      if (hit < 0) {
        // A scattered ray has had its sunlight.
        boolean sunny = !scattered && direction.dot(SUN) > 0.985f;
        return light.plus(filter.times(sunny ? SUNLIGHT.times(12) : sky(direction)));
      }
      Sphere sphere = scene[hit];
      point = point.plus(direction.times(sphere.distance(point, direction)));
      Vec normal = point.minus(sphere.centre()).unit();
      Float4 random = Philox.floats(ray, pixel, bounce);
      if (sphere.material() != Material.TILES && glints(direction, normal, random)) {
        direction = reflect(direction, normal);
        continue;
      }
      filter = filter.times(sphere.colourAt(point));
      switch (sphere.material()) {
        case METAL -> direction = reflect(direction, normal);
        case GLASS -> direction = refract(direction, normal);
        case TILES, PAINT -> {
          Vec anywhere = anyDirection(random);
          // Aiming at the sun gives far less noise than waiting to hit it by chance.
          Vec toSun = SUN.plus(anywhere.times(0.12f)).unit();
          light = light.plus(filter.times(sunlight(point, normal, toSun, scene)));
          direction = normal.plus(anywhere).unit();
          scattered = true;
        }
      }
    }
    return light;
  }

  /** Gives the index of the nearest sphere in the way, or -1. */
  private static int firstHit(Vec origin, Vec direction, Sphere[] scene) {
    int hit = -1;
    float nearest = Float.POSITIVE_INFINITY;
    for (int s = 0; s < scene.length; s++) {
      float distance = scene[s].distance(origin, direction);
      if (distance < nearest) {
        nearest = distance;
        hit = s;
      }
    }
    return hit;
  }

  private static Vec sunlight(Vec point, Vec normal, Vec toSun, Sphere[] scene) {
    int hit = firstHit(point, toSun, scene);
    float clear = hit < 0 ? 1 : scene[hit].material() == Material.GLASS ? 0.5f : 0;
    return SUNLIGHT.times(clear * Math.max(0, normal.dot(toSun)));
  }

  private static Vec reflect(Vec direction, Vec normal) {
    return direction.minus(normal.times(2 * direction.dot(normal)));
  }

  private static Vec refract(Vec direction, Vec normal) {
    float cosine = direction.dot(normal);
    float ratio = cosine < 0 ? 1 / 1.5f : 1.5f;
    float square = 1 - ratio * ratio * (1 - cosine * cosine);
    if (square < 0) {
      return reflect(direction, normal);
    }
    float onward = Math.copySign(FloatMath.sqrt(square), cosine);
    return direction.times(ratio).plus(normal.times(onward - ratio * cosine));
  }

  /** A smooth surface mirrors more of the light that grazes it, by Schlick's approximation. */
  private static boolean glints(Vec direction, Vec normal, Float4 random) {
    float graze = 1 - Math.abs(direction.dot(normal));
    return random.w() < 0.04f + 0.96f * graze * graze * graze * graze * graze;
  }

  /** Is nearly uniform, and needs no sine, whose last bits would depend on the device. */
  private static Vec anyDirection(Float4 random) {
    float y = 2 * random.x() - 1;
    float side = 2 * random.y() - 1;
    Vec around = new Vec(side, 0, Math.copySign(1 - side * side, random.z() - 0.5f)).unit();
    return around.times(FloatMath.sqrt(1 - y * y)).plus(new Vec(0, y, 0));
  }

  private static Vec sky(Vec direction) {
    float high = Math.max(0, direction.y() + 0.1f);
    float haze = 1 / (1 + 14 * high);
    return new Vec(1, 0.8f, 0.62f).times(haze).plus(new Vec(0.14f, 0.3f, 0.62f).times(1 - haze));
  }

  private static int level(float light) {
    return Math.round(255 * FloatMath.sqrt(Math.min(light, 1)));
  }

  /** The floor, three large balls and five small ones. */
  public static Sphere[] scene() {
    return new Sphere[] {
      new Sphere(new Vec(0, -500, 0), 500, Material.TILES, new Vec(0.72f, 0.66f, 0.56f)),
      ball(-2.3f, 0.6f, 1, Material.PAINT, new Vec(0.8f, 0.06f, 0.05f)),
      ball(0, -0.4f, 1, Material.GLASS, WHITE),
      ball(2.3f, 0.8f, 1, Material.METAL, new Vec(0.95f, 0.7f, 0.3f)),
      ball(-2.4f, -1.8f, 0.35f, Material.METAL, new Vec(0.85f, 0.85f, 0.9f)),
      ball(-1.1f, -2.2f, 0.4f, Material.PAINT, new Vec(0.04f, 0.2f, 0.8f)),
      ball(1.1f, -2.4f, 0.3f, Material.PAINT, new Vec(0.9f, 0.6f, 0.03f)),
      ball(2.2f, -1.6f, 0.45f, Material.PAINT, new Vec(0.03f, 0.5f, 0.25f)),
      ball(-1.3f, 4, 0.7f, Material.PAINT, new Vec(0.4f, 0.1f, 0.7f)),
    };
  }

  private static Sphere ball(float x, float z, float radius, Material material, Vec colour) {
    return new Sphere(new Vec(x, radius, z), radius, material, colour);
  }
}
