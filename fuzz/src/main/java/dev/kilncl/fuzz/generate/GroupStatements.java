package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.GroupScope.Jump;
import dev.kilncl.fuzz.generate.Phase.Access;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.List;
import java.util.stream.Stream;

/** Writes statements that all work-items of a group reach. Each may change its scope's phase. */
final class GroupStatements {
  private GroupStatements() {}

  static String sequence(GroupScope g, int count, int depth) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(g.dice.percent(55) ? between(g) : "").append(any(g, depth));
    }
    return text.toString();
  }

  /** Fills a new scope, and ends in the phase in which it began. */
  static String body(GroupScope g, int depth) {
    Phase phase = g.phase;
    int known = g.entries.size();
    return sequence(g, g.dice.pick(1, 1, 2), depth) + g.enter(phase) + absorb(g, known);
  }

  /** Mixes the variables from an entry on into the accumulator. */
  static String absorb(GroupScope g, int first) {
    List<String> names = g.entries.stream().skip(first).map(e -> e.variable().name()).toList();
    Scope s = g.view(false);
    StringBuilder text = new StringBuilder();
    for (Variable variable : s.find(v -> names.contains(v.name()) && v.use() != Use.SUM)) {
      text.append(Statements.absorb(s, variable));
    }
    return text.toString();
  }

  /** Sometimes returns code from which single work-items jump, since that skips no barrier. */
  static String tail(GroupScope g, List<String> jumps) {
    if (g.group.hasSubGroups() && g.dice.percent(30)) {
      return SubGroupWays.sequence(g, jumps, 1);
    } else if (g.dice.percent(55)) {
      return "";
    }
    Scope s = g.view(false);
    s.jumps.addAll(jumps);
    s.draft.allow(4);
    return Text.when(Guards.condition(s, 1), Text.statement(g.dice.pick(jumps)))
        + Statements.body(s, 1);
  }

  /** Returns statements that do not complete normally. */
  static String leave(GroupScope g) {
    return g.dice
        .either(1, () -> g.giveBack.apply(g))
        .orAny(g.jumps, 4, jump -> jump(g, jump))
        .roll();
  }

  private static String jump(GroupScope g, Jump jump) {
    return g.enter(jump.phase()) + Text.statement(jump.statement());
  }

  /** Returns code without a collective operation. */
  private static String between(GroupScope g) {
    return g.dice
        .either(8, () -> g.own(s -> Statements.sequence(s, g.dice.between(1, 2), 1)))
        .or(2, () -> g.own(s -> Statements.probe(s, 1)))
        .or(2, () -> g.own(ArrayVariables::declare))
        .or(3, () -> g.uniform(s -> Statements.sequence(s, 1, 1)))
        .or(3, () -> Vectors.statement(g))
        .or(2, () -> g.own(s -> fault(g, s)))
        .orAny(g.locals(Access.READ), 3, array -> LocalArrays.read(g, array))
        .orAny(g.locals(Access.OWN), 3, array -> LocalArrays.write(g, array))
        .orAny(Stream.ofNullable(g.group.tally).toList(), 4, array -> LocalArrays.tally(g, array))
        .roll();
  }

  /** Faults in one work-item, in launches where a uniform value is high enough to name one. */
  static String fault(GroupScope g, Scope s) {
    List<Variable> numbers = g.view(true).find(v -> v.isIndex() && !v.name().endsWith(")"));
    if (numbers.isEmpty()) {
      return "";
    }
    String culprit = g.group.culprit(g.dice.pick(numbers));
    String distance = Text.binary(g.group.ask("itemIndex"), "-", culprit);
    return g.dice.percent(50)
        ? Text.when(distance + " == 0", Statements.raise(g.dice))
        : Statements.absorb(
            s, Variable.fixed(Text.binary("99", "/", distance), Primitive.INT, Use.VALUE));
  }

  private static String any(GroupScope g, int depth) {
    boolean nests = g.group.spend() && depth > 0;
    int d = depth - 1;
    return g.dice
        .either(2, g::barrier)
        .or(1, () -> Text.statement(g.group.ask("subGroup().barrier")))
        .or(7, () -> LocalArrays.nextPhase(g))
        .or(6, () -> Collectives.statement(g))
        .orIf(g.group.hasSubGroups(), 5, () -> SubGroupWays.sequence(g, List.of(), 2))
        .or(1, () -> declareUniform(g))
        .or(g.jumps.isEmpty() ? 1 : 3, () -> ScatteredJumps.statement(g))
        .or(g.jumps.isEmpty() ? 1 : 5, () -> Text.when(Agreements.condition(g), leave(g.block())))
        .orIf(g.loopDepth == 0, 1, () -> LocalArrays.declare(g))
        .orAny(g.locals(Access.OWN), 1, array -> LocalArrays.withinSubGroup(g, array))
        .orAny(Stream.ofNullable(g.group.wedge).toList(), 12, v -> Divergences.statement(g, v))
        .orIf(nests, 4, () -> Text.when(Agreements.condition(g), branch(g, d)))
        .orIf(nests, 3, () -> Text.when(Agreements.condition(g), branch(g, d), body(g.block(), d)))
        .orIf(nests && g.loopDepth < GroupScope.MAX_LOOP_DEPTH, 12, () -> GroupLoops.any(g, d))
        .orIf(nests, 3, () -> choice(g, d))
        .orIf(nests, 2, () -> labelled(g, d))
        .orIf(nests && GroupHelpers.mayCall(g), 5, () -> call(g))
        .roll();
  }

  private static String branch(GroupScope outer, int depth) {
    GroupScope g = outer.block();
    return body(g, depth) + (g.dice.percent(g.jumps.isEmpty() ? 5 : 25) ? leave(g) : "");
  }

  private static String declareUniform(GroupScope g) {
    String value = Agreements.index(g);
    return g.uniform(
        s ->
            Text.assign(
                s.add(Variable.fresh(s, Primitive.INT, Use.INDEX, 50)).declaration(), value));
  }

  private static String choice(GroupScope g, int depth) {
    return (g.dice.percent(50) ? declareUniform(g) : "")
        + g.uniform(
            s ->
                Switches.statement(
                    s,
                    unused -> {
                      GroupScope arm = g.block();
                      arm.allow("break");
                      return g.dice.percent(75) ? body(arm, depth) : between(arm);
                    }));
  }

  private static String labelled(GroupScope outer, int depth) {
    String label = outer.group.draft.names.local();
    GroupScope g = outer.block();
    g.allow("break " + label);
    String early = Text.when(Agreements.condition(g), "break " + label + ";\n");
    return Text.block(
        label + ":", between(g) + early + body(g, depth) + tail(g, List.of("break " + label)));
  }

  private static String call(GroupScope g) {
    if (g.dice.percent(25)) {
      return Text.statement(GroupHelpers.call(g, null));
    }
    Type type = DataTypes.any(g.view(false));
    String value = GroupHelpers.call(g, type);
    return g.own(
        s -> Text.assign(s.add(Variable.fresh(s, type, Use.VALUE, 50)).declaration(), value));
  }
}
