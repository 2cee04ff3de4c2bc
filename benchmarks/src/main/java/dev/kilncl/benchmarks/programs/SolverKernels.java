package dev.kilncl.benchmarks.programs;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.samples.ConjugateGradient.Matrix;

/** The conjugate gradient in kernels that are fused by hand, and keep their scalars resident. */
final class SolverKernels {
  private SolverKernels() {}

  /** Like the program, it looks at the residue after each round. */
  static void solve(
      DeviceContext context,
      DeviceValue<Matrix> a,
      DeviceDoubles b,
      DeviceDoubles x,
      int rounds,
      boolean fusesProduct) {
    var kernels = SolverKernelsLauncher.on(context);
    int n = b.length();
    try (DeviceContext scope = context.scope()) {
      DeviceDoubles r = scope.doubles(n);
      DeviceDoubles p = scope.doubles(n);
      DeviceDoubles q = scope.doubles(n);
      DeviceDoubles curvature = scope.doubles(1);
      DeviceDoubles[] residues = {scope.doubles(1), scope.doubles(1)};
      kernels.startInto(residues[0], n, a, b, x, r, p);
      for (int round = 0; round < rounds && residues[round % 2].get(0) > 0; round++) {
        DeviceDoubles residue = residues[round % 2];
        DeviceDoubles next = residues[1 - round % 2];
        if (fusesProduct) {
          kernels.productAndDotInto(curvature, n, a, p, q);
        } else {
          kernels.product(n, a, p, q);
          kernels.dotInto(curvature, n, p, q);
        }
        kernels.stepInto(next, n, residue, curvature, p, q, x, r);
        kernels.turn(n, next, residue, r, p);
      }
    }
  }

  @Kernel(reduce = Reduction.SUM)
  static double start(@Index int i, Matrix a, double[] b, double[] x, double[] r, double[] p) {
    double rest = b[i] - a.times(i, x);
    r[i] = rest;
    p[i] = rest;
    return rest * rest;
  }

  @Kernel
  static void product(@Index int i, Matrix a, double[] p, double[] q) {
    q[i] = a.times(i, p);
  }

  @Kernel(reduce = Reduction.SUM)
  static double dot(@Index int i, double[] p, double[] q) {
    return p[i] * q[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static double productAndDot(@Index int i, Matrix a, double[] p, double[] q) {
    double product = a.times(i, p);
    q[i] = product;
    return p[i] * product;
  }

  @Kernel(reduce = Reduction.SUM)
  static double step(
      @Index int i,
      double[] residue,
      double[] curvature,
      double[] p,
      double[] q,
      double[] x,
      double[] r) {
    double alpha = residue[0] / curvature[0];
    double rest = r[i] - alpha * q[i];
    x[i] += alpha * p[i];
    r[i] = rest;
    return rest * rest;
  }

  @Kernel
  static void turn(@Index int i, double[] next, double[] residue, double[] r, double[] p) {
    p[i] = r[i] + next[0] / residue[0] * p[i];
  }
}
