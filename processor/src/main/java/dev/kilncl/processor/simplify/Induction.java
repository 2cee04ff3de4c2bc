package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An assignment {@code k = k + amount} or {@code k = k - amount} of an integer. */
record Induction(Variable variable, boolean falls, Expr amount) {
  /**
   * Returns null unless a statement is such a step, by an amount that is the same in every round.
   */
  static @Nullable Induction of(Stmt statement, Set<Variable> varying) {
    if (!(statement instanceof Stmt.Assign assign)
        || !(assign.value() instanceof Expr.Operation sum)
        || !sum.type().isDiscrete()
        || (sum.operator() != Operator.ADD && sum.operator() != Operator.SUBTRACT)) {
      return null;
    }
    boolean falls = sum.operator() == Operator.SUBTRACT;
    Expr amount =
        Nodes.isRead(sum.left(), assign.variable())
            ? sum.right()
            : !falls && Nodes.isRead(sum.right(), assign.variable()) ? sum.left() : null;
    if (amount == null || !Invariants.isInvariant(amount, varying)) {
      return null;
    }
    return amount instanceof Constant known
            && known.bits() < 0
            && known.bits() != known.type().min()
        ? new Induction(assign.variable(), !falls, new Constant(known.type(), -known.bits()))
        : new Induction(assign.variable(), falls, amount);
  }

  /** Whether a loop sets the variable nowhere else. */
  boolean isOnlyOneIn(Stmt.Loop loop) {
    int count = 0;
    for (Stmt.Assign assign : Nodes.find(Stmt.Assign.class, loop)) {
      count += assign.variable().equals(variable) ? 1 : 0;
    }
    return count == 1;
  }

  /** The amount if that is a constant, or else 0. */
  long size() {
    return amount instanceof Constant known ? known.bits() : 0;
  }

  Expr after(Expr value) {
    return Exprs.apply(falls ? Operator.SUBTRACT : Operator.ADD, value, amount);
  }

  Stmt statement() {
    return new Stmt.Assign(variable, after(new Expr.Read(variable)));
  }
}
