package dev.kilncl.processor.workaround;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Rewriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Hides the arguments of the floating functions that a driver's library computes. PoCL's give
 * garbage for a NaN or a huge value that its compiler sees.
 */
public final class HideArguments extends Rewriter {
  private static final Set<Operator> ROUNDING =
      Set.of(
          Operator.FLOOR,
          Operator.CEIL,
          Operator.RINT,
          Operator.REMAINDER,
          Operator.IEEE_REMAINDER);

  private HideArguments() {}

  public static KernelCode run(KernelCode kernel) {
    HideArguments pass = new HideArguments();
    return kernel.spec().fastMath()
        ? kernel
        : kernel.map(flat -> flat.any(HideArguments::isComputed) ? flat.map(pass::rewrite) : flat);
  }

  private static boolean isComputed(Node node) {
    return node instanceof Expr.Operation e
        && e.type().isFloating()
        && e.operator() != Operator.MAD
        && (ROUNDING.contains(e.operator()) || !e.operator().isExact());
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (!(copy instanceof Expr.Operation call) || !isComputed(call)) {
      return copy;
    }
    List<Expr> hidden = new ArrayList<>();
    for (Expr operand : call.operands()) {
      hidden.add(new Expr.Operation(Operator.OPAQUE, operand.primitive(), List.of(operand), false));
    }
    return new Expr.Operation(call.operator(), call.type(), hidden, false);
  }
}
