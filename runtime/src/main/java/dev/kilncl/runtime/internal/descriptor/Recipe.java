package dev.kilncl.runtime.internal.descriptor;

import java.util.List;

/**
 * How the host makes an exception, or a part of one, from the details of a fault.
 *
 * @param words what {@code docs/formats.md} lists for the kind; for a choice, its parts' tags
 * @param detail the first of the fault's details that this and its parts use
 */
public record Recipe(Kind kind, List<String> words, int detail, List<Recipe> parts) {
  /** A fault's record has room for so many. */
  public static final int MAX_DETAILS = 50;

  /** What is made, and how many words say more. */
  public enum Kind {
    PRIMITIVE(0),
    NULL(0),
    TEXT(1),
    CLASS(1),
    ENUM(1),
    STATIC(2),
    NEW(2),
    CALL(3),
    INVOKE(3),
    ARRAY(1),
    CONCAT(0),
    CHOICE(0);

    final int words;

    Kind(int words) {
      this.words = words;
    }
  }
}
