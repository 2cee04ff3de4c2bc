package dev.kilncl.benchmarks.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.CLException;

/** Finds a rival's fastest way to launch, so that Kiln meets it at its best. */
public final class Tuner {
  private static final int FINALISTS = 4;
  private static final Duration HEAT = Duration.ofMillis(2);
  private static final long[][] GPU_SIZES = {{64}, {128}, {256}, {512}, {1024}};
  private static final long[][] GPU_SHAPES = {
    {8, 4}, {8, 8}, {8, 16}, {8, 32}, {16, 4}, {16, 8}, {16, 16}, {16, 32}, {16, 64}, {32, 2},
    {32, 4}, {32, 8}, {32, 16}, {32, 32}, {64, 1}, {64, 4}, {64, 16}, {128, 1}, {128, 8}, {256, 1},
    {256, 4}, {512, 2}
  };
  private static final long[][] GPU_BOXES = {
    {32, 4, 1},
    {32, 8, 1},
    {32, 4, 2},
    {32, 4, 4},
    {32, 8, 4},
    {64, 4, 1},
    {64, 2, 2},
    {64, 4, 2},
    {128, 1, 1},
    {128, 2, 1},
    {128, 2, 2},
    {256, 1, 1},
    {256, 2, 1},
    {256, 2, 2}
  };

  // Fewer, because a CPU driver compiles a kernel anew for each shape.
  private static final long[][] CPU_SIZES = {{16}, {256}, {1024}};
  private static final long[][] CPU_SHAPES = {{8, 8}, {16, 16}, {64, 1}, {64, 4}, {256, 1}};
  private static final long[][] CPU_BOXES = {{16, 4, 4}, {128, 1, 1}, {128, 4, 1}};

  private record Candidate(String description, List<Long> group, Runnable run) {}

  private final boolean isGpu;
  private final List<Candidate> candidates = new ArrayList<>();

  public Tuner(boolean isGpu) {
    this.isGpu = isGpu;
  }

  /** The groups of up to so many work-items that divide a grid and are worth trying. */
  public List<long[]> groups(long limit, long... grid) {
    long[][][] all =
        isGpu
            ? new long[][][] {GPU_SIZES, GPU_SHAPES, GPU_BOXES}
            : new long[][][] {CPU_SIZES, CPU_SHAPES, CPU_BOXES};
    return Arrays.stream(all[grid.length - 1])
        .filter(group -> Arrays.stream(group).reduce(1, Math::multiplyExact) <= limit)
        .filter(group -> IntStream.range(0, grid.length).allMatch(d -> grid[d] % group[d] == 0))
        .toList();
  }

  /** Tries work that returns when the device has finished. */
  public void tryRun(String name, long[] group, Runnable run) {
    String shape = Arrays.stream(group).mapToObj(Long::toString).collect(Collectors.joining(" x "));
    // A driver may run larger groups than it reports for a kernel, so only its refusal counts.
    try {
      run.run();
      candidates.add(
          new Candidate(
              name + " in groups of " + shape, Arrays.stream(group).boxed().toList(), run));
    } catch (CLException e) {
      if (e.getStatus() != CL.CL_INVALID_WORK_GROUP_SIZE
          && e.getStatus() != CL.CL_OUT_OF_RESOURCES) {
        throw e;
      }
    }
  }

  /** Times all that was tried, then the best few for longer. */
  private Candidate best() {
    List<Candidate> finalists = ranked(candidates, 1, HEAT).stream().limit(FINALISTS).toList();
    return ranked(finalists, 2, Race.TURN).get(0);
  }

  public long[] fastestGroup() {
    return best().group().stream().mapToLong(Long::longValue).toArray();
  }

  /** Enters the fastest of all that was tried. */
  public Contender fastest(Team team, Runnable reset, BooleanSupplier isCorrect) {
    Candidate best = best();
    return new Contender(team, reset, best.run(), isCorrect)
        .withNote(best.description() + ", the fastest of " + candidates.size() + " tried");
  }

  private static List<Candidate> ranked(List<Candidate> field, int rounds, Duration turn) {
    var millis = Race.medianMillis(field, each -> Race.timing(each.run()), rounds, turn);
    return field.stream().sorted(Comparator.comparing(millis::get)).toList();
  }
}
