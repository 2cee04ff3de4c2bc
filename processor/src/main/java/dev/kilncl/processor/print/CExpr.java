package dev.kilncl.processor.print;

import java.util.List;

/** An expression of C. The printer adds the parentheses. */
public sealed interface CExpr {
  /** A name, or a literal without a sign. */
  record Atom(String text) implements CExpr {}

  /** A call of a function or macro. */
  record Invoke(String function, List<CExpr> arguments) implements CExpr {}

  /** A prefix operator, or a cast with its parentheses. */
  record Prefix(String operator, CExpr operand) implements CExpr {}

  /** A binary operator or an assignment. */
  record Infix(CExpr left, String operator, CExpr right) implements CExpr {}

  /** A postfix operator, or a member with its dot or arrow. */
  record Postfix(CExpr operand, String operator) implements CExpr {}

  /** An element of an array. */
  record Subscript(CExpr array, CExpr index) implements CExpr {}

  /** The conditional operator. */
  record Ternary(CExpr condition, CExpr whenTrue, CExpr whenFalse) implements CExpr {}

  /** A list of initialisers. */
  record Braces(List<CExpr> items) implements CExpr {}

  static CExpr atom(Object text) {
    return new Atom(text.toString());
  }

  static CExpr call(String function, CExpr... arguments) {
    return new Invoke(function, List.of(arguments));
  }

  default CExpr op(String operator, CExpr right) {
    return new Infix(this, operator, right);
  }

  default CExpr op(String operator, int right) {
    return op(operator, atom(right));
  }

  default CExpr cast(String type) {
    return new Prefix("(" + type + ") ", this);
  }

  default CExpr member(String name) {
    return new Postfix(this, "." + name);
  }

  default CExpr at(CExpr index) {
    return new Subscript(this, index);
  }
}
