package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Phase.Access;
import dev.kilncl.fuzz.generate.Phase.Bank;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.List;
import java.util.Locale;

/**
 * Declares the arrays that a group shares, and writes the accesses that pass values through them.
 */
final class LocalArrays {
  private LocalArrays() {}

  static String declare(GroupScope g) {
    GroupDraft group = g.group;
    Dice dice = g.dice;
    Type element = elementType(g);
    int slots = group.region.slots();
    int spare = group.draft.isCareful() ? dice.pick(0, 0, 0, 1, 3) : dice.pick(0, -1);
    String length =
        dice.percent(50)
            ? Text.number(Math.max(1, group.items * slots + spare))
            : group.ask("itemCount") + " * " + slots + " + " + Math.max(0, spare);
    String name = element.source();
    String value =
        element instanceof Primitive
            ? group.ask(
                "local" + name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "s",
                length)
            : group.ask("localRecords", name + ".class", length);
    Variable array =
        Variable.fixed(group.draft.names.local(), new Type.ArrayOf(element), Use.SHARED);
    g.locals.add(new GroupScope.Local(array, dice.percent(65) ? Bank.FIRST : Bank.SECOND));
    return Text.assign(array.declaration(), value) + use(g, List.of(array));
  }

  private static Type elementType(GroupScope g) {
    Dice dice = g.dice;
    List<Type.RecordType> records = DataTypes.records(g.view(false));
    if (!g.locals.isEmpty() && dice.percent(30)) {
      return dice.pick(g.locals).array().element();
    } else if (!records.isEmpty() && dice.percent(45)) {
      return dice.pick(records);
    }
    return dice.percent(50)
        ? dice.pick(List.of(Primitive.INT, Primitive.INT, Primitive.FLOAT))
        : Primitive.any(dice);
  }

  /** Returns a barrier, and what the next phase lets work-items do to the arrays. */
  static String nextPhase(GroupScope g) {
    boolean isWritten = g.phase.access(Bank.FIRST) != Access.READ;
    Phase next =
        g.dice.pick(
            isWritten
                ? List.of(Phase.READ, Phase.READ, Phase.WRITE_SECOND)
                : List.of(
                    Phase.WRITE_FIRST, Phase.WRITE_BOTH, Phase.WRITE_FIRST, Phase.TALLY_FIRST));
    return g.enter(next) + use(g, g.locals.stream().map(GroupScope.Local::array).toList());
  }

  private static String use(GroupScope g, List<Variable> arrays) {
    StringBuilder text = new StringBuilder();
    for (Variable array : arrays) {
      if (g.locals(Access.READ).contains(array)) {
        text.append(g.dice.percent(80) ? read(g, array) : "");
      } else if (g.locals(Access.OWN).contains(array)) {
        text.append(write(g, array));
      } else if (array.element() == Primitive.INT || array.element() == Primitive.LONG) {
        text.append(tally(g, array));
      }
    }
    return text.toString();
  }

  static String write(GroupScope g, Variable array) {
    return g.own(
        s -> {
          String bits =
              Text.binary(
                  Digests.of(s, Primitive.LONG, s.find(v -> v.use() == Use.SUM)),
                  "+",
                  g.group.ask("itemIndex"));
          String store =
              Text.assign(
                  Text.element(array.name(), s.ownIndex()),
                  Digests.fromBits(s, bits, array.element()));
          return g.dice.percent(15) ? Text.when(Guards.condition(s, 0), store) : store;
        });
  }

  /** Reads what another work-item may have written. */
  static String read(GroupScope g, Variable array) {
    Variable readable = Variable.fixed(array.name(), array.type(), Use.READABLE);
    String item = g.group.ask("itemIndex");
    String length = array.name() + ".length";
    return g.own(
        s -> {
          String moved = Text.binary(item, "+", Text.call("Math.abs", Indices.leaf(s)));
          String guard = moved + (s.draft.isCareful() ? " < " : " <= ") + length;
          return g.dice
              .either(2, () -> absorb(s, array, Text.binary(length + " - 1", "-", item)))
              .or(2, () -> absorb(s, array, Text.binary(Text.binary(item, "+", "1"), "%", length)))
              .or(2, () -> Text.when(guard, absorb(s, array, moved)))
              .or(
                  1,
                  () ->
                      absorb(
                          s,
                          array,
                          Text.binary(item, "+", Text.binary(Indices.leaf(s), "/", "16"))))
              .or(2, () -> absorb(s, array, Indices.into(s, readable, 2)))
              .or(1, () -> Guards.statement(s, readable, 0))
              .orAny(
                  Accesses.readable(s).stream()
                      .filter(a -> a.type().leaf() instanceof Primitive p && p.isIntegral())
                      .toList(),
                  2,
                  links ->
                      absorb(
                          s,
                          array,
                          Indices.within(
                              s, readable, Text.cast(Primitive.INT, Accesses.read(s, links, 0)))))
              .roll();
        });
  }

  /** Passes values between the work-items of a sub-group, in a phase in which each has its own. */
  static String withinSubGroup(GroupScope g, Variable array) {
    GroupDraft group = g.group;
    String base = group.region.base();
    String other = group.draft.names.local();
    String barrier = Text.statement(group.ask("subGroup().barrier"));
    return Text.assign(
            "int " + other, group.ask("subGroup().shuffle", base, g.own(s -> Indices.of(s, 1))))
        + write(g, array)
        + barrier
        + g.own(s -> absorb(s, array, other))
        + barrier;
  }

  /** Updates any element of a local or global array of integers, and drops the result. */
  static String tally(GroupScope g, Variable array) {
    return g.own(
        s -> {
          String index = Indices.into(s, array, 1);
          String value = Expressions.of(s, array.element(), 1);
          String update =
              Text.statement(Text.call("Atomics." + g.group.atomic, array.name(), index, value));
          return g.dice.percent(30) ? Text.when(Guards.condition(s, 0), update) : update;
        });
  }

  private static String absorb(Scope s, Variable array, String index) {
    return Statements.absorb(
        s, Variable.fixed(Text.element(array.name(), index), array.element(), Use.VALUE));
  }
}
