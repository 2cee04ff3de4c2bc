package dev.kilncl.fuzz.generate;

import java.util.List;

/** Writes tests on indices, and the accesses that they guard, well or badly. */
final class Guards {
  private Guards() {}

  static String comparison(Dice dice) {
    return dice.pick("<", "<", "<=", ">", ">=", "==", "!=");
  }

  /** Returns a test from which range analysis can learn something. */
  static String condition(Scope s, int depth) {
    Dice dice = s.dice;
    int d = depth - 1;
    return dice.either(8, () -> Text.binary(Indices.leaf(s), comparison(dice), Indices.of(s, d)))
        .or(2, () -> Text.binary(Indices.of(s, depth), comparison(dice), Indices.of(s, depth)))
        .orIf(
            depth > 0,
            3,
            () -> Text.binary(condition(s, d), dice.pick("&&", "||"), condition(s, d)))
        .orIf(depth > 0, 1, () -> Text.unary("!", condition(s, d)))
        .orAny(s.find(v -> v.type() == Primitive.BOOLEAN), 3, Variable::name)
        .roll();
  }

  /** Returns a test that a value is from 0 to below a length, with a mistake now and then. */
  static String inRange(Scope s, String value, String length) {
    Dice dice = s.dice;
    if (s.draft.isCareful()) {
      return Text.binary(Text.binary(value, ">=", "0"), "&&", Text.binary(value, "<", length));
    }
    String subject = dice.percent(8) ? Text.cast(Primitive.integral(dice), value) : value;
    String low = less(dice, Text.number(dice.percent(10) ? -2 : -1), subject, "0", subject);
    String limit = dice.percent(12) ? Text.binary(length, "+", "1") : length;
    String high = less(dice, subject, limit, subject, Text.binary(limit, "-", "1"));
    return dice.either(10, () -> Text.binary(low, "&&", high))
        .or(2, () -> Text.binary(high, dice.pick("&&", "&"), low))
        .or(
            2,
            () -> Text.unary("!", Text.binary(Text.unary("!", low), "||", Text.unary("!", high))))
        .or(1, () -> Text.ternary(low, high, dice.pick("false", "false", "true")))
        .or(2, () -> high)
        .or(1, () -> low)
        .or(1, () -> Text.binary(low, "&&", Text.binary(subject, "!=", length)))
        .or(1, () -> Text.binary(low, "||", high))
        .orIf(Helpers.mayCall(s), 2, () -> Helpers.inRange(s, value, length))
        .or(1, () -> Text.binary(Text.call("Integer.compareUnsigned", value, limit), "<", "0"))
        .roll();
  }

  /** Spells one relation either as {@code a < b} or as {@code c <= d}, in any direction. */
  private static String less(Dice dice, String a, String b, String c, String d) {
    return switch (dice.between(0, 6)) {
      case 0, 1 -> Text.binary(a, "<", b);
      case 2 -> Text.binary(b, ">", a);
      case 3 -> Text.binary(c, "<=", d);
      case 4 -> Text.binary(d, ">=", c);
      case 5 -> Text.unary("!", Text.binary(a, ">=", b));
      default -> Text.unary("!", Text.binary(c, ">", d));
    };
  }

  /** Returns statements that test an index and then use it. It may change in between. */
  static String statement(Scope s, Variable array, int depth) {
    Dice dice = s.dice;
    StringBuilder text = new StringBuilder();
    String index = Indices.of(s, 2);
    List<Variable> changing = s.find(v -> v.isIndex() && v.isMutable());
    if (dice.percent(65)) {
      Variable variable = s.add(Variable.fresh(s, Primitive.INT, Variable.Use.INDEX, 50));
      text.append(Text.assign(variable.declaration(), index));
      index = variable.name();
      changing = variable.isMutable() ? List.of(variable) : changing;
    }
    String length = dice.percent(85) ? array.name() + ".length" : Indices.leaf(s);
    String test = inRange(s, index, length);
    if (!changing.isEmpty() && dice.percent(15)) {
      String step = Assignments.step(s, dice.pick(changing));
      test = Text.binary(test, "&&", Text.binary(Indices.leaf(s), comparison(dice), step));
    }
    if (dice.percent(30)) {
      Variable flag = s.add(Variable.fresh(s, Primitive.BOOLEAN, Variable.Use.VALUE, 30));
      text.append(Text.assign(flag.declaration(), test)).append(disturb(s, changing));
      test = flag.name();
    }
    Scope.Hint hint = new Scope.Hint(array, index);
    if (dice.percent(30) && !s.draft.isCareful()) {
      text.append(Text.when(Text.unary("!", test), Statements.leave(s)));
      s.hints.add(hint);
      return text + disturb(s, changing) + Statements.use(s, hint);
    }
    Scope inner = s.block();
    inner.hints.add(hint);
    String body =
        disturb(inner, changing)
            + Statements.sequence(inner, dice.pick(0, 0, 1), depth)
            + Statements.use(inner, hint);
    return text
        + (dice.percent(20)
            ? Text.when(Text.unary("!", test), Statements.sequence(s.block(), 1, depth), body)
            : Text.when(test, body));
  }

  /** Returns an access at a difference, where a test has told which side is the larger. */
  static String difference(Scope s, Variable array) {
    String a = Indices.of(s, s.dice.pick(0, 0, 1));
    String b = Indices.leaf(s);
    String index = Text.binary(Text.binary(a, "-", b), "-", s.dice.pick("0", "0", "1"));
    Scope inner = s.block();
    return Text.when(
        Text.binary(a, s.dice.pick(">", ">=", ">=", "!="), b),
        disturb(inner, s.find(v -> v.isIndex() && v.isMutable()))
            + Statements.use(inner, new Scope.Hint(array, index)));
  }

  /** Sometimes changes a variable, so that what a test has shown is out of date. */
  private static String disturb(Scope s, List<Variable> variables) {
    return !variables.isEmpty() && s.dice.percent(35)
        ? Text.statement(Assignments.step(s, s.dice.pick(variables)))
        : "";
  }
}
