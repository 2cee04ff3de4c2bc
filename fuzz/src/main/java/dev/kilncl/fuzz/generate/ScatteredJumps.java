package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.GroupScope.Jump;
import dev.kilncl.fuzz.generate.Variable.Use;

/**
 * Writes jumps past barriers that all work-items take or none does, but each at a place of its own.
 */
final class ScatteredJumps {
  private ScatteredJumps() {}

  static String statement(GroupScope g) {
    Dice dice = g.dice;
    Jump target = g.jumps.isEmpty() || dice.percent(15) ? g.quit : dice.pick(g.jumps);
    String jump = Text.statement(target.statement());
    String start = g.enter(target.phase());
    String condition = Agreements.condition(g);
    Variable flag =
        g.add(Variable.fixed(g.group.draft.names.local(), Primitive.BOOLEAN, Use.VALUE), true);
    String agreed = Text.when(flag.name(), jump);
    boolean isPlain = target.statement().equals("break") || target.statement().equals("continue");
    return start
        + Text.assign(flag.declaration(), condition)
        + dice.either(
                2,
                () ->
                    Text.when(flag.name(), g.barrier() + Text.when(own(g), jump) + work(g) + jump))
            .or(1, () -> Text.when(flag.name(), Text.when(own(g), jump) + work(g) + jump))
            .or(1, () -> Text.when(flag.name(), Text.when(own(g), work(g) + jump, jump)))
            .or(
                2,
                () ->
                    Text.when(own(g), work(g) + agreed)
                        + g.own(s -> Statements.sequence(s, 1, 1))
                        + agreed)
            .orIf(!isPlain, 2, () -> Text.block(ownLoop(g), work(g) + agreed) + agreed)
            .roll();
  }

  private static String own(GroupScope g) {
    return Collectives.vote(g);
  }

  private static String work(GroupScope g) {
    return g.own(s -> Statements.body(s, 0));
  }

  private static String ownLoop(GroupScope g) {
    String k = g.group.draft.names.local();
    return "for (int " + k + " = " + g.group.ask("itemIndex") + " & 3; " + k + " > 0; " + k + "--)";
  }
}
