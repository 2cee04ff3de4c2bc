package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.RandomKernel;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells what a launch must do, by calling the kernel's Java method for each index. */
final class Oracle {
  /** What the runtime adds to a fault's message, such as {@code (in Foo.bar at i = 3, j = 0)}. */
  private static final Pattern WORK_ITEM = Pattern.compile("(?:^| )\\(in \\S+ at (.*)\\)$");

  private static final Pattern INDEX = Pattern.compile(" = (\\d+)");

  private final Subject subject;
  private final List<Method> folds;

  Oracle(Subject subject) {
    this.subject = subject;
    folds = Reflection.methods(subject.method.getDeclaringClass(), subject.kernel.fold());
  }

  /** Runs a launch on these arguments, up to its first exception. */
  Outcome run(Object[] arguments) {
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
   * Says what is wrong with a launch's exception, or returns null. It must be that of the work-item
   * that it names, or of any if it names none. Work-items are independent, so each can run alone.
   */
  @Nullable String judge(Throwable actual, Object[] arguments) {
    Matcher where = WORK_ITEM.matcher(Objects.toString(actual.getMessage(), ""));
    List<Long> named =
        where.find()
            ? INDEX.matcher(where.group(1)).results().map(m -> Long.valueOf(m.group(1))).toList()
            : null;
    StackTraceElement[] frames = actual.getStackTrace();
    String found = summary(actual, where.replaceFirst(""), frames.length == 0 ? null : frames[0]);
    String expected = "nothing";
    for (long item = 0; item < size(arguments); item++) {
      List<Long> indices = indices(arguments, item);
      Throwable thrown =
          named == null || named.equals(indices) ? call(arguments, indices).thrown() : null;
      if (thrown != null) {
        expected = summary(thrown);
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

  /** Describes an exception of the JVM, whose top frames may be in the JDK's own methods. */
  static String summary(Throwable thrown) {
    StackTraceElement frame =
        Stream.of(thrown.getStackTrace())
            .filter(f -> f.getClassName().startsWith(RandomKernel.CLASS))
            .findFirst()
            .orElse(null);
    return summary(thrown, Objects.toString(thrown.getMessage(), ""), frame);
  }

  private static String summary(
      Throwable thrown, String message, @Nullable StackTraceElement frame) {
    String place = frame == null ? "no line" : frame.getFileName() + ":" + frame.getLineNumber();
    return thrown.getClass().getName() + " \"" + message + "\" at " + place;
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
