package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Binding;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes loops that end on every input. Either their limits are small and only they assign their
 * counter, or they may do anything and leave when a separate count runs out.
 */
final class Loops {
  private final Scope outer;
  private final Dice dice;
  private final int depth;
  private final String label;

  /** The array that the loop walks, if there is one. */
  private final @Nullable Variable array;

  private Loops(Scope outer, int depth) {
    this.outer = outer;
    this.dice = outer.dice;
    this.depth = depth;
    this.label = dice.percent(25) ? outer.draft.names.local() : "";
    List<Variable> arrays = Accesses.readable(outer);
    this.array = arrays.isEmpty() ? null : dice.pick(arrays);
  }

  static String any(Scope s, int depth) {
    Loops loop = new Loops(s, depth);
    List<Variable> walked = loop.array != null && loop.mayWalk() ? List.of(loop.array) : List.of();
    return s.dice
        .either(7, loop::rising)
        .or(3, loop::falling)
        .or(1, loop::converging)
        .or(7, loop::unruly)
        .orAny(walked, 2, loop::forEach)
        .orAny(walked, 1, loop::search)
        .roll();
  }

  /** Whether a whole array is few enough iterations. */
  private boolean mayWalk() {
    return outer.loopDepth == 0 && !outer.draft.large;
  }

  private String rising() {
    Variable counter = counter(dice.percent(90) ? Primitive.INT : Primitive.LONG, Binding.COUNTER);
    String k = counter.name();
    if (dice.percent(12)) {
      String test = k + " < " + upper();
      return counted(counter, "1", test, k + dice.pick(" <<= 1", " *= 3", " += " + k));
    }
    String start = lower();
    String limit = upper();
    String test =
        dice.pick(
            k + " < " + limit,
            k + " < " + limit,
            k + " <= " + limit,
            limit + " > " + k,
            k + " + 1 < " + limit);
    String stride = dice.percent(70) ? dice.pick("2", "3", "4") : "Math.max(1, " + small() + ")";
    return counted(counter, start, test, dice.percent(50) ? k + "++" : k + " += " + stride);
  }

  private String falling() {
    Variable counter = counter(Primitive.INT, Binding.COUNTER);
    String k = counter.name();
    String limit = upper();
    // A limit that is only bounded above could wrap when one is taken from it.
    String start = "Math.max(" + limit + ", -2)" + dice.pick(" - 1", " - 1", "");
    if (dice.percent(20)) {
      return counted(counter, start, k + " > 0", k + dice.pick(" >>= 1", " /= 2", " >>>= 1"));
    }
    String test = k + dice.pick(" >= ", " > ") + lower();
    return counted(counter, start, test, k + dice.pick("--", "--", " -= 2", " -= 3"));
  }

  private String converging() {
    Variable low = counter(Primitive.INT, Binding.COUNTER);
    Variable high = counter(Primitive.INT, Binding.COUNTER);
    String header =
        String.format(
            "for (int %1$s = %3$s, %2$s = %4$s; %1$s < %2$s; %1$s++, %2$s--)",
            low.name(), high.name(), lower(), upper());
    Scope inner = inner(true);
    inner.add(low);
    inner.add(high);
    return labelled(header, body(inner, dice.percent(50) ? low : high));
  }

  /** Writes the loop as a {@code for}, a {@code while} or a {@code do}. */
  private String counted(Variable counter, String start, String test, String update) {
    String declaration = counter.declaration() + " = " + Text.bare(start);
    String whole = dice.percent(12) ? test + " && " + Guards.condition(outer, 0) : test;
    if (dice.percent(70)) {
      Scope inner = inner(true);
      inner.add(counter);
      String header = "for (" + declaration + "; " + whole + "; " + update + ")";
      return labelled(header, body(inner, counter));
    }
    outer.add(counter);
    // A continue would skip the update.
    String body = body(inner(false), counter) + update + ";\n";
    return declaration + ";\n" + whileOrDo(whole, body);
  }

  /** Writes a loop whose counter may wrap, turn round, or be assigned anywhere. */
  private String unruly() {
    Primitive type = dice.percent(75) ? Primitive.INT : Primitive.integral(dice);
    Variable counter = counter(type, Binding.MUTABLE);
    String k = counter.name();
    boolean nearEnd = dice.percent(15);
    String end =
        switch (type) {
          case BYTE -> "Byte.MAX_VALUE";
          case SHORT -> "Short.MAX_VALUE";
          case CHAR -> "Character.MAX_VALUE";
          case LONG -> "Long.MAX_VALUE";
          default -> "Integer.MAX_VALUE";
        };
    String first = nearEnd ? Text.binary(end, "-", small()) : Indices.of(outer, dice.pick(0, 0, 1));
    String fuel = outer.draft.names.local();
    String before =
        Text.assign(counter.declaration(), Text.cast(type, first)) + "int " + fuel + " = 0;\n";
    String limit = nearEnd ? end : dice.percent(30) ? upper() : Indices.of(outer, 1);
    outer.add(counter);
    String subject = dice.percent(12) ? Assignments.step(outer, counter) : k;
    String test =
        subject + " " + dice.pick("<", "<", "<", "<=", "<=", ">", ">=", "!=") + " " + limit;
    String update =
        dice.percent(50)
            ? k + dice.pick(" += ", " += ", " -= ") + Indices.leaf(outer)
            : Text.bare(Assignments.step(outer, counter));
    Scope inner = inner(true);
    String guard = Text.when(fuel + "++ > " + dice.between(2, 7), "break;\n");
    String index = nearEnd ? Text.binary(end, "-", k) : k;
    Variable subscript = Variable.fixed(index, nearEnd ? Primitive.LONG : type, Use.INDEX);
    String body = body(inner, subscript);
    return before
        + switch (dice.between(0, 3)) {
          case 0, 1 -> labelled("for (; " + test + "; " + update + ")", guard + body);
          case 2 -> whileOrDo(test, guard + body + update + ";\n");
          default -> whileOrDo(test, guard + update + ";\n" + body);
        };
  }

