package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.List;

/**
 * Loads a loop's bound once, before the loop, if it is in an array that the kernel does not write.
 * That array must then overlap no other.
 */
public final class HoldBounds extends Rewriter {
  private final Plan plan;
  private Locals locals = new Locals();
  private boolean hasHeld;

  public HoldBounds(Plan plan) {
    this.plan = plan;
  }

  public boolean hasHeld() {
    return hasHeld;
  }

  @Override
  public Function rewrite(Function function) {
    if (!Nodes.any(
        function.body(),
        node -> node instanceof Stmt.Loop s && Nodes.any(s.test(), Expr.Load.class::isInstance))) {
      return function;
    }
    locals = new Locals(function);
    return super.rewrite(function);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Stmt copy = statement(node);
    CountedLoop counted = copy instanceof Stmt.Loop s ? CountedLoop.of(s, plan::isInput) : null;
    if (counted == null || !Nodes.any(counted.test, Expr.Load.class::isInstance)) {
      out.add(copy);
      return;
    }
    hasHeld = true;
    Expr bound = locals.hold("bound", counted.test.right(), out);
    Expr test = Exprs.apply(counted.test.operator(), counted.counter, bound);
    Stmt.Loop loop = counted.loop;
    out.add(new Stmt.Loop(loop.label(), true, test, loop.body(), loop.update()));
  }
}
