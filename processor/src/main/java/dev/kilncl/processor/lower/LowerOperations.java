package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.Support;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Picks the C for an operator or conversion: C's own where it means what Java's does. */
final class LowerOperations {
  private static final Map<Operator, String> INFIX =
      Map.ofEntries(
          Map.entry(Operator.ADD, "+"),
          Map.entry(Operator.SUBTRACT, "-"),
          Map.entry(Operator.MULTIPLY, "*"),
          Map.entry(Operator.DIVIDE, "/"),
          Map.entry(Operator.REMAINDER, "%"),
          Map.entry(Operator.AND, "&"),
          Map.entry(Operator.OR, "|"),
          Map.entry(Operator.XOR, "^"),
          Map.entry(Operator.EQUAL, "=="),
          Map.entry(Operator.NOT_EQUAL, "!="),
          Map.entry(Operator.LESS, "<"),
          Map.entry(Operator.LESS_OR_EQUAL, "<="),
          Map.entry(Operator.GREATER, ">"),
          Map.entry(Operator.GREATER_OR_EQUAL, ">="));

  /** The built-in functions that are not simply called as the operator is, in lower case. */
  private static final Map<Operator, String> BUILT_IN =
      Map.of(
          Operator.REMAINDER,
          "fmod",
          Operator.IEEE_REMAINDER,
          "remainder",
          Operator.ABS,
          "fabs",
          Operator.COPY_SIGN,
          "copysign",
          Operator.IS_NAN,
          "isnan",
          Operator.IS_INFINITE,
          "isinf",
          Operator.IS_FINITE,
          "isfinite");

  /** Where {@code fastMath} gives up what the support function is for. */
  private static final Map<Operator, String> FAST =
      Map.of(
          Operator.MIN,
          "fmin",
          Operator.MAX,
          "fmax",
          Operator.POW,
          "pow",
          Operator.LOG10,
          "log10",
          Operator.TANH,
          "tanh",
          Operator.SQRT,
          "sqrt");

  private final Support support;
  private final boolean fastMath;

  LowerOperations(Support support, boolean fastMath) {
    this.support = support;
    this.fastMath = fastMath;
  }

  CExpr convert(Expr.Convert node, CExpr operand) {
    Primitive to = node.type();
    if (!node.operand().primitive().isFloating() || to.isFloating()) {
      return operand.cast(Literals.typeName(to));
    }
    // JLS 5.1.3: saturate to int or long, and narrow from there.
    String wide = "kiln_" + to.promoted() + "_from_" + node.operand().type();
    CExpr whole = CExpr.call(support.use(wide), operand);
    return to == to.promoted() ? whole : whole.cast(Literals.typeName(to));
  }

  CExpr operate(Expr.Operation node, List<CExpr> operands) {
    Operator operator = node.operator();
    Primitive type = node.left().primitive();
    CExpr first = operands.get(0);
    String name = operator.name().toLowerCase(Locale.ROOT);
    String supported = "kiln_" + name + "_" + type;
    boolean relaxed = fastMath && type.isFloating();
    if (relaxed && FAST.containsKey(operator)) {
      return new CExpr.Invoke(FAST.get(operator), operands);
    } else if (Support.offers(supported)
        && !node.fits()
        && !(relaxed && operator == Operator.DIVIDE)) {
      return new CExpr.Invoke(support.use(supported), operands);
    } else if (operator == Operator.NEGATE) {
      return new CExpr.Prefix("-", first);
    } else if (operator == Operator.NOT) {
      return new CExpr.Prefix(type == Primitive.BOOLEAN ? "!" : "~", first);
    } else if (INFIX.containsKey(operator)
        && !(type.isFloating() && operator == Operator.REMAINDER)) {
      return first.op(INFIX.get(operator), operands.get(1));
    }
    return new CExpr.Invoke(BUILT_IN.getOrDefault(operator, name), operands);
  }
}
