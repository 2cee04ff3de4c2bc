package dev.kilncl.fuzz.generate;

import java.util.List;
import java.util.stream.Stream;

/** Writes statements in which sub-groups go different ways around their own operations. */
final class SubGroupWays {
  private SubGroupWays() {}

  /** The jumps must skip no operation of the whole group. */
  static String sequence(GroupScope outer, List<String> jumps, int depth) {
    GroupScope g = outer.block();
    StringBuilder text = new StringBuilder();
    for (int i = g.dice.between(1, 3); i > 0; i--) {
      text.append(any(g, jumps, depth));
    }
    return Text.block("", text + operation(g) + GroupStatements.absorb(g, outer.entries.size()));
  }

  private static String any(GroupScope g, List<String> jumps, int depth) {
    int d = depth - 1;
    return g.dice
        .either(3, () -> g.own(s -> Statements.sequence(s, 1, 1)))
        .or(1, () -> g.own(s -> GroupStatements.fault(g, s)))
        .or(3, () -> operation(g))
        .orAny(jumps, 5, jump -> Text.when(condition(g), Text.statement(jump)))
        .orIf(depth > 0, 3, () -> Text.when(condition(g), sequence(g, jumps, d)))
        .orIf(
            depth > 0,
            2,
            () -> Text.when(condition(g), sequence(g, jumps, d), sequence(g, jumps, d)))
        .orIf(depth > 0 && g.loopDepth < GroupScope.MAX_LOOP_DEPTH, 4, () -> loop(g, jumps, d))
        .roll();
  }

  private static String loop(GroupScope g, List<String> jumps, int depth) {
    String label = g.group.draft.names.local();
    String k = g.group.draft.names.local();
    String rounds = Text.binary(number(g), "&", "3");
    Stream<String> outer =
        jumps.stream().filter(jump -> !List.of("break", "continue").contains(jump));
    List<String> inner =
        Stream.concat(outer, Stream.of("break " + label, "continue " + label)).toList();
    String body = sequence(g.loopBody(), inner, depth);
    return g.dice.percent(70)
        ? Text.block(
            label + ": for (int " + k + " = 0; " + Text.binary(k, "<", rounds) + "; " + k + "++)",
            body)
        : Text.assign("int " + k, "0")
            + Text.block(label + ": do", body)
            + Text.statement("while (" + Text.binary("++" + k, "<", rounds) + ")");
  }

  private static String operation(GroupScope g) {
    return g.dice.percent(15)
        ? Text.statement(g.group.ask("subGroup().barrier"))
        : Collectives.onSubGroup(g);
  }

  private static String condition(GroupScope g) {
    return g.dice
        .either(4, () -> Text.binary(Text.binary(number(g), "&", "1"), "==", g.dice.pick("0", "1")))
        .or(1, () -> g.group.ask("subGroup()." + g.dice.pick("any", "all"), Collectives.vote(g)))
        .roll();
  }

  /** The same throughout a sub-group, whether or not Kiln can prove it. */
  private static String number(GroupScope g) {
    GroupDraft group = g.group;
    String id =
        g.dice
            .either(3, () -> group.ask("subGroup().id"))
            .or(1, () -> Text.binary(group.ask("itemIndex"), ">>", "5"))
            .or(
                2,
                () ->
                    Text.binary(
                        group.ask("itemIndex"),
                        "/",
                        "Math.max(32, " + group.ask("subGroup().itemCount") + ")"))
            .or(1, () -> group.ask("subGroup().broadcast", g.own(s -> Indices.of(s, 1)), "0"))
            .roll();
    return Text.binary(id, "+", g.dice.pick("0", "1", group.ask("groupId", "0")));
  }
}
