package dev.kilncl.fuzz.generate;

import java.util.ArrayList;
import java.util.List;

/** Folds values into others, so that a wrong one shows and no compiler can drop its code. */
final class Digests {
  private Digests() {}

  /** Returns an expression that depends on all of these variables, as far as its type allows. */
  static String of(Scope s, Type type, List<Variable> variables) {
    String digest = null;
    for (Variable variable : variables) {
      String part = bits(s, variable);
      digest = digest == null ? part : Text.binary(Text.binary(digest, "*", "31"), "+", part);
    }
    return digest == null ? Expressions.of(s, type, 2) : fromBits(s, digest, type);
  }

  /** Returns an integer that depends on a value of any type but an array. */
  static String bits(Scope s, String value, Type type) {
    if (type instanceof Type.RecordType r) {
      if (r.components().isEmpty()) {
        return "0";
      }
      Variable component = s.dice.pick(r.components());
      return bits(s, value + "." + component.name() + "()", component.type());
    }
    if (type instanceof Type.EnumType) {
      return value + ".ordinal()";
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> Text.ternary(value, "1", "2");
      case FLOAT -> Text.call("Float.floatToIntBits", value);
      case DOUBLE -> Text.call("Double.doubleToLongBits", value);
      default -> value;
    };
  }

  private static String bits(Scope s, Variable variable) {
    if (variable.type() instanceof Type.FunctionType function) {
      return bits(s, Lambdas.invoke(s, variable, 1), function.result());
    }
    String value = variable.isArray() ? Accesses.element(s, variable, 0) : variable.name();
    return bits(s, value, variable.type().leaf());
  }

  /** Makes a value of any type but an array from an integer of any type. */
  static String fromBits(Scope s, String bits, Type type) {
    if (type instanceof Type.RecordType r) {
      List<String> arguments = new ArrayList<>();
      for (Variable component : r.components()) {
        arguments.add(
            arguments.isEmpty()
                ? fromBits(s, bits, component.type())
                : Expressions.of(s, component.type(), 1));
      }
      return Text.call("new " + r.source(), arguments);
    }
    // A prime modulus lets the high bits reach a narrow result.
    String folded = Text.binary(bits, "%", "1000003");
    String odd = Text.binary(Text.binary(folded, "&", "1"), "!=", "0");
    if (type instanceof Type.EnumType) {
      return Text.ternary(odd, Expressions.leaf(s, type), DataTypes.create(s, type, 0));
    }
    return type == Primitive.BOOLEAN
        ? odd
        : Text.cast(type, type == Primitive.LONG ? bits : folded);
  }
}
