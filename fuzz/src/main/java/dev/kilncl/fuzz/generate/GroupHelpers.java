package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.GroupScope.Entry;
import dev.kilncl.fuzz.generate.GroupScope.Local;
import dev.kilncl.fuzz.generate.Phase.Access;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes methods that hold collective operations, where a call first needs them. */
final class GroupHelpers {
  private static final int MAX_CALL_DEPTH = 2;

  /**
   * A method, which returns in the phase in which it is called.
   *
   * @param locals its parameters that take local arrays
   * @param values its parameters that take values
   * @param loopDepth how many loops may be running when it is called
   */
  record Helper(
      String name,
      List<Local> locals,
      List<Entry> values,
      @Nullable Type result,
      Phase phase,
      int loopDepth) {}

  private GroupHelpers() {}

  static boolean mayCall(GroupScope g) {
    return g.callDepth < MAX_CALL_DEPTH;
  }

  /** Returns a call of a method with this result, which is null for {@code void}. */
  static String call(GroupScope g, @Nullable Type result) {
    List<Helper> known =
        g.group.helpers.stream()
            .filter(h -> Objects.equals(h.result(), result) && fits(g, h))
            .toList();
    Helper helper = known.isEmpty() ? define(g, result) : g.dice.pick(known);
    String text = invoke(g, helper);
    return result instanceof Primitive p && p.isPromoted() && g.dice.percent(25)
        ? Text.binary(text, "+", invoke(g, helper))
        : text;
  }

  private static boolean fits(GroupScope g, Helper helper) {
    return helper.phase() == g.phase
        && helper.loopDepth() >= g.loopDepth
        && helper.locals().stream().noneMatch(parameter -> like(g, parameter).isEmpty());
  }

  private static List<Local> like(GroupScope g, Local parameter) {
    return g.locals.stream()
        .filter(
            l -> l.bank() == parameter.bank() && l.array().type().equals(parameter.array().type()))
        .toList();
  }

  private static Helper define(GroupScope caller, @Nullable Type result) {
    GroupDraft group = caller.group;
    Phase phase = caller.phase;
    String quit =
        result == null ? "return" : "return " + Expressions.leaf(new Scope(group.draft), result);
    GroupScope g =
        new GroupScope(
            group,
            new GroupScope.Jump(quit, phase),
            end -> end.enter(phase) + giveBack(end, result));
    g.loopDepth = caller.loopDepth;
    g.callDepth = caller.callDepth + 1;
    caller.locals.stream().filter(unused -> g.dice.percent(70)).forEach(g.locals::add);
    Scope s = g.view(false);
    g.add(Variable.fresh(s, Primitive.INT, Use.INDEX, 30), true);
    for (int count = g.dice.between(1, 2); count > 0; count--) {
      Type type = DataTypes.any(s);
      g.add(Variable.fresh(s, type, Helpers.useOf(s, type), 50), false);
    }
    Helper helper =
        new Helper(
            group.draft.names.helper(),
            List.copyOf(g.locals),
            List.copyOf(g.entries),
            result,
            phase,
            g.loopDepth);
    List<String> parameters = new ArrayList<>(List.of("WorkItem " + group.item));
    Stream.of(
            passedOn(group).stream(),
            helper.locals().stream().map(Local::array),
            helper.values().stream().map(Entry::variable))
        .flatMap(variables -> variables)
        .forEach(variable -> parameters.add(variable.declaration()));
    String header = "static " + (result == null ? "void" : result.source()) + " " + helper.name();
    group.draft.declare(Text.block(Text.call(header, parameters), body(g, result)));
    group.helpers.add(helper);
    return helper;
  }

  private static String body(GroupScope g, @Nullable Type result) {
    Phase phase = g.phase;
    g.addPlaces();
    String text = g.own(Statements::declareSum);
    int known = g.entries.size();
    text += GroupStatements.sequence(g, g.dice.between(1, 2), g.callDepth == 1 ? 2 : 1);
    text += g.enter(phase) + GroupStatements.absorb(g, known);
    String early = result == null ? "return" : "return " + g.own(s -> Expressions.leaf(s, result));
    return text + GroupStatements.tail(g, List.of(early)) + giveBack(g, result);
  }

  private static String giveBack(GroupScope g, @Nullable Type result) {
    if (result != null) {
      return "return "
          + Text.statement(
              g.own(
                  s ->
                      Digests.of(
                          s,
                          result,
                          s.find(v -> v.use() == Use.SUM || (v.isMutable() && !v.isArray())))));
    }
    StringBuilder text = new StringBuilder();
    g.locals(Access.OWN).forEach(array -> text.append(LocalArrays.write(g, array)));
    return text + "return;\n";
  }

  /** The kernel's parameters that every such method takes, under the same names. */
  private static List<Variable> passedOn(GroupDraft group) {
    return Stream.concat(Stream.ofNullable(group.wedge), Stream.ofNullable(group.tally)).toList();
  }

  private static String invoke(GroupScope g, Helper helper) {
    List<String> arguments = new ArrayList<>(List.of(g.group.item));
    passedOn(g.group).forEach(variable -> arguments.add(variable.name()));
    helper
        .locals()
        .forEach(parameter -> arguments.add(g.dice.pick(like(g, parameter)).array().name()));
    for (Entry parameter : helper.values()) {
      Variable variable = parameter.variable();
      arguments.add(
          parameter.isUniform()
              ? Agreements.index(g)
              : g.own(
                  s ->
                      variable.isIndex()
                          ? Indices.of(s, 1)
                          : Expressions.of(s, variable.type(), 1)));
    }
    return Text.call(helper.name(), arguments);
  }
}
