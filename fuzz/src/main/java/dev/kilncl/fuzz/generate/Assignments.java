package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.List;

/** Writes assignments and increments, as expressions. */
final class Assignments {
  private Assignments() {}

  /** Returns the variables that can be assigned a value, and the arrays whose elements can. */
  static List<Variable> targets(Scope s) {
    return s.find(v -> v.isArray() ? v.isWritableArray() : v.isMutable() && v.use() != Use.SUM);
  }

  static List<Variable> targets(Scope s, Type type) {
    return targets(s).stream().filter(v -> v.type().leaf().equals(type)).toList();
  }

  static String to(Scope s, Variable target, int depth) {
    if (target.isIndex()) {
      return step(s, target);
    }
    Dice dice = s.dice;
    String place = place(s, target);
    Type type = target.type().leaf();
    if (!(type instanceof Primitive primitive)) {
      return Text.binary(place, "=", Expressions.of(s, type, depth));
    }
    if (primitive == Primitive.BOOLEAN) {
      return Text.binary(place, dice.pick("=", "&=", "|=", "^="), Expressions.of(s, type, depth));
    }
    return dice.either(
            4, () -> Text.binary(place, "=", Expressions.of(s, primitive.orNarrower(dice), depth)))
        .or(2, () -> increment(dice, place))
        .or(6, () -> compound(s, place, primitive, depth))
        .roll();
  }

  /** Returns a variable, or an element if it is an array. */
  static String place(Scope s, Variable target) {
    return target.isArray() ? Accesses.element(s, target, 1) : target.name();
  }

  /** Changes an index so that it probably stays small. */
  static String step(Scope s, Variable index) {
    Dice dice = s.dice;
    String name = index.name();
    Primitive type = (Primitive) index.type();
    return dice.either(5, () -> increment(dice, name))
        .or(3, () -> Text.binary(name, dice.pick("+=", "+=", "-=", "&="), Indices.leaf(s)))
        .or(2, () -> Text.binary(name, dice.pick("*=", "/=", "%=", ">>=", "<<="), "2"))
        .or(
            2,
            () ->
                Text.binary(name, "=", Expressions.convert(Indices.of(s, 1), Primitive.INT, type)))
        .roll();
  }

  private static String increment(Dice dice, String place) {
    String operator = dice.pick("++", "++", "--");
    return dice.percent(50) ? Text.unary(operator, place) : "(" + place + operator + ")";
  }

  /** The right side has any type, so the hidden narrowing of JLS 15.26.2 is often needed. */
  private static String compound(Scope s, String place, Primitive type, int depth) {
    Dice dice = s.dice;
    Primitive right = dice.percent(50) ? type : Primitive.numeric(dice);
    if (!type.isIntegral() || !right.isIntegral()) {
      String operator = dice.pick("+=", "+=", "-=", "*=", "/=", "%=");
      return Text.binary(place, operator, Expressions.of(s, right, depth));
    }
    if (dice.percent(15)) {
      return Text.binary(place, dice.pick("/=", "%="), Expressions.divisor(s, right, depth));
    }
    String operator = dice.pick("+=", "+=", "-=", "*=", "^=", "|=", "&=", "<<=", ">>=", ">>>=");
    return Text.binary(place, operator, Expressions.of(s, right, depth));
  }
}
