package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;

/** The naive matrix product: two array accesses for each multiply, so every check shows. */
final class Matmul implements Problem {
  private final int n;
  private final float[] a;
  private final float[] b;
  private final float[] product;

  Matmul(boolean isLarge) {
    n = isLarge ? 2048 : 256;
    a = Parallel.randomFloats(n * n, 1);
    b = Parallel.randomFloats(n * n, 2);
    product = Problem.unwritten(n * n);
  }

  @Kernel
  static void run(@Index int row, @Index int column, int n, float[] a, float[] b, float[] product) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * b[k * n + column];
    }
    product[row * n + column] = sum;
  }

  @Kernel(fastMath = true)
  static void runFast(
      @Index int row, @Index int column, int n, float[] a, float[] b, float[] product) {
    run(row, column, n, a, b, product);
  }

  @Override
  public String size() {
    return n + "^2";
  }

  @Override
  public List<Object> outputs() {
    return List.of(product);
  }

  @Override
  public Runnable kiln(KilnArrays on, boolean fastMath) {
    var launcher = MatmulLauncher.on(on.context);
    var dA = on.of(a);
    var dB = on.of(b);
    var dProduct = on.of(product);
    return fastMath
        ? () -> launcher.runFast(n, n, n, dA, dB, dProduct)
        : () -> launcher.run(n, n, n, dA, dB, dProduct);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGrid(new long[] {n, n}, "matmul", n, a, b, product);
    c.tryGrid(new long[] {n, n}, "matmul_unrolled", n, a, b, product);
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    aparapi.tryGrid(new long[] {n, n}, new InAparapi(this), a, b, product);
  }

  @Override
  public int rows() {
    return n;
  }

  @Override
  public void java(int row) {
    for (int x = 0; x < n; x++) {
      run(row, x, n, a, b, product);
    }
  }

  @Override
  public int rowStep() {
    return n > 256 ? 64 : 1;
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int n;
    final float[] a;
    final float[] b;
    final float[] product;

    InAparapi(Matmul problem) {
      n = problem.n;
      a = problem.a;
      b = problem.b;
      product = problem.product;
    }

    @Override
    public void run() {
      int column = getGlobalId(0);
      int row = getGlobalId(1);
      float sum = 0;
      for (int k = 0; k < n; k++) {
        sum += a[row * n + k] * b[k * n + column];
      }
      product[row * n + column] = sum;
    }
  }
}
