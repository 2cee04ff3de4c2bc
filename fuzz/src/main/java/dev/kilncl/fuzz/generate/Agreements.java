package dev.kilncl.fuzz.generate;

/** Writes values on which all work-items of a group agree, whether or not Kiln can prove it. */
final class Agreements {
  private Agreements() {}

  static String condition(GroupScope g) {
    Dice dice = g.dice;
    return dice.either(5, () -> g.uniform(s -> Guards.condition(s, 1)))
        .or(1, () -> g.uniform(s -> Expressions.of(s, Primitive.BOOLEAN, 2)))
        .or(
            4,
            () ->
                Text.binary(
                    Text.binary(index(g), "&", dice.pick("1", "2", "3")),
                    dice.pick("==", "!="),
                    "0"))
        .or(2, () -> g.group.ask(dice.pick("any", "all"), Collectives.vote(g)))
        .or(1, () -> Text.binary(condition(g), dice.pick("&&", "||"), condition(g)))
        .roll();
  }

  /** Returns an {@code int} that is usually small. */
  static String index(GroupScope g) {
    GroupDraft group = g.group;
    return g.dice
        .either(6, () -> plain(g))
        .or(3, () -> Text.binary(plain(g), "+", hiddenZero(group)))
        .or(1, () -> group.ask("count", Collectives.vote(g)))
        .or(1, () -> group.ask("reduce", Collectives.reduction(g.dice, Primitive.INT), own(g)))
        .or(1, () -> group.ask(g.dice.pick("broadcast", "shuffle"), own(g), plain(g)))
        .or(1, () -> group.ask("subGroup().reduce", "Reduction.MAX", plain(g)))
        .roll();
  }

  /** Returns a number from 0 to 3. */
  static String few(GroupScope g) {
    return g.dice.percent(35) ? Text.number(g.dice.between(1, 3)) : Text.binary(index(g), "&", "3");
  }

  private static String plain(GroupScope g) {
    return g.uniform(s -> Indices.of(s, g.dice.pick(0, 0, 1)));
  }

  private static String own(GroupScope g) {
    return g.own(s -> Indices.of(s, 1));
  }

  private static String hiddenZero(GroupDraft group) {
    return Text.binary(group.ask("itemIndex"), "/", group.ask("itemCount"));
  }
}
