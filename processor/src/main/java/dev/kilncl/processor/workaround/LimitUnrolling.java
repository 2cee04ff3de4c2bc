package dev.kilncl.processor.workaround;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps NVIDIA's compiler from writing out long loops over large local arrays, such as those of the
 * collector. It would take minutes over a kernel that it otherwise builds in a second.
 */
public final class LimitUnrolling extends Rewriter {
  /** No work-item has registers for more. */
  private static final long LEAST_BYTES = 2048;

  private static final int LEAST_ROUNDS = 32;

  private LimitUnrolling() {}

  public static Program run(Program program) {
    return program.localArrayBytes() < LEAST_BYTES
        ? program
        : program.map(new LimitUnrolling()::rewrite);
  }

  @Override
  public Expr expression(Expr node) {
    return node;
  }

  @Override
  public Stmt statement(Stmt node) {
    Stmt copy = super.statement(node);
    if (!(copy instanceof Stmt.Loop loop) || !isLongAndLocal(loop)) {
      return copy;
    }
    List<Stmt> body = new ArrayList<>(loop.body());
    body.add(0, new Stmt.LoopHint(Stmt.LoopHint.Kind.ROLLED));
    return new Stmt.Loop(loop.label(), loop.testsFirst(), loop.test(), body, loop.update());
  }

  private static boolean isLongAndLocal(Stmt.Loop loop) {
    List<Origin> arrays =
        Nodes.find(Expr.Read.class, loop).stream()
            .flatMap(read -> read.type().allOrigins())
            .toList();
    return loop.test() instanceof Expr.Operation test
        && test.operator() == Operator.LESS
        && test.right() instanceof Expr.Constant end
        && end.bits() >= LEAST_ROUNDS
        && !arrays.isEmpty()
        && arrays.stream().allMatch(array -> array instanceof Origin.Fixed own && !own.isTable())
        && !loop.body().isEmpty()
        && !(loop.body().get(0) instanceof Stmt.LoopHint);
  }
}
