package dev.kilncl.fuzz.generate;

import java.util.List;

/** Writes {@code int} expressions of the kinds that range analysis tries to bound. */
final class Indices {
  private Indices() {}

  /** Returns a value that is usually small, and more often positive than negative. */
  static String of(Scope s, int depth) {
    if (depth <= 0) {
      return leaf(s);
    }
    Dice dice = s.dice;
    int d = depth - 1;
    return dice.either(8, () -> leaf(s))
        .or(10, () -> Text.binary(of(s, d), "+", of(s, d)))
        .or(4, () -> Text.binary(of(s, d), "-", dice.percent(50) ? constant(dice) : of(s, d)))
        .or(5, () -> Text.binary(of(s, d), "*", dice.percent(50) ? constant(dice) : leaf(s)))
        .or(5, () -> divide(s, of(s, d), positive(s)))
        .or(2, () -> Text.binary(of(s, d), "&", dice.percent(60) ? mask(dice) : of(s, d)))
        .or(1, () -> Text.binary(of(s, d), dice.pick("|", "^"), leaf(s)))
        .or(4, () -> shift(s, of(s, d)))
        .or(4, () -> Text.call(dice.pick("Math.min", "Math.max"), of(s, d), of(s, d)))
        .or(2, () -> Text.call("Math.abs", Text.binary(of(s, d), "-", leaf(s))))
        .or(1, () -> Text.binary(leaf(s), "+", Text.unary(dice.pick("-", "~"), of(s, d))))
        .or(3, () -> Text.ternary(Guards.condition(s, d), of(s, d), of(s, d)))
        .or(2, () -> narrow(s, of(s, d)))
        .or(2, () -> throughLong(s, d))
        .or(2, () -> wrap(s, of(s, d)))
        .or(2, () -> s.draft.spend() ? elaborate(s, d) : leaf(s))
        .or(2, () -> library(s, of(s, d)))
        .orAny(
            s.find(v -> v.isIndex() && v.isMutable()),
            2,
            v -> Expressions.convert(Assignments.step(s, v), (Primitive) v.type(), Primitive.INT))
        .roll();
  }

  static String leaf(Scope s) {
    List<Variable> indices = s.find(Variable::isIndex);
    List<Variable> values = DataTypes.withComponents(s.variables);
    return s.dice
        .either(4, () -> constant(s.dice))
        .orAny(indices, 14, Variable::asInt)
        .orIf(!indices.isEmpty(), 4, () -> indices.get(indices.size() - 1).asInt())
        .orAny(s.find(Variable::isArray), 1, array -> array.name() + ".length")
        .orAny(
            values.stream().filter(v -> v.type() instanceof Type.EnumType).toList(),
            3,
            v -> v.name() + ".ordinal()")
        .orAny(
            values.stream()
                .filter(v -> v.name().endsWith(")"))
                .filter(v -> v.type() instanceof Primitive p && p.isIntegral())
                .toList(),
            3,
            Variable::asInt)
        .roll();
  }

  /** Returns an index for an array that is not shared. */
  static String into(Scope s, Variable array, int depth) {
    // Tables and local arrays are too short for an index that ignores their length.
    int free = array.use() == Variable.Use.INPUT ? 10 : 1;
    String index =
        s.dice
            .either(free, () -> of(s, depth))
            .or(8, () -> confine(s, array.name() + ".length", depth))
            .orAny(
                s.hints.stream().filter(hint -> hint.array().equals(array)).toList(),
                30,
                Scope.Hint::index)
            .roll();
    return within(s, array, index);
  }

  /** Returns the index as it is, or, where the draft is careful, forced into the array. */
  static String within(Scope s, Variable array, String index) {
    if (!s.draft.isCareful()) {
      return index;
    }
    String length = array.name() + ".length";
    return s.dice.percent(50)
        ? Text.call("Math.floorMod", index, length)
        : Text.call("Math.max", "0", Text.call("Math.min", index, length + " - 1"));
  }

  /** Forces a value to be below a length, with a mistake now and then. */
  private static String confine(Scope s, String length, int depth) {
    Dice dice = s.dice;
    String value = dice.percent(15) ? Expressions.of(s, Primitive.INT, 1) : of(s, depth);
    String last = dice.percent(10) ? length : Text.binary(length, "-", "1");
    String size = dice.percent(8) ? Text.binary(length, "+", "1") : length;
    String first = dice.percent(7) ? "(-1)" : "0";
    return dice.either(3, () -> Text.call("Math.min", Text.call("Math.max", value, first), last))
        .or(2, () -> Text.call("Math.max", first, Text.call("Math.min", last, value)))
        .or(1, () -> Text.call("Math.min", value, last))
        .or(3, () -> Text.call("Math.floorMod", value, size))
        .or(1, () -> Text.binary(value, "%", size))
        .or(1, () -> Text.binary(Text.call("Math.abs", value), "%", size))
        .or(1, () -> Text.binary(Text.binary(value, ">>>", "1"), "%", size))
        .or(2, () -> Text.binary(value, "&", last))
        .or(1, () -> Text.binary(last, "-", Text.binary(value, "&", last)))
        .or(1, () -> Text.ternary(Guards.inRange(s, value, length), value, dice.pick("0", last)))
        .roll();
  }

