package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.element.ElementType;

/** The words of one line of a descriptor, read from left to right. */
final class Line {
  private final String resource;
  private final int number;
  private final String[] words;
  private int next;

  Line(String resource, int number, String text) {
    this.resource = resource;
    this.number = number;
    this.words = text.strip().split(" ", -1);
  }

  boolean hasNext() {
    return next < words.length;
  }

  String word() {
    require(hasNext(), "the line ends early");
    return words[next++];
  }

  /** Takes the next word if it is the given one. */
  boolean accept(String word) {
    boolean found = hasNext() && words[next].equals(word);
    if (found) {
      next++;
    }
    return found;
  }

  /** Takes a word of the user's text, and undoes its escapes. */
  String text() {
    String word = word();
    if (word.equals("%")) {
      return "";
    }
    StringBuilder text = new StringBuilder();
    int at = 0;
    while (at < word.length()) {
      char unit = word.charAt(at++);
      if (unit == '%') {
        require(at + 4 <= word.length(), "an escape is cut short");
        unit = (char) parse(word.substring(at, at + 4), 16);
        at += 4;
      }
      text.append(unit);
    }
    return text.toString();
  }

  long integer() {
    return parse(word(), 10);
  }

  int natural() {
    return natural(word());
  }

  int natural(String word) {
    long value = parse(word, 10);
    require(value >= 0 && value <= Integer.MAX_VALUE, "a number is out of range");
    return (int) value;
  }

  ElementType type() {
    return choice(word(), ElementType.values());
  }

  <E extends Enum<E>> E choice(String word, E[] choices) {
    for (E choice : choices) {
      if (choice.name().replace('_', '-').equalsIgnoreCase(word)) {
        return choice;
      }
    }
    throw unknown(word);
  }

  void end() {
    if (hasNext()) {
      throw unknown(word());
    }
  }

  void require(boolean condition, String problem) {
    if (!condition) {
      throw damaged(problem);
    }
  }

  KilnException unknown(String word) {
    return damaged("unknown word \"" + word + "\"");
  }

  KilnException damaged(String problem) {
    return new KilnException(
        resource
            + " is damaged at line "
            + number
            + ": "
            + problem
            + ". Recompile its class, and check that the build does not filter or rewrite the file.");
  }

  private long parse(String word, int radix) {
    try {
      return Long.parseLong(word, radix);
    } catch (NumberFormatException e) {
      throw damaged("\"" + word + "\" is not a number");
    }
  }
}
