package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Binding;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes loops around collective operations. All work-items make the same few iterations. */
final class GroupLoops {
  private final GroupScope outer;
  private final GroupScope inner;
  private final Dice dice;
  private final int depth;
  private final String label;
  private final String k;

  private GroupLoops(GroupScope outer, int depth) {
    this.outer = outer;
    this.inner = outer.loopBody();
    this.dice = outer.dice;
    this.depth = depth;
    Names names = outer.group.draft.names;
    label = dice.percent(40) ? names.local() : "";
    k = names.local();
    if (!label.isEmpty()) {
      inner.allow("break " + label);
      inner.allow("continue " + label);
    }
  }

  static String any(GroupScope g, int depth) {
    GroupLoops loop = new GroupLoops(g, depth);
    return g.dice
        .either(5, loop::rising)
        .or(2, loop::halving)
        .or(3, loop::whileLoop)
        .or(3, loop::doLoop)
        .or(2, loop::endless)
        .or(2, loop::forEach)
        .roll();
  }

  private String rising() {
    String test = test(k);
    String update =
        dice.either(6, () -> k + "++")
            .or(1, () -> k + " += 1 + " + Agreements.few(inner))
            .or(1, () -> k + "++, " + inner.group.ask("barrier"))
            .or(2, () -> k + "++" + inner.own(this::ownUpdate))
            .roll();
    return labelled("for (int " + k + " = 0; " + test + "; " + update + ")", body());
  }

  private String ownUpdate(Scope s) {
    return dice.either(1, () -> "")
        .orAny(Assignments.targets(s), 9, v -> ", " + Text.bare(Assignments.to(s, v, 1)))
        .roll();
  }

  private String halving() {
    String start = outer.loopDepth == 0 ? outer.group.ask("itemCount") + " / 2" : "2";
    return labelled("for (int " + k + " = " + start + "; " + k + " > 0; " + k + " >>= 1)", body());
  }

  private String whileLoop() {
    return start() + labelled("while (" + test(k + "++") + ")", body());
  }

  private String doLoop() {
    String test = test("++" + k);
    return start() + labelled("do", body()).stripTrailing() + " while (" + test + ");\n";
  }

  private String endless() {
    String guard = Text.when("!(" + test(k + "++") + ")", "break;\n");
    return start() + labelled(dice.pick("while (true)", "for (;;)"), guard + body());
  }

  private String forEach() {
    String array = outer.group.draft.names.local();
    List<String> values =
        Stream.generate(() -> Agreements.index(outer)).limit(dice.between(1, 3)).toList();
    return Text.assign("int[] " + array, "{" + Text.list(values) + "}")
        + labelled("for (int " + k + " : " + array + ")", body());
  }

  private String start() {
    return Text.assign("int " + k, "0");
  }

  private String test(String counter) {
    String limit = counter + " < " + Agreements.few(inner);
    return dice.percent(20) ? limit + " && " + Agreements.condition(inner) : limit;
  }

  private String body() {
    inner.add(new Variable(k, Primitive.INT, Binding.COUNTER, Use.INDEX), true);
    List<String> onward = new ArrayList<>(List.of("continue"));
    if (!label.isEmpty()) {
      onward.add("continue " + label);
    }
    return GroupStatements.body(inner, depth) + GroupStatements.tail(inner, onward);
  }

  private String labelled(String header, String body) {
    return Text.block(label.isEmpty() ? header : label + ": " + header, body);
  }
}
