package dev.kilncl.benchmarks.objects;

import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import org.joml.Vector3f;

/** The pull of all bodies on each. A body is its three coordinates and its mass. */
final class Gravity {
  private static final float SOFTENING = 0.01f;

  private Gravity() {}

  @Kernel
  static void inObjects(@Index int i, int n, float[] bodies, float[] out) {
    Vector3f own = new Vector3f(bodies[4 * i], bodies[4 * i + 1], bodies[4 * i + 2]);
    Vector3f pull = new Vector3f();
    for (int k = 0; k < n; k++) {
      Vector3f way = new Vector3f(bodies[4 * k], bodies[4 * k + 1], bodies[4 * k + 2]).sub(own);
      float square = way.lengthSquared() + SOFTENING;
      pull.add(way.mul(bodies[4 * k + 3] / (square * FloatMath.sqrt(square))));
    }
    out[3 * i] = pull.x;
    out[3 * i + 1] = pull.y;
    out[3 * i + 2] = pull.z;
  }

  @Kernel
  static void bare(@Index int i, int n, float[] bodies, float[] out) {
    float x = bodies[4 * i];
    float y = bodies[4 * i + 1];
    float z = bodies[4 * i + 2];
    float pullX = 0;
    float pullY = 0;
    float pullZ = 0;
    for (int k = 0; k < n; k++) {
      float dx = bodies[4 * k] - x;
      float dy = bodies[4 * k + 1] - y;
      float dz = bodies[4 * k + 2] - z;
      float square = dx * dx + (dy * dy + dz * dz) + SOFTENING;
      float factor = bodies[4 * k + 3] / (square * FloatMath.sqrt(square));
      pullX += dx * factor;
      pullY += dy * factor;
      pullZ += dz * factor;
    }
    out[3 * i] = pullX;
    out[3 * i + 1] = pullY;
    out[3 * i + 2] = pullZ;
  }
}
