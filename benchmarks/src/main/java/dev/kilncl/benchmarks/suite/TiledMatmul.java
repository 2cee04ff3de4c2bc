package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import java.util.Arrays;
import java.util.List;

/** The matrix product through tiles in local memory, as textbooks have it. */
final class TiledMatmul implements Problem {
  private static final int TILE = 16;

  private final int n;
  private final float[] a;
  private final float[] b;
  private final float[] product;

  TiledMatmul(boolean isLarge) {
    n = isLarge ? 2048 : 256;
    a = Parallel.randomFloats(n * n, 1);
    b = Parallel.randomFloats(n * n, 2);
    product = Problem.unwritten(n * n);
  }

  @Kernel(group = {TILE, TILE})
  static void run(WorkItem w, int n, float[] a, float[] b, float[] product) {
    float[] left = w.localFloats(TILE * TILE);
    float[] right = w.localFloats(TILE * TILE);
    int x = w.localId(0);
    int y = w.localId(1);
    int column = w.globalId(0);
    int row = w.globalId(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
      left[y * TILE + x] = a[row * n + start + x];
      right[y * TILE + x] = b[(start + y) * n + column];
      w.barrier();
      for (int k = 0; k < TILE; k++) {
        sum += left[y * TILE + k] * right[k * TILE + x];
      }
      w.barrier();
    }
    product[row * n + column] = sum;
  }

  @Kernel(
      group = {TILE, TILE},
      fastMath = true)
  static void runFast(WorkItem w, int n, float[] a, float[] b, float[] product) {
    run(w, n, a, b, product);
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
    var launcher = TiledMatmulLauncher.on(on.context);
    var dA = on.of(a);
    var dB = on.of(b);
    var dProduct = on.of(product);
    return fastMath
        ? () -> launcher.runFast(Grid.items(n, n), n, dA, dB, dProduct)
        : () -> launcher.run(Grid.items(n, n), n, dA, dB, dProduct);
  }

  @Override
  public void handWritten(HandWritten c) {
    c.tryGroup(
        "tiled", c.kernel("tiled", n, a, b, product), new long[] {n, n}, new long[] {TILE, TILE});
  }

  @Override
  public void aparapi(AparapiEntry aparapi) {
    var kernel = new InAparapi(this);
    aparapi.enter(kernel, a, b, product);
    aparapi.tryGroup(kernel, new long[] {n, n}, new long[] {TILE, TILE});
  }

  @Override
  public int rows() {
    return n;
  }

  @Override
  public void java(int row) {
    Arrays.fill(product, row * n, (row + 1) * n, 0);
    for (int k = 0; k < n; k++) {
      float factor = a[row * n + k];
      for (int x = 0; x < n; x++) {
        product[row * n + x] += factor * b[k * n + x];
      }
    }
  }

  @Override
  public int rowStep() {
    return n > 256 ? 16 : 1;
  }

  private static final class InAparapi extends com.aparapi.Kernel {
    final int n;
    final float[] a;
    final float[] b;
    final float[] product;
    @Local final float[] left = new float[TILE * TILE];
    @Local final float[] right = new float[TILE * TILE];

    InAparapi(TiledMatmul problem) {
      n = problem.n;
      a = problem.a;
      b = problem.b;
      product = problem.product;
    }

    @Override
    public void run() {
      int x = getLocalId(0);
      int y = getLocalId(1);
      int column = getGlobalId(0);
      int row = getGlobalId(1);
      float sum = 0;
      for (int start = 0; start < n; start += TILE) {
        left[y * TILE + x] = a[row * n + start + x];
        right[y * TILE + x] = b[(start + y) * n + column];
        localBarrier();
        for (int k = 0; k < TILE; k++) {
          sum += left[y * TILE + k] * right[k * TILE + x];
        }
        localBarrier();
      }
      product[row * n + column] = sum;
    }
  }
}
