package dev.kilncl.fuzz.generate;

import java.util.ArrayList;
import java.util.List;

/** Chooses how a kernel's results are folded. Every fold is exact in any order. */
final class Reductions {
  /** A fold, and the elements of {@code @Kernel} that ask for it. */
  record Fold(Type type, String annotation) {}

  private Reductions() {}

  /** Also declares the fold as a Java method, which the oracle calls and a combiner is. */
  static Fold declare(Scope s, String method) {
    Dice dice = s.dice;
    Type type;
    String value;
    String annotation = "(combine = \"" + method + "\")";
    if (dice.percent(25)) {
      type = foldableRecord(s, true);
      value = fold(dice, type, "a", "b");
    } else {
      Primitive primitive = Primitive.any(dice);
      type = primitive;
      String operation = operation(dice, primitive);
      value = apply(operation, primitive, "a", "b");
      annotation = dice.percent(75) ? "(reduce = Reduction." + operation + ")" : annotation;
    }
    String t = type.source();
    s.draft.declare(
        Text.block(
            "static " + t + " " + method + "(" + t + " a, " + t + " b)",
            "return " + Text.statement(value)));
    return new Fold(type, annotation);
  }

  private static Type foldableRecord(Scope s, boolean mayNest) {
    List<Type> types = new ArrayList<>();
    for (int count = s.dice.between(1, 3); count > 0; count--) {
      types.add(mayNest && s.dice.percent(20) ? foldableRecord(s, false) : Primitive.any(s.dice));
    }
    return DataTypes.plainRecord(s, types);
  }

  private static String fold(Dice dice, Type type, String a, String b) {
    if (type instanceof Primitive primitive) {
      return apply(operation(dice, primitive), primitive, a, b);
    }
    List<String> arguments = new ArrayList<>();
    for (Variable component : ((Type.RecordType) type).components()) {
      String accessor = "." + component.name() + "()";
      arguments.add(fold(dice, component.type(), a + accessor, b + accessor));
    }
    return Text.call("new " + type.source(), arguments);
  }

  private static String operation(Dice dice, Primitive type) {
    if (type == Primitive.BOOLEAN) {
      return dice.pick("AND", "OR", "XOR");
    }
    return type.isFloating()
        ? dice.pick("MIN", "MAX")
        : dice.pick("SUM", "SUM", "SUM", "XOR", "XOR", "PRODUCT", "MIN", "MAX", "AND", "OR");
  }

  private static String apply(String operation, Primitive type, String a, String b) {
    return Text.cast(
        type,
        switch (operation) {
          case "SUM" -> Text.binary(a, "+", b);
          case "PRODUCT" -> Text.binary(a, "*", b);
          case "MIN" -> Text.call("Math.min", a, b);
          case "MAX" -> Text.call("Math.max", a, b);
          case "AND" -> Text.binary(a, "&", b);
          case "OR" -> Text.binary(a, "|", b);
          default -> Text.binary(a, "^", b);
        });
  }
}
