package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Declares local arrays, lookup tables and variables that refer to other arrays. */
final class ArrayVariables {
  private ArrayVariables() {}

  static String declare(Scope s) {
    return s.dice
        .either(4, () -> local(s))
        .or(2, () -> table(s))
        .orAny(s.find(Variable::isArray), 5, array -> alias(s, array))
        .roll();
  }

  /** Points an array variable at another array. */
  static String reassign(Scope s, Variable target) {
    // An array that a loop creates must not outlive its iteration.
    int position = s.variables.indexOf(target);
    int end =
        s.loopStarts.stream().filter(at -> at > position).findFirst().orElse(s.variables.size());
    List<Variable> candidates = List.copyOf(s.variables.subList(0, end));
    return Text.assign(target.name(), Accesses.value(s, target, candidates));
  }

  private static String alias(Scope s, Variable array) {
    boolean nested = array.element() instanceof Type.ArrayOf;
    Variable source = nested && s.dice.percent(80) ? Accesses.down(s, array) : array;
    Use use = source.use() != Use.SHARED && s.dice.percent(40) ? Use.READABLE : source.use();
    Variable like = Variable.fixed(source.name(), source.type(), use);
    String value = s.dice.percent(60) ? Accesses.oneOf(s, like, s.variables) : source.name();
    return Text.assign(s.add(Variable.fresh(s, source.type(), use, 50)).declaration(), value);
  }

  private static String local(Scope s) {
    Dice dice = s.dice;
    Type element = elementType(s);
    String value;
    if (element instanceof Primitive && dice.percent(55)) {
      value = "new " + element.source() + "[" + dice.pick(1, 2, 3, 4, 4, 7, 8, 16, 33, 200) + "]";
    } else {
      // javac refuses a bare initialiser inside a switch expression that gives a var its type.
      boolean inExpression = !s.mayReturn;
      value =
          (inExpression || dice.percent(30) ? "new " + element.source() + "[] " : "")
              + initialiser(dice.between(1, 4), () -> Expressions.of(s, element, 1));
    }
    Variable array = s.add(Variable.fresh(s, new Type.ArrayOf(element), Use.PRIVATE, 20));
    return Text.assign(array.declaration(), value)
        + Text.statement(Assignments.to(s, array, 1))
        + Statements.absorb(s, array);
  }

  /** Brings a table into scope. It is a field, so only its use is written here. */
  private static String table(Scope s) {
    if (s.draft.tables.isEmpty() || s.dice.percent(50)) {
      Primitive element = elementType(s) instanceof Primitive p ? p : Primitive.INT;
      Variable table =
          Variable.fixed(s.draft.names.member("T"), new Type.ArrayOf(element), Use.READABLE);
      boolean ofIndices = element == Primitive.INT && s.dice.percent(50);
      String values =
          initialiser(
              s.dice.pick(1, 2, 3, 4, 5, 8, 16),
              () -> ofIndices ? Text.number(s.dice.between(-1, 9)) : Literals.of(s.dice, element));
      s.draft.declare(Text.assign("private static final " + table.declaration(), values));
      s.draft.tables.add(table);
    }
    return Statements.absorb(s, s.add(s.dice.pick(s.draft.tables)));
  }

  /** Prefers the element type of an array in scope, so that one variable can refer to both. */
  private static Type elementType(Scope s) {
    List<Variable> arrays = s.find(Variable::isArray);
    return !arrays.isEmpty() && s.dice.percent(60)
        ? s.dice.pick(arrays).type().leaf()
        : DataTypes.any(s);
  }

  private static String initialiser(int length, Supplier<String> element) {
    return "{" + Text.list(Stream.generate(element).limit(length).toList()) + "}";
  }
}
