package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.Support;
import java.util.List;

/**
 * Keeps Mesa's compiler from knowing that a floating value is zero, since it then folds sums and
 * products wrongly. Every source of a floating constant goes through a macro, which does nothing on
 * other drivers. A literal beside an unknown operand can stay, as the result is unknown too.
 */
final class HideConstants {
  private final Support support;
  private final boolean fastMath;

  HideConstants(Support support, boolean fastMath) {
    this.support = support;
    this.fastMath = fastMath;
  }

  CExpr value(Type type, CExpr value) {
    return applies(type) ? CExpr.call(support.use("kiln_unfolded_" + type), value) : value;
  }

  /** Hides the result of an operation or conversion that makes a floating value from integers. */
  CExpr result(Type type, List<Expr> operands, CExpr value) {
    return operands.stream().anyMatch(operand -> operand.primitive().isFloating())
        ? value
        : value(type, value);
  }

  static boolean mayShow(Expr.Constant operand, Expr.Operation node) {
    Operator operator = node.operator();
    boolean isArithmetic =
        operator == Operator.ADD
            || operator == Operator.SUBTRACT
            || operator == Operator.MULTIPLY
            || operator == Operator.DIVIDE;
    return operator.isComparison()
        || (isArithmetic
            && operand.type().isFloating()
            && operand.floatingValue() != 0
            && Double.isFinite(operand.floatingValue())
            && !node.operands().stream().allMatch(Expr.Constant.class::isInstance));
  }

  private boolean applies(Type type) {
    return !fastMath && type instanceof Primitive primitive && primitive.isFloating();
  }
}
