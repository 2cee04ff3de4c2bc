package dev.kilncl.fuzz.generate;

import java.util.List;

/** Writes calls of generic methods. */
final class Generics {
  private Generics() {}

  /** Returns a record or an enum that has passed through a type variable. */
  static String value(Scope s, Type type, int depth) {
    List<Variable> arrays =
        Accesses.readable(s).stream().filter(a -> a.element().equals(type)).toList();
    return s.dice
        .either(
            2,
            () ->
                choose(
                    s,
                    Guards.condition(s, 0),
                    Expressions.of(s, type, depth),
                    Expressions.of(s, type, depth)))
        .orAny(arrays, 3, array -> element(s, array))
        .orIf(Helpers.mayCall(s), 1, () -> twice(s, type, depth))
        .roll();
  }

  /** Chooses between two records, enums or arrays. */
  static String choose(Scope s, String condition, String first, String second) {
    String name = s.draft.names.helper();
    s.draft.declare(
        Text.block("static <T> T " + name + "(boolean c, T a, T b)", "return c ? a : b;\n"));
    return Text.call(name, condition, first, second);
  }

  private static String element(Scope s, Variable array) {
    String name = s.draft.names.helper();
    s.draft.declare(Text.block("static <T> T " + name + "(T[] a, int i)", "return a[i];\n"));
    return Text.call(name, array.name(), Indices.into(s, array, 1));
  }

  private static String twice(Scope s, Type type, int depth) {
    String function = s.draft.names.member("F");
    String name = s.draft.names.helper();
    s.draft.declare(Text.block("interface " + function + "<T>", "T apply(T value);\n"));
    s.draft.declare(
        Text.block(
            "static <T> T " + name + "(T value, " + function + "<T> f)",
            "return f.apply(f.apply(value));\n"));
    Type.FunctionType applied =
        new Type.FunctionType(function + "<" + type.source() + ">", "apply", List.of(type), type);
    return Text.call(name, Expressions.of(s, type, depth), Lambdas.of(s, applied));
  }
}
