package dev.kilncl.benchmarks.classics;

import dev.kilncl.benchmarks.harness.Parallel;
import java.util.ArrayList;
import java.util.List;

/** A list of launches and their arrays, which both Kiln and the C then run. */
final class Computation {
  /**
   * A kernel's name in both languages, its extents, the size of its groups if it has one, and its
   * other arguments.
   */
  record Launch(
      String kernel, List<Integer> extents, List<Integer> group, List<Object> arguments) {}

  final List<Launch> launches = new ArrayList<>();
  private final boolean isLarge;
  private int seed;
  private int size;

  Computation(boolean isLarge) {
    this.isLarge = isLarge;
  }

  /** Chooses the problem's size, for a GPU or else for a CPU. */
  int size(int large, int small) {
    size = isLarge ? large : small;
    return size;
  }

  int size() {
    return size;
  }

  float[] random(int length) {
    return Parallel.randomFloats(length, ++seed);
  }

  void launch(String kernel, List<Integer> extents, Object... arguments) {
    launches.add(new Launch(kernel, extents, List.of(), List.of(arguments)));
  }

  /** Takes the work-items and the group by OpenCL's dimensions. */
  void launchGroups(String kernel, List<Integer> items, List<Integer> group, Object... arguments) {
    launches.add(new Launch(kernel, items, group, List.of(arguments)));
  }

  /** Each once. They are of floats or ints. */
  List<Object> arrays() {
    return launches.stream()
        .flatMap(launch -> launch.arguments().stream())
        .filter(argument -> argument.getClass().isArray())
        .distinct()
        .toList();
  }
}
