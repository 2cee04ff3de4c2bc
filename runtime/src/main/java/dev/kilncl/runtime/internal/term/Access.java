package dev.kilncl.runtime.internal.term;

/**
 * A place where a kernel certainly touches an array parameter.
 *
 * @param element the term for which of the innermost elements, counted row after row
 * @param guard the term that is 1 at the coordinates where the access is made, within the array
 * @param effect for a write, the term that stands for its value. For an update, a number that it
 *     shares with those that may run beside it
 */
public record Access(
    int parameter, Kind kind, int element, int guard, int effect, String file, int line) {

  /** In the descriptor's words. */
  public enum Kind {
    READ,
    WRITE,
    UPDATE
  }
}
