package dev.kilncl.processor.diagnostics;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Something that is wrong in code that a kernel reaches.
 *
 * @param text a sentence without its full stop
 * @param isInLibrary whether the position is only that of a call, to code that the user cannot edit
 * @param calls those on the way to the position, innermost first, if others would not lead to it
 */
public record Problem(
    Code code, String text, Position position, boolean isInLibrary, List<Position> calls) {
  public Problem(Code code, String text, Position position) {
    this(code, text, position, false);
  }

  public Problem(Code code, String text, Position position, boolean isInLibrary) {
    this(code, text, position, isInLibrary, List.of());
  }

  /** The same problem, with further calls at the outer end of its way. */
  public Problem calledFrom(Collection<Position> outer) {
    List<Position> all = new ArrayList<>(calls);
    all.addAll(outer);
    return new Problem(code, text, position, isInLibrary, all);
  }

  /** The whole message, with its cure. */
  public String message() {
    return isInLibrary ? code.libraryMessage(text) : code.message(text);
  }
}
