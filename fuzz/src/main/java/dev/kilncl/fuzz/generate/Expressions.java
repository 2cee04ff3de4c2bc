package dev.kilncl.fuzz.generate;

import java.util.List;

/** Writes expressions of any type but arrays. */
final class Expressions {
  private Expressions() {}

  static String of(Scope s, Type type, int depth) {
    if (type instanceof Type.FunctionType function) {
      return Lambdas.of(s, function);
    }
    if (depth <= 0 || !s.draft.spend()) {
      return leaf(s, type);
    }
    int d = depth - 1;
    Dice.Choice choice =
        s.dice
            .either(3, () -> leaf(s, type))
            .or(2, () -> ternary(s, type, d))
            .or(1, () -> Switches.expression(s, inner -> of(inner, type, d)))
            .orIf(Helpers.mayCall(s), 2, () -> Helpers.call(s, type, d))
            .orAny(s.find(v -> v.isArray() && v.type().leaf().equals(type)), 6, a -> read(s, a))
            .orAny(Assignments.targets(s, type), 2, target -> Assignments.to(s, target, d))
            .orAny(Lambdas.returning(s, type), 6, function -> Lambdas.invoke(s, function, d))
            .orAny(DataTypes.holders(s, type), 2, r -> DataTypes.component(s, r, type, d));
    if (type == Primitive.BOOLEAN) {
      choice.or(20, () -> logic(s, d));
    } else if (type instanceof Primitive number) {
      choice.or(22, () -> arithmetic(s, number, d));
    } else {
      choice.or(5, () -> DataTypes.create(s, type, d)).or(2, () -> Generics.value(s, type, d));
    }
    return choice.roll();
  }

  static String leaf(Scope s, Type type) {
    List<Variable> values = DataTypes.withComponents(s.variables);
    List<Variable> same = values.stream().filter(v -> v.type().equals(type)).toList();
    if (!(type instanceof Primitive primitive)) {
      return s.dice
          .either(1, () -> DataTypes.create(s, type, 0))
          .orAny(same, 4, Variable::name)
          .roll();
    }
    return s.dice
        .either(2, () -> Literals.of(s.dice, primitive))
        .orAny(same, 6, Variable::name)
        .orAny(
            values.stream().filter(v -> v.type() instanceof Primitive).toList(),
            3,
            v -> convert(v.name(), (Primitive) v.type(), primitive))
        .roll();
  }

  /** Converts between any two primitive types, {@code boolean} included. */
  static String convert(String value, Primitive from, Primitive to) {
    if (from == to) {
      return value;
    }
    if (from == Primitive.BOOLEAN) {
      return convert(Text.ternary(value, "1", "2"), Primitive.INT, to);
    }
    return to == Primitive.BOOLEAN ? Text.binary(value, ">", "1") : Text.cast(to, value);
  }

  /** Returns an integer that is seldom zero, since a kernel that always faults proves little. */
  static String divisor(Scope s, Primitive type, int depth) {
    String one = type == Primitive.LONG ? "1L" : "1";
    return s.dice
        .either(5, () -> Text.binary(of(s, type, depth), "|", one))
        .or(3, () -> Text.binary(Text.number(s.dice.pick(-7, -1, -1, 2, 3, 8, 10)), "*", one))
        .orIf(!s.draft.isCareful(), 2, () -> of(s, type, depth))
        .roll();
  }

  private static String read(Scope s, Variable array) {
    return Accesses.read(s, array, 1);
  }

  private static String ternary(Scope s, Type type, int depth) {
    String condition = of(s, Primitive.BOOLEAN, depth);
    // With an int constant on one side, the type would be that of the narrower side (JLS 15.25).
    Type other = type instanceof Primitive p && p != Primitive.INT ? p.orNarrower(s.dice) : type;
    return Text.ternary(condition, of(s, type, depth), of(s, other, depth));
  }

  private static String arithmetic(Scope s, Primitive type, int d) {
    Dice dice = s.dice;
    Dice.Choice choice = dice.either(4, () -> Text.cast(type, of(s, Primitive.numeric(dice), d)));
    choice.or(type == Primitive.FLOAT ? 2 : 1, () -> throughDouble(s, type, d));
    if (!type.isPromoted()) {
      return choice.roll();
    }
    boolean integral = type.isIntegral();
    return choice
        .or(7, () -> mixed(s, type, dice.pick("+", "-", "*"), d))
        .or(1, () -> Text.unary(dice.pick("-", "-", "+"), of(s, type, d)))
        .or(7, () -> Library.call(s, type, d))
        .orIf(!integral, 3, () -> mixed(s, type, dice.pick("/", "/", "%"), d))
        .orIf(integral, 3, () -> mixed(s, type, dice.pick("&", "|", "^"), d))
        .orIf(integral, 1, () -> Text.unary("~", of(s, type, d)))
        .orIf(
            integral,
            3,
            () -> Text.binary(of(s, type, d), dice.pick("/", "%"), divisor(s, type, d)))
        .orIf(
            integral,
            3,
            () ->
                Text.binary(
                    of(s, type, d),
                    dice.pick("<<", ">>", ">>>"),
                    of(s, Primitive.integral(dice), d)))
        .orIf(type == Primitive.INT, 2, () -> Indices.of(s, d))
        .roll();
  }

  /** Kiln leaves out the detour through {@code double} where it cannot change the result. */
  private static String throughDouble(Scope s, Primitive type, int depth) {
    String method = "Math." + s.dice.pick("sqrt", "sqrt", "floor", "ceil", "rint");
    return Text.cast(type, Text.call(method, of(s, Primitive.FLOAT, depth)));
  }

  /** Applies an operator to operands of which one may need promotion. */
  private static String mixed(Scope s, Primitive type, String operator, int depth) {
    List<Primitive> sides = s.dice.shuffled(List.of(type, type.orNarrower(s.dice)));
    return Text.binary(of(s, sides.get(0), depth), operator, of(s, sides.get(1), depth));
  }

  private static String logic(Scope s, int d) {
    Dice dice = s.dice;
    Primitive bool = Primitive.BOOLEAN;
    return dice.either(6, () -> mixed(s, Primitive.numeric(dice), Guards.comparison(dice), d))
        .or(4, () -> Guards.condition(s, d))
        .or(
            4,
            () -> mixed(s, bool, dice.pick("&&", "&&", "||", "||", "&", "|", "^", "==", "!="), d))
        .or(1, () -> Text.unary("!", of(s, bool, d)))
        .or(1, () -> Library.call(s, bool, d))
        .orAny(
            DataTypes.enums(s),
            3,
            type -> Text.binary(of(s, type, d), dice.pick("==", "!="), of(s, type, d)))
        .roll();
  }
}
