package dev.kilncl.benchmarks.suite;

import dev.kilncl.benchmarks.harness.Team;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Runs a problem in Java, and compares what its outputs hold later with that. */
final class Judge {
  private final Problem problem;
  private final List<Object> initial;
  private final List<Object> expected;

  Judge(Problem problem) {
    this.problem = problem;
    initial = copies();
    runInJava();
    expected = copies();
  }

  void runInJava() {
    int step = problem.rowStep();
    IntStream.range(0, problem.rows() / step).parallel().forEach(row -> problem.java(row * step));
    problem.afterRows();
  }

  void reset() {
    for (int i = 0; i < initial.size(); i++) {
      Object output = problem.outputs().get(i);
      System.arraycopy(initial.get(i), 0, output, 0, java.lang.reflect.Array.getLength(output));
    }
  }

  /** A value that Java left out must only have been written, unless Java itself is judged. */
  boolean accepts(Team team) {
    for (int i = 0; i < expected.size(); i++) {
      IntToDoubleFunction right = values(expected.get(i));
      IntToDoubleFunction found = values(problem.outputs().get(i));
      int length = java.lang.reflect.Array.getLength(expected.get(i));
      double largest =
          IntStream.range(0, length)
              .parallel()
              .mapToDouble(right)
              .filter(Double::isFinite)
              .map(Math::abs)
              .max()
              .orElse(0);
      double slack = largest * problem.tolerance(team.isExact());
      IntPredicate isOff =
          at ->
              Double.isNaN(right.applyAsDouble(at))
                  ? team != Team.PARALLEL_JAVA && Double.isNaN(found.applyAsDouble(at))
                  : !(Math.abs(found.applyAsDouble(at) - right.applyAsDouble(at)) <= slack);
      long off = IntStream.range(0, length).parallel().filter(isOff).count();
      if (off > problem.strays(team.isExact()) * length / problem.rowStep()) {
        return false;
      }
    }
    return true;
  }

  private List<Object> copies() {
    return problem.outputs().stream()
        .<Object>map(
            each -> each instanceof float[] floats ? floats.clone() : ((int[]) each).clone())
        .toList();
  }

  /** Gives NaN where nothing was written. */
  private static IntToDoubleFunction values(Object array) {
    if (array instanceof int[] ints) {
      return at -> ints[at] == -1 ? Double.NaN : ints[at];
    }
    float[] floats = (float[]) array;
    return at -> floats[at];
  }
}
