package dev.kilncl.fuzz.generate;

import static dev.kilncl.fuzz.generate.Primitive.BOOLEAN;
import static dev.kilncl.fuzz.generate.Primitive.DOUBLE;
import static dev.kilncl.fuzz.generate.Primitive.INT;
import static dev.kilncl.fuzz.generate.Primitive.LONG;

import dev.kilncl.fuzz.generate.Type.FunctionType;
import dev.kilncl.fuzz.generate.Variable.Binding;
import dev.kilncl.fuzz.generate.Variable.Use;
import java.util.ArrayList;
import java.util.List;

/** Writes lambdas, method references, their types and their calls. */
final class Lambdas {
  private static final List<FunctionType> STANDARD =
      List.of(
          standard("IntUnaryOperator", "applyAsInt", INT, INT),
          standard("IntBinaryOperator", "applyAsInt", INT, INT, INT),
          standard("IntPredicate", "test", BOOLEAN, INT),
          standard("IntSupplier", "getAsInt", INT),
          standard("IntToLongFunction", "applyAsLong", LONG, INT),
          standard("IntToDoubleFunction", "applyAsDouble", DOUBLE, INT),
          standard("LongUnaryOperator", "applyAsLong", LONG, LONG),
          standard("LongBinaryOperator", "applyAsLong", LONG, LONG, LONG),
          standard("DoubleUnaryOperator", "applyAsDouble", DOUBLE, DOUBLE),
          standard("DoubleBinaryOperator", "applyAsDouble", DOUBLE, DOUBLE, DOUBLE),
          standard("DoublePredicate", "test", BOOLEAN, DOUBLE));

  private Lambdas() {}

  /** Returns one of the JDK's interfaces, or declares a new one. */
  static FunctionType type(Scope s) {
    if (s.dice.percent(60)) {
      return s.dice.pick(STANDARD);
    }
    List<Variable> parameters = new ArrayList<>();
    for (int count = s.dice.between(1, 2); count > 0; count--) {
      parameters.add(Variable.fresh(s, DataTypes.any(s), Use.VALUE, 0));
    }
    FunctionType type =
        new FunctionType(
            s.draft.names.member("F"),
            s.draft.names.local(),
            parameters.stream().map(Variable::type).toList(),
            DataTypes.any(s));
    String method = type.result().source() + " " + type.method() + Text.parameters(parameters);
    s.draft.declare(Text.block("interface " + type.source(), method + ";\n"));
    return type;
  }

  static String of(Scope s, FunctionType type) {
    return s.dice
        .either(6, () -> lambda(s, type))
        .orIf(
            Helpers.mayCall(s), 2, () -> RandomKernel.CLASS + "::" + Helpers.implementing(s, type))
        .orAny(Library.references(type), 2, reference -> reference)
        .orAny(DataTypes.references(type), 8, reference -> reference)
        .orAny(s.find(v -> v.type().equals(type)), 12, Variable::name)
        .roll();
  }

  static String declare(Scope s) {
    FunctionType type = type(s);
    String value = of(s, type);
    return Text.assign(s.add(Variable.fresh(s, type, Use.VALUE, 0)).declaration(), value);
  }

  static List<Variable> returning(Scope s, Type result) {
    return s.find(v -> v.type() instanceof FunctionType f && f.result().equals(result));
  }

  static String invoke(Scope s, Variable function, int depth) {
    FunctionType type = (FunctionType) function.type();
    List<String> arguments = new ArrayList<>();
    for (Type parameter : type.parameters()) {
      arguments.add(parameter == INT ? Indices.of(s, depth) : Expressions.of(s, parameter, depth));
    }
    return Text.call(function.name() + "." + type.method(), arguments);
  }

  private static String lambda(Scope s, FunctionType type) {
    Scope inner = s.callee(type.result());
    // Nothing here tells how many loops will be running when it is called.
    inner.loopDepth = Scope.MAX_LOOP_DEPTH;
    inner.region = s.region;
    inner.variables.addAll(s.find(v -> v.binding() == Binding.FIXED));
    List<Variable> parameters = new ArrayList<>();
    for (Type parameter : type.parameters()) {
      parameters.add(inner.add(Variable.fresh(s, parameter, Helpers.useOf(s, parameter), 20)));
    }
    String head =
        s.dice.percent(30)
            ? Text.parameters(parameters)
            : Text.call("", parameters.stream().map(Variable::name).toList());
    if (s.dice.percent(70)) {
      return head + " -> " + Text.bare(Expressions.of(inner, type.result(), 2));
    }
    String body = Statements.sequence(inner, 1, 1);
    body += "return " + Text.statement(Expressions.of(inner, type.result(), 2));
    return Text.oneLine(Text.block(head + " ->", body));
  }

  private static FunctionType standard(
      String name, String method, Type result, Type... parameters) {
    return new FunctionType("java.util.function." + name, method, List.of(parameters), result);
  }
}
