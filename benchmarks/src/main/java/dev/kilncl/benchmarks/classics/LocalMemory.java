package dev.kilncl.benchmarks.classics;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import java.util.List;

/** The textbook's group kernels, which share data through local memory. */
final class LocalMemory {
  private static final int SIDE = 16;
  private static final int ITEMS = 256;
  private static final int RADIUS = 3;
  private static final List<Integer> SQUARE = List.of(SIDE, SIDE);
  private static final List<Integer> LINE = List.of(ITEMS);

  private LocalMemory() {}

  @Kernel(group = {SIDE, SIDE})
  static void transpose(WorkItem w, int n, float[] in, float[] out) {
    float[] tile = w.localFloats(SIDE * (SIDE + 1));
    int x = w.localId(0);
    int y = w.localId(1);
    tile[y * (SIDE + 1) + x] = in[w.globalId(1) * n + w.globalId(0)];
    w.barrier();
    out[(w.groupId(0) * SIDE + y) * n + w.groupId(1) * SIDE + x] = tile[x * (SIDE + 1) + y];
  }

  static void transposition(Computation run) {
    int n = run.size(8192, 2048);
    run.launchGroups("transpose", List.of(n, n), SQUARE, n, run.random(n * n), new float[n * n]);
  }

  @Kernel(group = {SIDE, SIDE})
  static void multiply(WorkItem w, int n, float[] a, float[] b, float[] c) {
    float[] left = w.localFloats(SIDE * SIDE);
    float[] right = w.localFloats(SIDE * SIDE);
    int x = w.localId(0);
    int y = w.localId(1);
    float sum = 0;
    for (int from = 0; from < n; from += SIDE) {
      left[y * SIDE + x] = a[w.globalId(1) * n + from + x];
      right[y * SIDE + x] = b[(from + y) * n + w.globalId(0)];
      w.barrier();
      for (int k = 0; k < SIDE; k++) {
        sum += left[y * SIDE + k] * right[k * SIDE + x];
      }
      w.barrier();
    }
    c[w.globalId(1) * n + w.globalId(0)] = sum;
  }

  static void product(Computation run) {
    int n = run.size(2048, 256);
    run.launchGroups(
        "multiply",
        List.of(n, n),
        SQUARE,
        n,
        run.random(n * n),
        run.random(n * n),
        new float[n * n]);
  }

  @Kernel(group = ITEMS)
  static void smooth(WorkItem w, float[] in, float[] out) {
    float[] near = w.localFloats(ITEMS + 2 * RADIUS);
    int own = w.localId(0);
    near[own] = in[w.globalId(0)];
    if (own < 2 * RADIUS) {
      near[ITEMS + own] = in[w.globalId(0) + ITEMS];
    }
    w.barrier();
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) {
      sum += near[own + k];
    }
    out[w.globalId(0)] = sum;
  }

  static void stencil(Computation run) {
    int n = run.size(1 << 26, 1 << 22);
    run.launchGroups("smooth", List.of(n), LINE, run.random(n + 2 * RADIUS), new float[n]);
  }

  @Kernel(group = ITEMS)
  static void sum(WorkItem w, float[] in, float[] out) {
    float[] sums = w.localFloats(ITEMS);
    int own = w.localId(0);
    sums[own] = in[w.globalId(0)];
    for (int half = ITEMS / 2; half > 0; half /= 2) {
      w.barrier();
      if (own < half) {
        sums[own] += sums[own + half];
      }
    }
    if (own == 0) {
      out[w.groupId(0)] = sums[0];
    }
  }

  static void sums(Computation run) {
    int n = run.size(1 << 26, 1 << 22);
    run.launchGroups("sum", List.of(n), LINE, run.random(n), new float[n / ITEMS]);
  }

  @Kernel(group = ITEMS)
  static void scan(WorkItem w, float[] in, float[] out) {
    float[] sums = w.localFloats(ITEMS);
    int own = w.localId(0);
    sums[own] = in[w.globalId(0)];
    for (int reach = 1; reach < ITEMS; reach *= 2) {
      w.barrier();
      float before = own >= reach ? sums[own - reach] : 0;
      w.barrier();
      sums[own] += before;
    }
    out[w.globalId(0)] = sums[own];
  }

  static void scans(Computation run) {
    int n = run.size(1 << 26, 1 << 22);
    run.launchGroups("scan", List.of(n), LINE, run.random(n), new float[n]);
  }

  @Kernel(group = ITEMS)
  static void attract(WorkItem w, int n, float[] places, float[] pulls) {
    float[] others = w.localFloats(ITEMS);
    float place = places[w.globalId(0)];
    float pull = 0;
    for (int from = 0; from < n; from += ITEMS) {
      others[w.localId(0)] = places[from + w.localId(0)];
      w.barrier();
      for (int k = 0; k < ITEMS; k++) {
        float apart = others[k] - place;
        pull += apart / (apart * apart + 0.01f);
      }
      w.barrier();
    }
    pulls[w.globalId(0)] = pull;
  }

  static void bodies(Computation run) {
    int n = run.size(1 << 16, 1 << 12);
    run.launchGroups("attract", List.of(n), LINE, n, run.random(n), new float[n]);
  }
}
