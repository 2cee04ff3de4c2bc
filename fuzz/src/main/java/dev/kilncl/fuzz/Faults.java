package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.RandomKernel;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes exceptions, so that those of a launch and of a plain call can be compared. */
final class Faults {
  /** What the runtime adds to a fault's message, such as {@code (in Foo.bar at i = 3, j = 0)}. */
  private static final Pattern WORK_ITEM = Pattern.compile("(?:^| )\\(in \\S+ at (.*)\\)$");

  private static final Pattern INDEX = Pattern.compile(" = (\\d+)");

  private static final Pattern GLOBAL_ID = Pattern.compile("globalId\\((\\d)\\) = (\\d+)");

  private Faults() {}

  /** Returns the indices in the message of a launch's exception, or null if it has none. */
  static @Nullable List<Long> workItem(Throwable thrown) {
    Matcher where = WORK_ITEM.matcher(message(thrown));
    return where.find() ? indices(where.group(1)) : null;
  }

  /** Returns the global ids that a group kernel's exception gives, in its message or in a note. */
  static Map<Integer, Integer> globalIds(Throwable thrown) {
    return Stream.concat(Stream.of(thrown), Stream.of(thrown.getSuppressed()))
        .flatMap(part -> GLOBAL_ID.matcher(message(part)).results())
        .collect(
            Collectors.toMap(m -> Integer.valueOf(m.group(1)), m -> Integer.valueOf(m.group(2))));
  }

  /** Describes a launch's exception, without its work-item. */
  static String ofLaunch(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    String message = WORK_ITEM.matcher(message(thrown)).replaceFirst("");
    return summary(thrown, message, frames.length == 0 ? null : frames[0]);
  }

  /** Describes an exception of the JVM, whose top frames may be in the JDK's own methods. */
  static String ofCall(Throwable thrown) {
    StackTraceElement frame =
        Stream.of(thrown.getStackTrace())
            .filter(f -> f.getClassName().startsWith(RandomKernel.CLASS))
            .findFirst()
            .orElse(null);
    return summary(thrown, message(thrown), frame);
  }

  static String message(Throwable thrown) {
    return Objects.toString(thrown.getMessage(), "");
  }

  /** Returns whether work-items of a group have parted at a collective operation. */
  static boolean isDivergence(Throwable thrown) {
    return thrown.getClass() == IllegalStateException.class
        && message(thrown).startsWith("Only some work-items of a group or sub-group reach");
  }

  private static List<Long> indices(String place) {
    return INDEX.matcher(place).results().map(m -> Long.valueOf(m.group(1))).toList();
  }

  private static String summary(
      Throwable thrown, String message, @Nullable StackTraceElement frame) {
    String place = frame == null ? "no line" : frame.getFileName() + ":" + frame.getLineNumber();
    // HotSpot's messages for these go on to name variables and class loaders.
    boolean isShortened =
        thrown instanceof NullPointerException || thrown instanceof ClassCastException;
    return thrown.getClass().getName()
        + (isShortened ? "" : " \"" + message + "\"")
        + " at "
        + place;
  }
}
