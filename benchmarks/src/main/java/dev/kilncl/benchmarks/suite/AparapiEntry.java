package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.Aparapi;
import dev.kilncl.benchmarks.harness.Mirror;
import dev.kilncl.benchmarks.harness.Tuner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A problem's kernel in Aparapi, with explicit transfers, and the launches to choose from. */
final class AparapiEntry implements Mirror {
  final Aparapi aparapi;
  final Tuner tuner;
  private com.aparapi.@Nullable Kernel kernel;
  private List<Object> arrays = List.of();

  AparapiEntry(Aparapi aparapi, boolean isGpu) {
    this.aparapi = aparapi;
    tuner = new Tuner(isGpu);
  }

  /** Builds the kernel and uploads its arrays. Returns the most work-items in its groups. */
  int enter(com.aparapi.Kernel entered, Object... used) {
    kernel = entered;
    arrays = List.of(used);
    entered.setExplicit(true);
    int limit = aparapi.compile(entered);
    arrays.forEach(this::put);
    return limit;
  }

  /** Tries a kernel over a grid in groups of each shape. */
  void tryGrid(long[] grid, com.aparapi.Kernel entered, Object... used) {
    tuner.groups(enter(entered, used), grid).forEach(group -> tryGroup(entered, grid, group));
  }

  void tryGroup(com.aparapi.Kernel entered, long[] grid, long[] group) {
    com.aparapi.Range range = aparapi.range(grid, group);
    tuner.tryRun("explicit", group, () -> entered.execute(range));
  }

  @Override
  public void put(Object array) {
    if (kernel != null && arrays.contains(array)) {
      if (array instanceof float[] floats) {
        kernel.put(floats);
      } else {
        kernel.put((int[]) array);
      }
    }
  }

  @Override
  public void get(Object array) {
    if (kernel != null && arrays.contains(array)) {
      if (array instanceof float[] floats) {
        kernel.get(floats);
      } else {
        kernel.get((int[]) array);
      }
    }
  }
}
