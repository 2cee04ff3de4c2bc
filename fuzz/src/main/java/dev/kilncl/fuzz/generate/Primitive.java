package dev.kilncl.fuzz.generate;

import java.util.List;
import java.util.Locale;

/** Java's primitive types, with the numeric ones in the order of widening. */
enum Primitive implements Type {
  BOOLEAN,
  BYTE,
  SHORT,
  CHAR,
  INT,
  LONG,
  FLOAT,
  DOUBLE;

  static Primitive any(Dice dice) {
    return dice.percent(8) ? BOOLEAN : numeric(dice);
  }

  static Primitive numeric(Dice dice) {
    return dice.percent(33) ? dice.pick(List.of(FLOAT, FLOAT, DOUBLE)) : integral(dice);
  }

  static Primitive integral(Dice dice) {
    return dice.pick(List.of(BYTE, SHORT, CHAR, INT, INT, INT, INT, LONG, LONG));
  }

  @Override
  public String source() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  boolean isIntegral() {
    return this != BOOLEAN && !isFloating();
  }

  /** Returns whether operators can have this numeric result (JLS 5.6). */
  boolean isPromoted() {
    return compareTo(INT) >= 0;
  }

  /** Returns this type, or sometimes one that widens to it. */
  Primitive orNarrower(Dice dice) {
    Primitive other = numeric(dice);
    return isPromoted() && other.compareTo(this) < 0 && dice.percent(50) ? other : this;
  }
}
