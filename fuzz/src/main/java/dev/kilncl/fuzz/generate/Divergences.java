package dev.kilncl.fuzz.generate;

/**
 * Writes barriers that, in some launches, only some work-items reach.
 *
 * <p>A device reports the condition on which they disagree, and the JVM the barriers at which they
 * then are. So that both notice, one side meets a barrier at once, and the condition never changes
 * within a launch.
 */
final class Divergences {
  private Divergences() {}

  static String statement(GroupScope g, Variable wedge) {
    String test = condition(g, wedge);
    String k = g.group.draft.names.local();
    String loop =
        "for (int " + k + " = " + Text.ternary(test, "0", "1") + "; " + k + " < 2; " + k + "++)";
    return g.dice
        .either(3, () -> Text.when(test, g.barrier() + GroupStatements.body(g.block(), 0)))
        .or(1, () -> Text.when(test, g.barrier(), g.barrier()))
        .or(1, () -> Text.when(test, Text.statement(g.group.ask("subGroup().count", "true"))))
        .or(3, () -> Text.when(test, GroupStatements.leave(g.block())) + g.barrier())
        .or(1, () -> Text.block(loop, g.barrier()) + g.barrier())
        .roll();
  }

  /** It depends on a parameter, so the compiler cannot refuse it. Most small values part nobody. */
  private static String condition(GroupScope g, Variable wedge) {
    String place = g.dice.percent(60) ? g.group.ask("itemIndex") : g.group.ask("globalId", "0");
    return Text.binary(place, g.dice.pick("==", "<", ">=", "!="), g.group.culprit(wedge));
  }
}
