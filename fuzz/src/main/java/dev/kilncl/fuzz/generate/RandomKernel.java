package dev.kilncl.fuzz.generate;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that depends on nothing but its seed.
 *
 * @param members the source of the kernel and of all it uses, whose names clash with no other
 *     seed's
 * @param extents what to choose its extents from, if it is meant for thousands of work-items
 * @param group null for an index kernel
 */
public record RandomKernel(
    long seed,
    String members,
    List<Parameter> parameters,
    List<Integer> extents,
    @Nullable Group group) {
  /** The class that holds the kernels, in the unnamed package. */
  public static final String CLASS = "Fuzzed";

  /**
   * A group kernel's groups.
   *
   * @param mayDiverge whether some launches make their work-items part at a barrier
   */
  public record Group(List<Integer> sizes, boolean mayDiverge) {
    public static final int DIMENSIONS = 3;

    public int size(int dimension) {
      return dimension < sizes.size() ? sizes.get(dimension) : 1;
    }

    public int items() {
      return size(0) * size(1) * size(2);
    }
  }

  /** Returns the source of one class that holds all the kernels. */
  public static String source(List<RandomKernel> kernels) {
    return kernels.stream()
        .map(RandomKernel::members)
        .collect(
            Collectors.joining(
                "\n", "import dev.kilncl.kernel.*;\n\nclass " + CLASS + " {\n", "}\n"));
  }

  public boolean large() {
    return !extents.isEmpty();
  }

  /** Returns the name of the kernel's method. */
  public String method() {
    return method(seed);
  }

  static String method(long seed) {
    return "kernel" + seed;
  }

  /** Returns the name of the method that folds two results, if the kernel has a result. */
  public String fold() {
    return fold(seed);
  }

  static String fold(long seed) {
    return "fold" + seed;
  }
}