  private String forEach(Variable walked) {
    Scope inner = inner(true);
    Use use = walked.element() instanceof Type.ArrayOf ? walked.use() : Use.VALUE;
    Type type =
        walked.element() == Primitive.INT && dice.percent(30) ? Primitive.LONG : walked.element();
    Variable element = inner.add(Variable.fresh(outer, type, use, 30));
    String header = "for (" + element.declaration() + " : " + walked.name() + ")";
    return labelled(header, Statements.body(inner, depth) + Statements.absorb(inner, element));
  }

  /** Writes a search, which without its test on the length may end only by faulting. */
  private String search(Variable walked) {
    Variable counter = counter(Primitive.INT, Binding.COUNTER);
    String k = counter.name();
    String before = Text.assign(counter.declaration(), Indices.leaf(outer));
    String element = Text.element(walked.name(), k);
    String key =
        walked.element() instanceof Type.ArrayOf
            ? element + ".length"
            : Digests.bits(outer, element, walked.element());
    if (!key.contains(element)) {
      return "";
    }
    String guard =
        dice.percent(60) || outer.draft.isCareful()
            ? k + " < " + walked.name() + ".length && "
            : "";
    outer.add(counter);
    return before + Text.block("while (" + guard + key + " % 3 != 0)", k + "++;\n");
  }

  private Variable counter(Primitive type, Binding binding) {
    return new Variable(outer.draft.names.local(), type, binding, Use.INDEX);
  }

  /** Returns a value that is never far above zero. */
  private String upper() {
    List<Variable> walked = array != null && mayWalk() ? List.of(array) : List.of();
    return dice.either(5, this::small)
        .or(2, () -> Text.call("Math.min", Indices.of(outer, 1), dice.pick("3", "6", "9")))
        .orAny(walked, 4, a -> a.name() + ".length")
        .orAny(walked, 1, a -> "(" + a.name() + ".length " + dice.pick("- 1", "/ 2", "+ 1") + ")")
        .roll();
  }

  /** Returns a value that is never far below zero, nor so high that counting on from it wraps. */
  private String lower() {
    return dice.either(6, () -> dice.pick("0", "0", "0", "1", "(-1)"))
        .or(3, this::small)
        .or(1, () -> Text.binary(Indices.of(outer, 1), dice.pick("%", "&"), "5"))
        .roll();
  }

  private String small() {
    return dice.either(2, () -> Text.number(dice.between(1, 6)))
        .orAny(outer.find(v -> v.use() == Use.BOUNDED && outer.loopDepth < 2), 5, Variable::asInt)
        .roll();
  }

  private Scope inner(boolean mayContinue) {
    Scope inner = outer.loopBody();
    // A plain continue now means this loop.
    inner.jumps.removeIf("continue"::equals);
    if (mayContinue) {
      inner.jumps.add("continue");
    }
    if (!label.isEmpty()) {
      inner.jumps.add("break " + label);
      if (mayContinue) {
        inner.jumps.add("continue " + label);
      }
    }
    return inner;
  }

  private String body(Scope inner, Variable counter) {
    if (array == null) {
      return jump(inner) + Statements.body(inner, depth) + Statements.absorb(inner, counter);
    }
    String k = counter.asInt();
    String index =
        dice.either(6, () -> k)
            .or(3, () -> Text.binary(k, dice.pick("+", "+", "-"), Indices.leaf(inner)))
            .or(1, () -> Text.binary(Text.binary(Indices.leaf(inner), "*", small()), "+", k))
            .or(1, () -> Text.binary(array.name() + ".length - 1", "-", k))
            .or(array.use() == Use.INPUT ? 1 : 10, () -> Indices.into(inner, array, 1))
            .roll();
    Scope.Hint hint = new Scope.Hint(array, index);
    inner.hints.add(hint);
    String jump = jump(inner);
    String rest =
        dice.either(5, () -> "")
            .or(2, () -> Statements.probe(inner, depth))
            .or(4, () -> Statements.body(inner, depth))
            .orIf(
                inner.loopDepth < Scope.MAX_LOOP_DEPTH && depth > 0, 2, () -> any(inner, depth - 1))
            .roll();
    return jump + rest + Statements.use(inner, hint);
  }

  private String jump(Scope inner) {
    return dice.percent(30)
        ? Text.when(Guards.condition(inner, 0), Text.statement(dice.pick(inner.jumps)))
        : "";
  }

  private String whileOrDo(String test, String body) {
    return dice.percent(65)
        ? labelled("while (" + test + ")", body)
        : labelled("do", body).stripTrailing() + " while (" + test + ");\n";
  }

  private String labelled(String header, String body) {
    return Text.block(label.isEmpty() ? header : label + ": " + header, body);
  }
}
