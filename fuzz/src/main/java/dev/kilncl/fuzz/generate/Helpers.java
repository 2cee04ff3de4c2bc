package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes methods where a call first needs them. A method can be called again only once it is
 * complete, so there is no recursion.
 */
final class Helpers {
  private static final int MAX_CALL_DEPTH = 2;

  /**
   * A method.
   *
   * @param owner the record whose instance method it is, or null if it is static
   * @param own the parameter that takes the caller's own index of the shared arrays, if any
   * @param loopDepth how many loops may be running when it is called
   */
  record Helper(
      Type.@Nullable RecordType owner,
      String name,
      List<Variable> parameters,
      @Nullable Variable own,
      @Nullable Type result,
      int loopDepth) {}

  private Helpers() {}

  static boolean mayCall(Scope s) {
    return s.callDepth < MAX_CALL_DEPTH;
  }

  /** Returns a call of a method with this result, which is null for {@code void}. */
  static String call(Scope s, @Nullable Type result, int depth) {
    List<Helper> known =
        s.draft.helpers.stream()
            .filter(h -> Objects.equals(h.result(), result) && fits(s, h))
            .toList();
    Helper helper = !known.isEmpty() && s.dice.percent(60) ? s.dice.pick(known) : define(s, result);
    String text = invoke(s, helper, depth);
    // A second call makes the analysis merge what it knows of two callers.
    return result instanceof Primitive p && p.isPromoted() && s.dice.percent(25)
        ? Text.binary(text, "+", invoke(s, helper, 0))
        : text;
  }

  /** Returns a call of a new method that computes an index. */
  static String index(Scope s) {
    Scope inner = s.callee(Primitive.INT);
    List<Variable> parameters =
        List.of(
            inner.add(Variable.fresh(s, Primitive.INT, Use.INDEX, 20)),
            inner.add(Variable.fresh(s, Primitive.INT, Use.INDEX, 0)));
    String early =
        s.dice.percent(50)
            ? Text.when(
                Guards.condition(inner, 0), "return " + Text.statement(Indices.of(inner, 1)))
            : "";
    String body = early + "return " + Text.statement(Indices.of(inner, 2));
    Helper helper =
        new Helper(null, s.draft.names.helper(), parameters, null, Primitive.INT, s.loopDepth);
    declare(s, helper, body);
    return invoke(s, helper, 0);
  }

  /** Returns a call of a new method that tests an index. */
  static String inRange(Scope s, String value, String length) {
    Scope inner = s.callee(Primitive.BOOLEAN);
    Variable index = Variable.fresh(s, Primitive.INT, Use.INDEX, 0);
    Variable limit = Variable.fresh(s, Primitive.INT, Use.INDEX, 0);
    String name = s.draft.names.helper();
    declare(
        s,
        new Helper(null, name, List.of(index, limit), null, Primitive.BOOLEAN, s.loopDepth),
        "return " + Text.statement(Guards.inRange(inner, index.name(), limit.name())));
    return Text.call(name, value, length);
  }

  /** Declares a static method of a functional interface's type, and returns its name. */
  static String implementing(Scope s, Type.FunctionType type) {
    Scope inner = s.callee(type.result());
    inner.loopDepth = Scope.MAX_LOOP_DEPTH;
    type.parameters().forEach(p -> inner.add(Variable.fresh(s, p, useOf(s, p), 30)));
    List<Variable> parameters = List.copyOf(inner.variables);
    String name = s.draft.names.helper();
    declare(
        s, new Helper(null, name, parameters, null, type.result(), inner.loopDepth), body(inner));
    return name;
  }

  static Use useOf(Scope s, Type type) {
    return type == Primitive.INT && s.dice.percent(70) ? Use.INDEX : Use.VALUE;
  }

  private static boolean fits(Scope s, Helper helper) {
    return helper.loopDepth() >= s.loopDepth
        && helper.parameters().stream()
            .allMatch(p -> !p.isArray() || !Accesses.sources(p, s.variables).isEmpty());
  }

