package dev.kilncl.fuzz;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells what an index kernel's launch must do, by calling the kernel's Java method for each index.
 */
final class IndexOracle implements Oracle {
  private final Subject subject;
  private final List<Method> folds;

  IndexOracle(Subject subject) {
    this.subject = subject;
    folds = Reflection.methods(subject.method.getDeclaringClass(), subject.kernel.fold());
  }

  @Override
  public Outcome run(Object[] arguments) {
    Object result = null;
    for (long item = 0; item < size(arguments); item++) {
      Outcome outcome = call(arguments, indices(arguments, item));
      if (outcome.thrown() != null) {
        return outcome;
      }
      result =
          result == null
              ? outcome.result()
              : Reflection.attempt(folds.get(0), null, result, outcome.result()).result();
    }
    return new Outcome(result, null);
  }

  /**
   * The exception must be that of the work-item that it names, or of any if it names none.
   * Work-items are independent, so each can run alone.
   */
  @Override
  public @Nullable String judge(
      Throwable actual, @Nullable Throwable reference, Object[] arguments) {
    List<Long> named = Faults.workItem(actual);
    String found = Faults.ofLaunch(actual);
    String expected = "nothing";
    for (long item = 0; item < size(arguments); item++) {
      List<Long> indices = indices(arguments, item);
      Throwable thrown =
          named == null || named.equals(indices) ? call(arguments, indices).thrown() : null;
      if (thrown != null) {
        expected = Faults.ofCall(thrown);
        if (expected.equals(found)) {
          return null;
        }
      }
    }
    return "The device threw "
        + found
        + (named == null ? "" : " for work-item " + named)
        + "\nbut the JVM threw "
        + expected;
  }

  private Outcome call(Object[] arguments, List<Long> indices) {
    Object[] actual = arguments.clone();
    for (int p = 0; p < indices.size(); p++) {
      actual[p] = Values.integer(subject.type(p), indices.get(p));
    }
    return Reflection.attempt(subject.method, null, actual);
  }

  private long size(Object[] arguments) {
    long size = 1;
    for (int p = 0; p < subject.indexCount; p++) {
      size *= ((Number) arguments[p]).longValue();
    }
    return size;
  }

  private List<Long> indices(Object[] arguments, long item) {
    List<Long> indices = new ArrayList<>();
    long rest = item;
    for (int p = 0; p < subject.indexCount; p++) {
      long extent = ((Number) arguments[p]).longValue();
      indices.add(rest % extent);
      rest /= extent;
    }
    return indices;
  }
}
