package dev.kilncl.fuzz.generate;

/** Writes constants. */
final class Literals {
  private Literals() {}

  static String of(Dice dice, Primitive type) {
    return switch (type) {
      case BOOLEAN -> dice.pick("true", "false");
      case BYTE -> Text.cast(type, Text.number(EdgeValues.integer(dice, Byte.SIZE)));
      case SHORT -> Text.cast(type, Text.number(EdgeValues.integer(dice, Short.SIZE)));
      case CHAR ->
          dice.percent(30)
              ? dice.pick("'a'", "'\\0'", "'\\n'", "'\uffff'", "'\u8000'")
              : Text.cast(type, Text.number(EdgeValues.integer(dice, Character.SIZE)));
      case INT -> Text.number(EdgeValues.integer(dice, Integer.SIZE));
      case LONG -> signed(EdgeValues.integer(dice, Long.SIZE) + "L");
      case FLOAT -> {
        float value = (float) EdgeValues.floating(dice);
        yield Float.isFinite(value)
            ? signed(Float.toHexString(value) + "f")
            : named("Float", value);
      }
      case DOUBLE -> {
        double value = EdgeValues.floating(dice);
        yield Double.isFinite(value) ? signed(Double.toHexString(value)) : named("Double", value);
      }
    };
  }

  private static String signed(String literal) {
    return literal.startsWith("-") ? "(" + literal + ")" : literal;
  }

  private static String named(String owner, double value) {
    return owner
        + (Double.isNaN(value) ? ".NaN" : value > 0 ? ".POSITIVE_INFINITY" : ".NEGATIVE_INFINITY");
  }
}