  private static Helper define(Scope s, @Nullable Type result) {
    Dice dice = s.dice;
    Scope inner = s.callee(result);
    List<Variable> arrays = s.find(Variable::isArray);
    for (int count = dice.between(1, 3); count > 0; count--) {
      if (!arrays.isEmpty() && dice.percent(result == null ? 60 : 35)) {
        Variable like = dice.pick(arrays);
        Use use = like.use() != Use.SHARED && dice.percent(25) ? Use.READABLE : like.use();
        inner.add(Variable.fresh(s, like.type(), use, 15));
      } else if (dice.percent(25)) {
        inner.add(Variable.fresh(s, Lambdas.type(s), Use.VALUE, 0));
      } else {
        Type type = dice.percent(40) ? Primitive.INT : DataTypes.any(s);
        inner.add(Variable.fresh(s, type, useOf(s, type), 40));
      }
    }
    Variable own = null;
    if (!inner.find(v -> v.use() == Use.SHARED).isEmpty()) {
      own = inner.add(Variable.fresh(s, Primitive.INT, Use.INDEX, 0));
      inner.region = Region.single(own.name());
    }
    List<Variable> parameters = List.copyOf(inner.variables);
    List<Type.RecordType> records = DataTypes.records(s);
    Type.RecordType owner = !records.isEmpty() && dice.percent(45) ? dice.pick(records) : null;
    if (owner != null) {
      inner.variables.addAll(owner.components());
      inner.add(Variable.fixed("this", owner, Use.VALUE));
    }
    String name = owner == null ? s.draft.names.helper() : s.draft.names.local();
    Helper helper = new Helper(owner, name, parameters, own, result, s.loopDepth);
    declare(s, helper, body(inner));
    if (dice.percent(30)) {
      overload(s, helper);
    }
    return helper;
  }

  private static String body(Scope s) {
    Dice dice = s.dice;
    Type result = s.result;
    List<Variable> functions = s.find(v -> v.type() instanceof Type.FunctionType);
    if (result != null && functions.isEmpty() && dice.percent(35)) {
      return "return " + Text.statement(Expressions.of(s, result, 2));
    }
    String text =
        Statements.declareSum(s)
            + (dice.percent(40)
                ? Statements.probe(s, 1)
                : Statements.sequence(s, dice.between(1, 2), 1));
    List<Variable> seen = s.find(v -> !v.isArray());
    if (result != null) {
      return text + "return " + Text.statement(Digests.of(s, result, seen));
    }
    for (Variable array : s.find(Variable::isWritableArray)) {
      text += Text.assign(Assignments.place(s, array), Digests.of(s, array.type().leaf(), seen));
    }
    return text;
  }

  /** Declares a rival whose first parameter has another type. Calls may resolve to either. */
  private static void overload(Scope s, Helper helper) {
    Variable first = helper.parameters().get(0);
    Primitive other = Primitive.numeric(s.dice);
    if (!(first.type() instanceof Primitive) || first.type() == other) {
      return;
    }
    List<Variable> parameters = new ArrayList<>(helper.parameters());
    parameters.set(0, Variable.fixed(first.name(), other, Use.VALUE));
    Type result = helper.result();
    Scope inner = s.callee(result);
    inner.add(parameters.get(0));
    String body = result == null ? "" : "return " + Text.statement(Expressions.leaf(inner, result));
    write(s, helper, parameters, body);
  }

  private static void declare(Scope s, Helper helper, String body) {
    write(s, helper, helper.parameters(), body);
    s.draft.helpers.add(helper);
  }

  private static void write(Scope s, Helper helper, List<Variable> parameters, String body) {
    Type result = helper.result();
    String header =
        (result == null ? "void" : result.source())
            + " "
            + helper.name()
            + Text.parameters(parameters);
    if (helper.owner() == null) {
      s.draft.declare(Text.block(s.dice.pick("static ", "private static ") + header, body));
    } else {
      s.draft.declareIn(helper.owner(), Text.block(header, body));
    }
  }

  private static String invoke(Scope s, Helper helper, int depth) {
    String receiver = helper.owner() == null ? "" : Expressions.of(s, helper.owner(), depth) + ".";
    List<String> arguments = new ArrayList<>();
    for (Variable parameter : helper.parameters()) {
      if (parameter.equals(helper.own())) {
        arguments.add(s.ownIndex());
      } else if (parameter.isArray()) {
        arguments.add(Accesses.value(s, parameter, s.variables));
      } else if (parameter.isIndex()) {
        arguments.add(Indices.of(s, Math.min(depth, 1)));
      } else {
        Type type = parameter.type();
        arguments.add(
            Expressions.of(s, type instanceof Primitive p ? p.orNarrower(s.dice) : type, depth));
      }
    }
    return Text.call(receiver + helper.name(), arguments);
  }
}
