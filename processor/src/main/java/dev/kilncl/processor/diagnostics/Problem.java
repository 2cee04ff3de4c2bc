package dev.kilncl.processor.diagnostics;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Something that is wrong in code that a kernel reaches.
 *
 * @param text a sentence without its full stop
 * @param cure a whole sentence
 * @param calls those on the way to the position, innermost first, if others would not lead to it
 */
public record Problem(
    Code code, String text, String cure, Position position, List<Position> calls) {
  public Problem(Code code, String text, Position position) {
    this(code, text, code.cure(), position, List.of());
  }

  /** The same problem, where its cause has a cure of its own. */
  public Problem curedBy(String sentence) {
    return new Problem(code, text, sentence, position, calls);
  }

  public boolean hasOwnCure() {
    return !cure.equals(code.cure());
  }

  /** The same problem, where its cause is in code that the user cannot edit. */
  public Problem inLibrary() {
    return curedBy(code.libraryCure());
  }

  /** The same problem, as it is shown at a call that leads to it. */
  public Problem shownAt(Position call, String way) {
    return new Problem(code, text + way, cure, call, List.of());
  }

  /** The same problem, with further calls at the outer end of its way. */
  public Problem calledFrom(Collection<Position> outer) {
    List<Position> all = new ArrayList<>(calls);
    all.addAll(outer);
    return new Problem(code, text, cure, position, all);
  }

  /** The whole message, with its cure. */
  public String message() {
    return code.message(text, cure);
  }
}