  private static String constant(Dice dice) {
    return Text.number(dice.pick(-2, -1, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 8));
  }

  private static String mask(Dice dice) {
    return Text.number(dice.pick(1, 3, 6, 7, 15, 31, -2, -4, Integer.MAX_VALUE));
  }

  /** Returns a divisor that is usually positive. */
  private static String positive(Scope s) {
    if (s.draft.isCareful()) {
      return Text.binary(Text.binary(leaf(s), "&", "7"), "+", "1");
    }
    return s.dice
        .either(5, () -> Text.number(s.dice.pick(1, 2, 2, 3, 3, 4, 7, 16, -1, -3)))
        .or(3, () -> Text.binary(leaf(s), "+", s.dice.pick("1", "1", "3")))
        .or(1, () -> leaf(s))
        .roll();
  }

  private static String divide(Scope s, String dividend, String divisor) {
    return s.dice.percent(65)
        ? Text.binary(dividend, s.dice.pick("/", "%"), divisor)
        : Text.call(s.dice.pick("Math.floorDiv", "Math.floorMod"), dividend, divisor);
  }

  private static String shift(Scope s, String value) {
    String operator = s.dice.pick("<<", ">>", ">>>");
    int far = operator.equals("<<") ? 33 : s.dice.between(26, 33);
    String distance = s.dice.percent(25) ? leaf(s) : Text.number(s.dice.pick(0, 1, 1, 2, far));
    return Text.binary(value, operator, distance);
  }

  private static String narrow(Scope s, String value) {
    Primitive type = s.dice.pick(List.of(Primitive.BYTE, Primitive.SHORT, Primitive.CHAR));
    String moved = Text.binary(value, "+", Text.number(s.dice.pick(0, 0, -1, 120, 256, 65_536)));
    return Text.cast(Primitive.INT, Text.cast(type, moved));
  }

  private static String throughLong(Scope s, int depth) {
    Dice dice = s.dice;
    String wide =
        dice.either(2, () -> Text.cast(Primitive.LONG, of(s, depth)))
            .orAny(s.find(v -> v.isIndex() && v.type() == Primitive.LONG), 3, Variable::name)
            .roll();
    String huge = dice.pick("(1L << 32)", "(1L << 62)", "Long.MAX_VALUE", "Long.MIN_VALUE");
    return Text.cast(
        Primitive.INT,
        dice.either(3, () -> Text.binary(wide, dice.pick("+", "-", "*"), leaf(s)))
            .or(2, () -> divide(s, wide, positive(s)))
            .or(1, () -> shift(s, wide))
            .or(1, () -> Text.binary(wide, "+", huge))
            .or(1, () -> Text.binary(Text.binary(wide, "*", huge), "/", huge))
            .or(1, () -> Text.binary(Text.binary(wide, "+", huge), ">>>", "60"))
            .roll());
  }

  /** Sends a value through an overflow and back among the small numbers. */
  private static String wrap(Scope s, String value) {
    Dice dice = s.dice;
    String huge = Text.number(Integer.MAX_VALUE - dice.pick(0, 1, 3, 8, 20));
    String sum = Text.binary(value, "+", huge);
    String product = Text.binary(value, "*", dice.pick("0x10000000", "0x40000000", "0x9E3779B9"));
    return dice.either(2, () -> Text.binary(sum, "-", huge))
        .or(2, () -> Text.binary(dice.pick(sum, product), dice.pick(">>", ">>>"), "28"))
        .or(2, () -> Text.binary(dice.pick(sum, product), "/", "0x10000000"))
        .or(1, () -> Text.binary(dice.pick(sum, product), "%", "7"))
        .or(1, () -> Text.call("Math.min", sum, leaf(s)))
        .or(1, () -> Text.ternary(Text.binary(sum, "<", "0"), leaf(s), leaf(s)))
        .roll();
  }

  private static String library(Scope s, String value) {
    Dice dice = s.dice;
    String counts =
        dice.pick("bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "signum");
    String exact = dice.pick("addExact", "subtractExact", "multiplyExact");
    String unsigned = dice.pick("divideUnsigned", "remainderUnsigned");
    return dice.either(2, () -> Text.call("Integer." + counts, value))
        .or(2, () -> Text.call("Math." + exact, value, leaf(s)))
        .or(1, () -> Text.call("Integer." + unsigned, value, positive(s)))
        .or(1, () -> Text.call("Math.toIntExact", Text.binary(value, "*", "2L")))
        .roll();
  }

  /** Returns an index that comes out of memory, a switch or a call. */
  private static String elaborate(Scope s, int depth) {
    return s.dice
        .either(2, () -> Switches.expression(s, inner -> of(inner, depth)))
        .orIf(Helpers.mayCall(s), 4, () -> Helpers.index(s))
        .orAny(Lambdas.returning(s, Primitive.INT), 4, f -> Lambdas.invoke(s, f, 0))
        .orAny(
            s.find(v -> v.isArray() && v.type().leaf() instanceof Primitive p && p.isIntegral()),
            4,
            array -> Text.cast(Primitive.INT, Accesses.read(s, array, 0)))
        .roll();
  }
}
