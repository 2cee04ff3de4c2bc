package dev.kilncl.processor.workaround;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps Mesa's compiler from knowing that a floating value is zero, since it then folds sums and
 * products wrongly. Every source of a floating constant is marked as {@link Operator#UNFOLDED},
 * which costs nothing on other drivers. A literal beside an unknown operand can stay, as the result
 * is unknown too.
 */
public final class HideConstants extends Rewriter {
  private HideConstants() {}

  public static KernelCode run(KernelCode kernel) {
    return kernel.spec().fastMath() ? kernel : kernel.map(HideConstants::hide);
  }

  private static Program hide(Program flat) {
    HideConstants pass = new HideConstants();
    return flat.map(
        function ->
            Nodes.any(function.body(), HideConstants::isSource)
                ? pass.rewrite(function)
                : function);
  }

  /** Whether a node makes floating values from nothing, or from integers. */
  private static boolean isSource(Node node) {
    if (node instanceof Expr.Constant e) {
      return isFloating(e.type());
    } else if (node instanceof Expr.Convert e) {
      return isFloating(e.type()) && !isFloating(e.operand().type());
    } else if (node instanceof Expr.Operation e && isFloating(e.type())) {
      for (Expr operand : e.operands()) {
        if (isFloating(operand.type())) {
          return false;
        }
      }
      return true;
    }
    return node instanceof Expr.NewArray e
        && e.elements().isEmpty()
        && !e.type().isShared()
        && isFloating(e.type().innermost());
  }

  private static boolean isFloating(Type type) {
    return type == Primitive.FLOAT || type == Primitive.DOUBLE;
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.NewArray e && isSource(e)) {
      Expr zero = new Expr.Constant((Primitive) e.type().innermost(), 0);
      return new Expr.NewArray(e.type(), List.of(expression(zero)), e.position());
    }
    Expr copy = node instanceof Expr.Operation e ? operation(e) : super.expression(node);
    return isSource(node)
        ? new Expr.Operation(Operator.UNFOLDED, copy.primitive(), List.of(copy), false)
        : copy;
  }

  private Expr operation(Expr.Operation node) {
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : node.operands()) {
      operands.add(
          operand instanceof Expr.Constant constant && mayShow(constant, node)
              ? operand
              : expression(operand));
    }
    return new Expr.Operation(node.operator(), node.type(), operands, node.fits());
  }

  private static boolean mayShow(Expr.Constant operand, Expr.Operation node) {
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
}
