package dev.kilncl.fuzz.generate;

import java.util.List;

/** Writes expressions that hold collective operations, which all work-items evaluate. */
final class Collectives {
  private static final List<Primitive> FOLDED =
      List.of(Primitive.INT, Primitive.INT, Primitive.LONG, Primitive.FLOAT, Primitive.DOUBLE);

  private Collectives() {}

  /** Returns a statement that keeps the result of such an expression. */
  static String statement(GroupScope g) {
    Primitive type = g.dice.pick(FOLDED);
    return keep(g, type, of(g, type, 2));
  }

  /** The same with one operation, which needs only a sub-group. */
  static String onSubGroup(GroupScope g) {
    Primitive type = g.dice.pick(FOLDED);
    String team = g.group.ask("subGroup");
    String value = operand(g, type, 0);
    return keep(
        g,
        type,
        g.dice.percent(65)
            ? fold(g.dice, type, team, value)
            : Text.call(
                team + g.dice.pick(".shuffle", ".broadcast"), value, g.own(s -> Indices.of(s, 1))));
  }

  private static String keep(GroupScope g, Primitive type, String value) {
    return g.own(
        s ->
            g.dice
                .either(
                    3,
                    () ->
                        Text.assign(
                            s.add(Variable.fresh(s, type, Variable.Use.VALUE, 50)).declaration(),
                            value))
                .orAny(
                    Assignments.targets(s, type),
                    3,
                    target ->
                        Text.statement(
                            Text.binary(
                                Assignments.place(s, target), g.dice.pick("=", "+="), value)))
                .roll());
  }

  static String of(GroupScope g, Primitive type, int depth) {
    Dice dice = g.dice;
    int d = depth - 1;
    return dice.either(8, () -> operation(g, type, team(g), operand(g, type, d)))
        .orIf(type == Primitive.INT, 3, () -> counting(g))
        .orIf(
            depth > 0,
            2,
            () -> Text.binary(operand(g, type, d), dice.pick("+", "-", "*"), of(g, type, d)))
        .orIf(depth > 0, 1, () -> Text.binary(of(g, type, d), "-", operand(g, type, d)))
        .orIf(
            depth > 0,
            1,
            () -> Text.ternary(Agreements.condition(g), of(g, type, d), operand(g, type, d)))
        .orIf(depth > 0, 1, () -> g.uniform(s -> Switches.expression(s, inner -> of(g, type, 0))))
        .orIf(depth > 0, 1, () -> onEitherTeam(g, type))
        .orIf(depth > 0 && GroupHelpers.mayCall(g), 2, () -> GroupHelpers.call(g, type))
        .roll();
  }

  /** Returns a condition that differs between work-items. */
  static String vote(GroupScope g) {
    return g.own(s -> Guards.condition(s, 1));
  }

  static String reduction(Dice dice, Primitive type) {
    return "Reduction."
        + (type.isIntegral() && dice.percent(35)
            ? dice.pick("AND", "OR", "XOR")
            : dice.pick("SUM", "SUM", "PRODUCT", "MIN", "MAX"));
  }

  private static String team(GroupScope g) {
    return g.dice.percent(55) ? g.group.item : g.group.ask("subGroup");
  }

  private static String operand(GroupScope g, Primitive type, int depth) {
    return g.dice
        .either(3, () -> g.own(s -> Expressions.of(s, type, 2)))
        .or(
            3,
            () -> g.own(s -> Text.binary(Expressions.leaf(s, type), "+", g.group.ask("itemIndex"))))
        .orIf(depth > 0, 1, () -> of(g, type, depth - 1))
        .roll();
  }

  private static String operation(GroupScope g, Primitive type, String team, String value) {
    return g.dice
        .either(5, () -> fold(g.dice, type, team, value))
        .or(2, () -> Text.call(team + ".shuffle", value, g.own(s -> Indices.of(s, 1))))
        .or(1, () -> Text.call(team + ".broadcast", value, Agreements.index(g)))
        .roll();
  }

  private static String fold(Dice dice, Primitive type, String team, String value) {
    String method = dice.pick("reduce", "inclusiveScan", "exclusiveScan");
    return Text.call(team + "." + method, reduction(dice, type), value);
  }

  private static String counting(GroupScope g) {
    String vote = vote(g);
    return g.dice
        .either(1, () -> Text.call(team(g) + ".count", vote))
        .or(1, () -> Text.ternary(Text.call(team(g) + g.dice.pick(".any", ".all"), vote), "3", "5"))
        .or(1, () -> g.group.ask("subGroup().ballot", vote))
        .roll();
  }

  /** Calls a new method for the group and for the sub-group. It may fold in a lambda. */
  private static String onEitherTeam(GroupScope g, Primitive type) {
    Draft draft = g.group.draft;
    String name = draft.names.helper();
    String folded = fold(g.dice, type, "team", "value");
    String body = g.dice.percent(30) ? "team.barrier();\n" : "";
    if (g.dice.percent(30)) {
      body += Text.assign("java.util.function.DoubleSupplier later", "() -> " + folded);
      folded = Text.cast(type, "later.getAsDouble()");
    }
    draft.declare(
        Text.block(
            "static " + type.source() + " " + name + "(Team team, " + type.source() + " value)",
            body + "return " + folded + " + team.itemIndex();\n"));
    return Text.call(name, team(g), Text.call(name, team(g), operand(g, type, 0)));
  }
}
