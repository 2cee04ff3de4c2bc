package dev.kilncl.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_kernel;

/** Finds the fastest way to launch hand-written code, so that Kiln meets it at its best. */
final class Tuner {
  private static final int FINALISTS = 4;
  private static final int[] GPU_SIZES = {64, 128, 256, 512, 1024};
  private static final int[][] GPU_SHAPES = {
    {8, 4}, {8, 8}, {8, 16}, {8, 32}, {16, 4}, {16, 8}, {16, 16}, {16, 32}, {16, 64}, {32, 2},
    {32, 4}, {32, 8}, {32, 16}, {32, 32}, {64, 1}, {64, 4}, {64, 16}, {128, 1}, {128, 8}, {256, 1},
    {256, 4}, {512, 2}
  };

  // Fewer, because a CPU driver compiles a kernel anew for each shape.
  private static final int[] CPU_SIZES = {16, 256, 1024};
  private static final int[][] CPU_SHAPES = {{8, 8}, {16, 16}, {64, 1}, {64, 4}};

  private record Candidate(String description, Runnable run) {}

  private final PlainOpenCl plain;
  private final List<Candidate> candidates = new ArrayList<>();

  Tuner(PlainOpenCl plain) {
    this.plain = plain;
  }

  /** The sizes of one-dimensional groups that are worth trying. */
  int[] groupSizes() {
    long limit = plain.maxGroupSize();
    int[] sizes = plain.isGpu() ? GPU_SIZES : CPU_SIZES;
    return Arrays.stream(sizes).map(size -> (int) Math.min(size, limit)).distinct().toArray();
  }

  /** Tries one work-item for each of {@code items}, a power of two, in groups of each size. */
  void tryLine(String name, cl_kernel kernel, int items) {
    for (int size : groupSizes()) {
      tryLaunch(name, kernel, new long[] {items}, new long[] {size});
    }
  }

  /** Tries a square grid, whose side is a power of two, in groups of each shape. */
  void trySquare(String name, cl_kernel kernel, int side) {
    long limit = plain.maxGroupSize();
    for (int[] shape : plain.isGpu() ? GPU_SHAPES : CPU_SHAPES) {
      if ((long) shape[0] * shape[1] <= limit) {
        tryLaunch(name, kernel, new long[] {side, side}, new long[] {shape[0], shape[1]});
      }
    }
  }

  /** Tries any work that returns when the device has finished. */
  void tryRun(String description, Runnable run) {
    // A driver may run larger groups than it reports for a kernel, so only its refusal counts.
    try {
      run.run();
      candidates.add(new Candidate(description, run));
    } catch (CLException e) {
      if (e.getStatus() != CL.CL_INVALID_WORK_GROUP_SIZE
          && e.getStatus() != CL.CL_OUT_OF_RESOURCES) {
        throw e;
      }
    }
  }

  /** Times all that was tried, then the best few for longer, and enters the winner. */
  Contender fastest(Runnable reset, BooleanSupplier isCorrect) {
    List<Candidate> finalists = ranked(candidates, 1).stream().limit(FINALISTS).toList();
    Candidate best = ranked(finalists, 3).get(0);
    return new Contender(Team.HAND_WRITTEN, reset, best.run(), isCorrect)
        .withNote(best.description() + ", the fastest of " + candidates.size() + " tried");
  }

  private void tryLaunch(String name, cl_kernel kernel, long[] grid, long[] group) {
    String shape = Arrays.stream(group).mapToObj(Long::toString).collect(Collectors.joining(" x "));
    tryRun(
        name + " in groups of " + shape,
        () -> {
          plain.enqueue(kernel, grid, group);
          plain.finish();
        });
  }

  private static List<Candidate> ranked(List<Candidate> field, int rounds) {
    var millis = Race.medianMillis(field, Candidate::run, rounds);
    return field.stream().sorted(Comparator.comparing(millis::get)).toList();
  }
}
