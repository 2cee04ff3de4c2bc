package dev.kilncl.benchmarks.classics;

import static java.util.Objects.requireNonNull;

import dev.kilncl.benchmarks.harness.Mirror;
import dev.kilncl.benchmarks.harness.PlainOpenCl;
import dev.kilncl.benchmarks.harness.Tuner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/**
 * Runs a computation's C. Each launch has a kernel object with its arguments set beforehand, and
 * each kernel the group shape that was fastest in its first launch.
 */
final class InOpenCl implements Runnable, Mirror {
  /** A grid that every shape divides. */
  private static final long ROUND = 1024;

  private final PlainOpenCl plain;
  private final IdentityHashMap<Object, cl_mem> copies = new IdentityHashMap<>();
  private final Map<String, long[]> groups = new HashMap<>();
  private final List<Runnable> launches = new ArrayList<>();

  InOpenCl(Computation computation, PlainOpenCl plain, cl_program program) {
    this.plain = plain;
    computation.arrays().forEach(array -> copies.put(array, plain.upload(array)));
    for (Computation.Launch launch : computation.launches) {
      boolean isGroup = !launch.group().isEmpty();
      List<Object> arguments = new ArrayList<>(isGroup ? List.of() : launch.extents());
      launch
          .arguments()
          .forEach(each -> arguments.add(copies.containsKey(each) ? copies.get(each) : each));
      cl_kernel kernel = plain.kernel(program, launch.kernel(), arguments.toArray());
      if (isGroup) {
        long[] grid = launch.extents().stream().mapToLong(items -> items).toArray();
        long[] group = launch.group().stream().mapToLong(items -> items).toArray();
        launches.add(() -> plain.enqueue(kernel, grid, group));
      } else {
        long[] group = groups.computeIfAbsent(launch.kernel(), unused -> tune(launch, kernel));
        launches.add(enqueueing(launch, kernel, group));
      }
    }
  }

  private long[] tune(Computation.Launch launch, cl_kernel kernel) {
    Tuner tuner = new Tuner(plain.isGpu());
    long[] round = new long[launch.extents().size()];
    Arrays.fill(round, ROUND);
    for (long[] group : tuner.groups(plain.maxGroupSize(), round)) {
      Runnable enqueue = enqueueing(launch, kernel, group);
      tuner.tryRun(
          launch.kernel(),
          group,
          () -> {
            enqueue.run();
            plain.finish();
          });
    }
    return tuner.fastestGroup();
  }

  /** The last index is the first dimension, and the grid is rounded up to whole groups. */
  private Runnable enqueueing(Computation.Launch launch, cl_kernel kernel, long[] group) {
    long[] grid = new long[group.length];
    Arrays.setAll(
        grid,
        d -> (launch.extents().get(grid.length - 1 - d) + group[d] - 1) / group[d] * group[d]);
    return () -> plain.enqueue(kernel, grid, group);
  }

  @Override
  public void run() {
    launches.forEach(Runnable::run);
    plain.finish();
  }

  @Override
  public void put(Object array) {
    plain.write(requireNonNull(copies.get(array)), array);
  }

  @Override
  public void get(Object array) {
    plain.read(requireNonNull(copies.get(array)), array);
  }
}
