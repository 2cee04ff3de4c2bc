package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Use;
import dev.kilncl.kernel.SubGroup;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has been decided for a group kernel, beyond its {@link Draft}. */
final class GroupDraft {
  /** Mostly small, since the JVM device wakes a thread for each work-item at each barrier. */
  private static final List<List<Integer>> SMALL =
      List.of(
          List.of(1),
          List.of(2),
          List.of(3),
          List.of(4),
          List.of(5),
          List.of(8),
          List.of(2, 2),
          List.of(3, 2),
          List.of(1, 4),
          List.of(2, 1, 3),
          List.of(2, 2, 2));

  /** Whole sub-groups, and whole ones before a partial one. */
  private static final List<List<Integer>> WIDE =
      List.of(
          List.of(32),
          List.of(33),
          List.of(64),
          List.of(67),
          List.of(32, 3),
          List.of(8, 4),
          List.of(7, 5),
          List.of(4, 16),
          List.of(4, 2, 4),
          List.of(3, 3, 4));

  final Draft draft;
  final List<Integer> sizes;
  final int items;

  /** The name of the {@code WorkItem}, in every method. */
  final String item;

  /** A work-item's own elements of each local array. */
  final Region region;

  /** The method of {@code Atomics} that the kernel uses. Two different ones would not commute. */
  final String atomic;

  /**
   * The parameter that decides whether work-items part at a barrier, in a kernel where they can.
   */
  final @Nullable Variable wedge;

  /** The global array that is only updated atomically, if there is one. */
  final @Nullable Variable tally;

  final List<GroupHelpers.Helper> helpers = new ArrayList<>();

  private int budget;

  GroupDraft(long seed) {
    draft = new Draft(seed);
    Dice dice = draft.dice;
    draft.care = dice.pick(80, 92, 97, 100);
    sizes = dice.pick(dice.percent(65) ? SMALL : WIDE);
    items = sizes.stream().reduce(1, (a, b) -> a * b);
    item = draft.names.local();
    region = chooseRegion(dice);
    atomic = dice.pick("add", "add", "min", "max", "and", "or", "xor");
    wedge = dice.percent(25) ? Variable.fixed(draft.names.local(), Primitive.INT, Use.INDEX) : null;
    Type counts = new Type.ArrayOf(dice.percent(70) ? Primitive.INT : Primitive.LONG);
    tally = dice.percent(30) ? Variable.fixed(draft.names.local(), counts, Use.SHARED) : null;
    budget = dice.between(4, 16);
  }

  /** Returns a call of one of the work-item's methods. */
  String ask(String method, String... arguments) {
    return Text.call(item + "." + method, arguments);
  }

  /**
   * Returns a work-item's number if a variable is high, and else a negative one. It stays in the
   * group however high that is, so bisection finds where it starts.
   */
  String culprit(Variable number) {
    String lowered = Text.binary(number.asInt(), "-", draft.dice.pick("5", "7", "11"));
    return Text.call("Math.min", lowered, Text.number(draft.dice.between(items / 2, items - 1)));
  }

  boolean hasSubGroups() {
    return items > SubGroup.SIZE;
  }

  /** Takes one construct of the whole group's from the budget, if any is left. */
  boolean spend() {
    return budget-- > 0;
  }

  private Region chooseRegion(Dice dice) {
    String cell =
        dice.either(3, () -> ask("itemIndex"))
            .or(1, () -> Text.binary(ask("itemCount") + " - 1", "-", ask("itemIndex")))
            .or(2, this::transposed)
            .roll();
    int slots = dice.pick(1, 1, 1, 2, 4, 4);
    return slots == 1 || dice.percent(25)
        ? new Region(cell, ask("itemCount"), slots)
        : new Region(Text.binary(cell, "*", Text.number(slots)), "1", slots);
  }

  private String transposed() {
    String cell = ask("localId", "0");
    for (int d = 1; d < sizes.size(); d++) {
      String row = Text.binary(cell, "*", ask("localSize", Text.number(d)));
      cell = Text.binary(row, "+", ask("localId", Text.number(d)));
    }
    return cell;
  }
}
