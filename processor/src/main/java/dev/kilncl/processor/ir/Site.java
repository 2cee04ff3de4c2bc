package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place where a kernel can fault, and the exception that it means. */
public sealed interface Site {
  Position position();

  /** An index outside its array. The details are the index and the length. */
  record BadIndex(Position position) implements Site {}

  /** An integer division by zero. */
  record ZeroDivisor(Position position) implements Site {}

  /**
   * An exception that the host makes.
   *
   * @param parameter the class of its constructor's one parameter, or null like the message
   */
  record Thrown(
      Position position, String exception, @Nullable String parameter, @Nullable String message)
      implements Site {}

  /**
   * The same for any constructor and arguments, in the descriptor's words, which take the details.
   */
  record Made(Position position, List<String> recipe) implements Site {}

  /** An exception of the JDK, with a message. */
  static Site thrown(Position position, Class<?> exception, String message) {
    return new Thrown(position, exception.getName(), String.class.getName(), message);
  }
}
