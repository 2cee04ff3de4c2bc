package dev.kilncl.fuzz.generate;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** Writes {@code switch} statements and expressions, with arrows and with colons. */
final class Switches {
  /** A selector, and the labels of its arms, such as {@code case 1, 2} and {@code default}. */
  private record Head(String text, List<String> labels) {}

  private Switches() {}

  static String statement(Scope s, Function<Scope, String> body) {
    Head head = head(s, false);
    boolean arrows = s.dice.percent(35);
    StringBuilder arms = new StringBuilder();
    for (String label : head.labels()) {
      Scope inner = s.block();
      inner.jumps.add("break");
      String end = arrows || s.dice.percent(40) ? "" : "break;\n";
      arms.append(Text.block(label + (arrows ? " ->" : ":"), body.apply(inner) + end));
    }
    return Text.block(head.text(), arms.toString());
  }

  static String expression(Scope s, Function<Scope, String> value) {
    Head head = head(s, true);
    boolean arrows = s.dice.percent(70);
    StringBuilder arms = new StringBuilder();
    int left = head.labels().size();
    for (String label : head.labels()) {
      left--;
      Scope inner = s.expressionBlock();
      if (arrows && s.dice.percent(75)) {
        arms.append(label).append(" -> ").append(Text.statement(value.apply(inner)));
        continue;
      }
      String body = Statements.sequence(inner, s.dice.between(0, 1), 1);
      if (s.dice.percent(20)) {
        body += Text.when(Guards.condition(inner, 0), yielding(value.apply(inner)));
      }
      boolean fallsThrough = !arrows && left > 0 && s.dice.percent(30);
      body += fallsThrough ? "" : yielding(value.apply(inner));
      arms.append(Text.block(label + (arrows ? " ->" : ":"), body));
    }
    return "(" + Text.oneLine(Text.block(head.text(), arms.toString())) + ")";
  }

  private static String yielding(String value) {
    // javac takes "yield (switch (x) { case 1, 2" for a call of a method named yield.
    return "yield "
        + Text.statement(
            value.contains("switch") ? "switch (0) { default -> " + value + "; }" : value);
  }

  private static Head head(Scope s, boolean exhaustive) {
    Dice dice = s.dice;
    List<Type.EnumType> enums = DataTypes.enums(s);
    boolean onEnum = !enums.isEmpty() && dice.percent(60);
    String selector;
    List<String> keys;
    if (onEnum) {
      Type.EnumType type = dice.pick(enums);
      selector = Expressions.of(s, type, 1);
      keys = type.constants();
    } else if (dice.percent(15)) {
      selector = Text.cast(dice.pick(List.of(Primitive.BYTE, Primitive.CHAR)), Indices.of(s, 1));
      keys = List.of("0", "1", "2", "3", "'a'", "127");
    } else {
      selector = Indices.of(s, dice.pick(0, 0, 1));
      keys = List.of("-1", "0", "1", "2", "3", "4", "7", "Integer.MIN_VALUE");
    }
    Deque<String> unused = new ArrayDeque<>(dice.shuffled(keys));
    List<String> labels = new ArrayList<>();
    for (int arms = dice.between(1, 3); arms > 0 && !unused.isEmpty(); arms--) {
      String first = unused.remove();
      labels.add(
          "case " + first + (!unused.isEmpty() && dice.percent(30) ? ", " + unused.remove() : ""));
    }
    if (dice.percent(50) || (exhaustive && !(onEnum && unused.isEmpty()))) {
      labels.add(dice.percent(70) ? labels.size() : dice.between(0, labels.size()), "default");
    }
    return new Head("switch (" + Text.bare(selector) + ")", labels);
  }
}
