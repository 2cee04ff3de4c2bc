package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.ObjectTypes.Kind;
import java.util.ArrayList;
import java.util.List;

/** Writes expressions on the {@link ObjectTypes}, in one method. */
final class ObjectExpressions {
  record Local(String name, Kind kind) {}

  /** Takes a number of levels, if it is recursive, and then the parameters. */
  record Helper(String name, Kind result, List<Kind> parameters, boolean isRecursive) {}

  final List<Local> locals = new ArrayList<>();
  private final Dice dice;
  private final List<Helper> helpers;

  ObjectExpressions(Dice dice, List<Helper> helpers) {
    this.dice = dice;
    this.helpers = List.copyOf(helpers);
  }

  List<Local> locals(Kind kind) {
    return locals.stream().filter(local -> local.kind() == kind).toList();
  }

  String of(Kind kind, int depth) {
    int less = depth - 1;
    return dice.either(
            depth > 0 ? 6 : locals(kind).isEmpty() ? 1 : 0,
            () -> depth > 0 ? computed(kind, less) : fresh(kind))
        .orAny(locals(kind), 4, Local::name)
        .orIf(depth > 0, 1, () -> Text.ternary(condition(less), of(kind, less), of(kind, less)))
        .orAny(
            helpers.stream().filter(helper -> depth > 0 && helper.result() == kind).toList(),
            3,
            helper -> call(helper, Text.number(dice.between(0, 3)), less))
        .roll();
  }

  String call(Helper helper, String levels, int depth) {
    List<String> arguments = new ArrayList<>(helper.isRecursive() ? List.of(levels) : List.of());
    helper.parameters().forEach(kind -> arguments.add(of(kind, depth)));
    return Text.call(helper.name(), arguments);
  }

  String number(int depth) {
    return of(Kind.NUMBER, depth);
  }

  /** Mostly within an array of two elements or more. */
  String index(int depth) {
    return Text.binary(number(depth), "&", dice.percent(90) ? "1" : "3");
  }

  private String fresh(Kind kind) {
    return switch (kind) {
      case NUMBER -> dice.percent(15) ? "scale#" : Text.number(dice.between(-2, 9));
      case CELL -> "new Cell#(" + number(0) + ")";
      case VALUE -> dice.pick("((Value#) Mode#.LOW)", "((Value#) new One#(2))");
      case BOX -> "Integer.valueOf(" + number(0) + ")";
      case ROW -> "(new int[] {" + number(0) + ", 1, 5})";
      case CELLS -> "(new Cell#[] {" + of(Kind.CELL, 0) + ", " + of(Kind.CELL, 0) + "})";
      case FUNCTION -> "adding#(" + number(0) + ")";
    };
  }

  private String computed(Kind kind, int depth) {
    Dice.Choice choice = dice.either(2, () -> fresh(kind));
    return (switch (kind) {
          case NUMBER -> numbers(choice, depth);
          case CELL ->
              choice
                  .or(
                      3,
                      () ->
                          "((Cell#) new Heavy#("
                              + number(depth)
                              + ", "
                              + of(Kind.CELL, depth)
                              + "))")
                  .or(2, () -> of(Kind.CELL, depth) + ".bumped(" + number(depth) + ")")
                  .or(1, () -> of(Kind.CELL, depth) + ".next")
                  .or(1, () -> Text.element(of(Kind.CELLS, depth), index(depth)));
          case VALUE ->
              choice
                  .or(2, () -> "((Value#) new One#(" + number(depth) + "))")
                  .or(
                      3,
                      () ->
                          "((Value#) new Two#((short) "
                              + number(depth)
                              + ", "
                              + of(Kind.VALUE, depth)
                              + "))")
                  .or(1, () -> "((Value#) Mode#.values()[" + index(depth) + "])");
          case BOX ->
              choice
                  .or(1, () -> "((Integer) null)")
                  .or(3, () -> "((Integer) " + number(depth) + ")");
          case ROW ->
              choice
                  .or(3, () -> "(new int[2 + " + index(depth) + "])")
                  .or(1, () -> of(Kind.ROW, depth) + ".clone()")
                  .or(
                      1,
                      () ->
                          "java.util.Arrays.copyOf("
                              + of(Kind.ROW, depth)
                              + ", 2 + "
                              + index(depth)
                              + ")")
                  .or(1, () -> "ROWS#[2 * " + index(depth) + "].clone()");
          case CELLS ->
              choice.or(1, () -> "(new Cell#[3])").or(1, () -> of(Kind.CELLS, depth) + ".clone()");
          case FUNCTION ->
              choice
                  .or(2, () -> "bumping#(" + of(Kind.CELL, depth) + ")")
                  .or(1, () -> "((" + kind.source + ") Math::abs)")
                  .or(1, () -> fresh(kind) + ".andThen(bumping#(" + of(Kind.CELL, depth) + "))");
        })
        .roll();
  }

  private Dice.Choice numbers(Dice.Choice choice, int depth) {
    return choice
        .or(6, () -> Text.binary(number(depth), dice.pick("+", "-", "*", "^"), number(depth)))
        .or(1, () -> Text.binary(number(depth), "/", Text.binary(number(depth), "&", "15")))
        .or(4, () -> of(Kind.CELL, depth) + dice.pick(".n", ".n++", ".weight()"))
        .or(2, () -> of(Kind.VALUE, depth) + ".size()")
        .or(
            1,
            () ->
                "((Mode#) "
                    + Text.ternary(condition(depth), of(Kind.VALUE, 0), "Mode#.HIGH")
                    + ").level")
        .or(1, () -> "((int) " + of(Kind.BOX, depth) + ")")
        .or(2, () -> Text.element(of(Kind.ROW, depth), index(depth)))
        .or(1, () -> of(Kind.ROW, depth) + ".length")
        .or(2, () -> of(Kind.FUNCTION, depth) + ".applyAsInt(" + number(depth) + ")");
  }

  String condition(int depth) {
    return dice.either(6, () -> "((" + number(depth) + " & " + dice.pick(1, 2, 3) + ") == 0)")
        .or(2, () -> Text.binary(of(Kind.CELL, depth), dice.pick("==", "!="), of(Kind.CELL, 0)))
        .or(1, () -> Text.binary(of(Kind.ROW, depth), "==", of(Kind.ROW, 0)))
        .or(1, () -> Text.binary(of(dice.pick(List.of(Kind.CELL, Kind.BOX)), depth), "==", "null"))
        .or(1, () -> Text.binary(of(Kind.CELL, depth), "instanceof", "Heavy#"))
        .or(
            1,
            () ->
                Text.binary(
                    of(Kind.VALUE, depth), "instanceof", dice.pick("One#", "Two#", "Mode#")))
        .or(1, () -> Text.call("new One#(" + index(0) + ").equals", of(Kind.VALUE, depth)))
        .roll();
  }
}
