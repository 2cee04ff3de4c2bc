package dev.kilncl.processor.diagnostics;

/**
 * Something that is wrong in code that a kernel reaches.
 *
 * @param text a sentence without its full stop
 * @param isInLibrary whether the position is only that of a call, to code that the user cannot edit
 */
public record Problem(Code code, String text, Position position, boolean isInLibrary) {
  public Problem(Code code, String text, Position position) {
    this(code, text, position, false);
  }

  /** The whole message, with its cure. */
  public String message() {
    return isInLibrary ? code.libraryMessage(text) : code.message(text);
  }
}
