package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.HashSet;
import java.util.Set;

/** Tells what is the same in every round of a loop. */
final class Invariants {
  private Invariants() {}

  /** The variables that may have another value in each round of a loop. */
  static Set<Variable> varying(Stmt.Loop loop) {
    Set<Variable> varying = new HashSet<>();
    for (Stmt statement : Nodes.find(Stmt.class, loop)) {
      if (statement instanceof Stmt.Assign s) {
        varying.add(s.variable());
      } else if (statement instanceof Stmt.Declare s) {
        varying.add(s.variable());
      }
    }
    return varying;
  }

  /** Whether a value is the same in every round, and may be computed even if there is none. */
  static boolean isInvariant(Expr value, Set<Variable> varying) {
    return !Nodes.any(
        value,
        node ->
            node instanceof Expr.Read read
                ? varying.contains(read.variable())
                : !Exprs.isPure(node) || (node instanceof Expr.Operation e && isGuarded(e)));
  }

  /** Whether an operation relies on a proof, or on a check, at its own place. */
  private static boolean isGuarded(Expr.Operation node) {
    return node.fits()
        || (node.operator().divides() && node.type().isDiscrete() && !isNonZero(node.right()));
  }

  private static boolean isNonZero(Expr value) {
    return value instanceof Constant known && known.bits() != 0;
  }
}
