package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Rewriter;
import java.util.List;

/** Under {@code fastMath}, turns a division by a square root into a product. */
public final class UseReciprocalRoots extends Rewriter {
  private UseReciprocalRoots() {}

  public static KernelCode run(KernelCode kernel) {
    UseReciprocalRoots pass = new UseReciprocalRoots();
    return kernel.spec().fastMath() ? kernel.map(program -> program.map(pass::rewrite)) : kernel;
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    return copy instanceof Expr.Operation quotient
            && quotient.operator() == Operator.DIVIDE
            && quotient.right() instanceof Expr.Operation root
            && root.operator() == Operator.SQRT
        ? Exprs.apply(
            Operator.MULTIPLY,
            quotient.left(),
            new Expr.Operation(Operator.RSQRT, root.type(), List.of(root.left()), false))
        : copy;
  }
}
