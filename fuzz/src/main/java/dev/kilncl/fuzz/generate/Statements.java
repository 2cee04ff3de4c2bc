package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.List;

/** Writes statements. Each may add variables to its scope. */
final class Statements {
  private Statements() {}

  static String sequence(Scope s, int count, int depth) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(any(s, depth));
    }
    return text.toString();
  }

  /** Returns the body of a branch or a loop. */
  static String body(Scope outer, int depth) {
    Scope s = outer.block();
    String text = sequence(s, s.dice.pick(1, 1, 2), depth);
    for (Variable local :
        List.copyOf(s.variables.subList(outer.variables.size(), s.variables.size()))) {
      text += local.isArray() ? "" : absorb(s, local);
    }
    return text;
  }

  /** Returns a statement whose point is an array access that range analysis may prove safe. */
  static String probe(Scope s, int depth) {
    List<Variable> arrays = Accesses.readable(s);
    int d = depth - 1;
    return s.dice
        .either(arrays.isEmpty() ? 1 : 0, () -> declareIndex(s))
        .orAny(arrays, 5, a -> use(s, new Scope.Hint(a, Indices.into(s, a, s.dice.between(1, 3)))))
        .orAny(arrays, 5, array -> Guards.statement(s, array, d))
        .orAny(arrays, 1, array -> Guards.difference(s, array))
        .orIf(depth > 0 && s.loopDepth < Scope.MAX_LOOP_DEPTH, 7, () -> Loops.any(s, d))
        .orIf(depth > 0, 2, () -> Text.when(Guards.condition(s, 1), probe(s.block(), d)))
        .orIf(depth > 0, 1, () -> Switches.statement(s, inner -> probe(inner, 0)))
        .orIf(depth > 0, 2, () -> declareIndex(s) + reassignIndex(s) + probe(s, d))
        .orIf(depth > 0, 1, () -> conditionalLeave(s) + probe(s, d))
        .orIf(depth > 0, 2, () -> ArrayVariables.declare(s) + probe(s, d))
        .roll();
  }

  /** Reads or writes the hinted element. */
  static String use(Scope s, Scope.Hint hint) {
    Variable array = hint.array();
    String element = Text.element(array.name(), Indices.within(s, array, hint.index()));
    boolean writes = array.isWritableArray() && s.dice.percent(50);
    if (array.element() instanceof Type.ArrayOf) {
      Variable row = Variable.fixed(element, array.element(), array.use());
      return writes ? Text.statement(Assignments.to(s, row, 1)) : absorb(s, row);
    }
    Variable place = Variable.fixed(element, array.element(), Use.VALUE);
    return writes ? Text.statement(Assignments.to(s, place, 1)) : absorb(s, place);
  }

  /** Mixes a variable's value, or an element's, into the method's accumulator. */
  static String absorb(Scope s, Variable variable) {
    String value = Digests.of(s, Primitive.LONG, List.of(variable));
    List<Variable> sums = s.find(v -> v.use() == Use.SUM);
    if (sums.isEmpty()) {
      Variable sink = Variable.fixed(s.draft.names.local(), Primitive.LONG, Use.VALUE);
      return Text.assign(s.add(sink).declaration(), value);
    }
    String sum = sums.get(0).name();
    return Text.assign(sum, Text.binary(sum + " * 33", "+", value));
  }

  /** Declares the accumulator, which the method's result must depend on. */
  static String declareSum(Scope s) {
    Variable sum = s.add(Variable.fresh(s, Primitive.LONG, Use.SUM, 100));
    return Text.assign(sum.declaration(), "1");
  }

  /** Returns a statement that does not complete normally, if one is legal here. */
  static String leave(Scope s) {
    return s.dice
        .either(1, () -> raise(s.dice))
        .orAny(s.jumps, 12, Text::statement)
        .orIf(s.mayReturn, 6, () -> giveBack(s))
        .roll();
  }

  static String raise(Dice dice) {
    String type =
        dice.pick(
            "IllegalArgumentException",
            "IllegalStateException",
            "ArithmeticException",
            "UnsupportedOperationException",
            "IndexOutOfBoundsException");
    String message = dice.pick("", "\"bad\"", "\"100% \\\"gr\u00f6\u00dfer\\\" */\"", "\"\"");
    return "throw new " + type + "(" + message + ");\n";
  }

  private static String any(Scope s, int depth) {
    if (!s.draft.spend()) {
      return s.dice
          .either(1, () -> declare(s))
          .orAny(Assignments.targets(s), 4, v -> Text.statement(Assignments.to(s, v, 0)))
          .roll();
    }
    boolean nests = depth > 0;
    int d = depth - 1;
    return s.dice
        .either(6, () -> declare(s))
        .or(1, () -> declareIndex(s))
        .or(3, () -> ArrayVariables.declare(s))
        .or(3, () -> probe(s, 0))
        .or(2, () -> conditionalLeave(s))
        .orAny(Assignments.targets(s), 9, v -> Text.statement(Assignments.to(s, v, 3)))
        .orAny(s.find(v -> v.isArray() && v.isMutable()), 3, v -> ArrayVariables.reassign(s, v))
        .orIf(Helpers.mayCall(s), 1, () -> Text.statement(Helpers.call(s, null, 1)))
        .orIf(Helpers.mayCall(s), 1, () -> Lambdas.declare(s))
        .or(1, () -> assertion(s))
        .orIf(nests, 2, () -> Text.when(condition(s), body(s, d)))
        .orIf(nests, 2, () -> Text.when(condition(s), body(s, d), body(s, d)))
        .orIf(nests && s.loopDepth < Scope.MAX_LOOP_DEPTH, 4, () -> Loops.any(s, d))
        .orIf(nests, 2, () -> Switches.statement(s, inner -> body(inner, d)))
        .orIf(nests, 1, () -> labelled(s, d))
        .roll();
  }

  private static String condition(Scope s) {
    return s.dice.percent(50) ? Guards.condition(s, 1) : Expressions.of(s, Primitive.BOOLEAN, 2);
  }

  private static String declare(Scope s) {
    Type type = DataTypes.any(s);
    Variable variable = Variable.fresh(s, type, Use.VALUE, 60);
    String value = Expressions.of(s, type, 3);
    String text;
    if (variable.isMutable() && s.dice.percent(15)) {
      String other = Text.assign(variable.name(), Expressions.of(s, type, 1));
      text =
          Text.statement(variable.declaration())
              + Text.when(condition(s), Text.assign(variable.name(), value), other);
    } else {
      String modifier = !variable.isMutable() && s.dice.percent(30) ? "final " : "";
      // javac 17 cannot type a var from a switch that declares a lambda or an array.
      boolean isInferred = s.dice.percent(20) && !value.contains("switch");
      String declared = isInferred ? "var " + variable.name() : variable.declaration();
      text = Text.assign(modifier + declared, value);
    }
    s.add(variable);
    return text;
  }

  private static String declareIndex(Scope s) {
    Primitive type = s.dice.percent(80) ? Primitive.INT : Primitive.integral(s.dice);
    String value = Expressions.convert(Indices.of(s, 2), Primitive.INT, type);
    return Text.assign(s.add(Variable.fresh(s, type, Use.INDEX, 60)).declaration(), value);
  }

  private static String reassignIndex(Scope s) {
    return s.dice
        .either(1, () -> "")
        .orAny(
            s.find(v -> v.isIndex() && v.isMutable()),
            4,
            v -> Text.when(Guards.condition(s, 0), Text.statement(Assignments.step(s, v))))
        .roll();
  }

  private static String conditionalLeave(Scope s) {
    String leave = leave(s);
    return Text.when(leave.startsWith("throw") ? rare(s) : condition(s), leave);
  }

  private static String assertion(Scope s) {
    String test = Text.unary("!", rare(s));
    if (s.dice.percent(40)) {
      // Its side effects must happen only where assertions are enabled.
      test = Text.binary(Expressions.of(s, Primitive.BOOLEAN, 2), "||", test);
    }
    return "assert " + Text.bare(test) + s.dice.pick("", " : \"broken\"") + ";\n";
  }

  /** Returns a condition that many launches never meet. */
  private static String rare(Scope s) {
    String limit = s.draft.isCareful() ? "== -9" : s.dice.pick("== 7", "== 13", "> 20", "< 0");
    return "(" + Indices.of(s, 1) + " " + limit + ")";
  }

  private static String giveBack(Scope s) {
    Type result = s.result;
    if (result == null) {
      return "return;\n";
    }
    return "return "
        + Text.statement(
            s.dice.percent(50)
                ? Digests.of(s, result, s.find(v -> v.use() == Use.SUM))
                : Expressions.of(s, result, 1));
  }

  private static String labelled(Scope s, int depth) {
    String label = s.draft.names.local();
    Scope inner = s.block();
    inner.jumps.add("break " + label);
    return Text.block(
        label + ":",
        sequence(inner, s.dice.between(0, 1), depth)
            + Text.when(condition(inner), "break " + label + ";\n")
            + body(inner, depth));
  }
}
