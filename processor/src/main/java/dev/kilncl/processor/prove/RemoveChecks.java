package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.Set;

/** Drops the checks that are proved, and marks the arithmetic that is proved not to overflow. */
final class RemoveChecks extends Rewriter {
  private final Set<Node> safe;
  private final boolean checksIndices;

  private RemoveChecks(Set<Node> safe, boolean checksIndices) {
    this.safe = safe;
    this.checksIndices = checksIndices;
  }

  /** Rewrites a program, given those of its nodes, by identity, that cannot fail. */
  static Program run(Program program, Set<Node> safe, KernelSpec kernel) {
    return program.map(new RemoveChecks(safe, kernel.checked())::rewrite);
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (copy instanceof Expr.Load e && (safe.contains(node) || !checksIndices)) {
      return new Expr.Load(e.array(), e.index(), null);
    } else if (copy instanceof Expr.Within e && (safe.contains(node) || !checksIndices)) {
      return e.index();
    } else if (copy instanceof Expr.NonZero e && safe.contains(node)) {
      return e.divisor();
    } else if (copy instanceof Expr.Operation e && safe.contains(node)) {
      return new Expr.Operation(e.operator(), e.type(), e.operands(), true);
    }
    return copy;
  }

  @Override
  public Stmt statement(Stmt node) {
    Stmt copy = super.statement(node);
    return copy instanceof Stmt.Store s && (safe.contains(node) || !checksIndices)
        ? new Stmt.Store(s.array(), s.index(), s.value(), null)
        : copy;
  }
}
