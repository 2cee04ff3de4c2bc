package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.FloatMath;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** The pull of all bodies on each. A body is its position and then its mass. */
final class Bodies implements Problem {
  private final int n;
  private final float[] bodies;
  private final float[] pulls;

  Bodies(boolean isLarge) {
    n = isLarge ? 1 << 16 : 1 << 11;
    bodies = Parallel.randomFloats(4 * n, 1);
    pulls = Problem.unwritten(3 * n);
  }

  @Kernel
  static void run(@Index int i, int n, float[] bodies, float[] pulls) {
    float x = 0;
    float y = 0;
    float z = 0;
    for (int j = 0; j < n; j++) {
      float dx = bodies[4 * j] - bodies[4 * i];
      float dy = bodies[4 * j + 1] - bodies[4 * i + 1];
      float dz = bodies[4 * j + 2] - bodies[4 * i + 2];
      float inverse = 1 / FloatMath.sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = bodies[4 * j + 3] * inverse * inverse * inverse;
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    pulls[3 * i] = x;
    pulls[3 * i + 1] = y;
    pulls[3 * i + 2] = z;
  }

  @Kernel(fastMath = true)
  static void runFast(@Index int i, int n, float[] bodies, float[] pulls) {
    run(i, n, bodies, pulls);
  }

  @Override
  public String size() {
    return n + " bodies";
  }

  @Override
  public List<Object> outputs() {
    return List.of(pulls);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = BodiesLauncher.on(on.context);
    var dBodies = on.of(bodies);
    var dPulls = on.of(pulls);
    return fastMath
        ? () -> launcher.runFast(n, n, dBodies, dPulls)
        : () -> launcher.run(n, n, dBodies, dPulls);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {n}, "nbody", n, bodies, pulls);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {n}, new InAparapi(this), bodies, pulls);
  }

  @Override
  public int rows() {
    return n;
  }

  @Override
  public void java(int row) {
    run(row, n, bodies, pulls);
  }

  @Override
  public int rowStep() {
    return n > 1 << 11 ? 128 : 1;
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int n;
    final float[] bodies;
    final float[] pulls;

    InAparapi(Bodies problem) {
      n = problem.n;
      bodies = problem.bodies;
      pulls = problem.pulls;
    }

    @Override
    public void run() {
      int i = getGlobalId();
      float x = 0;
      float y = 0;
      float z = 0;
      for (int j = 0; j < n; j++) {
        float dx = bodies[4 * j] - bodies[4 * i];
        float dy = bodies[4 * j + 1] - bodies[4 * i + 1];
        float dz = bodies[4 * j + 2] - bodies[4 * i + 2];
        float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
        float pull = bodies[4 * j + 3] * inverse * inverse * inverse;
        x += dx * pull;
        y += dy * pull;
        z += dz * pull;
      }
      pulls[3 * i] = x;
      pulls[3 * i + 1] = y;
      pulls[3 * i + 2] = z;
    }
  }
}
