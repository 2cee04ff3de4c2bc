package dev.kilncl.processor.team;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the variables into which a loop only folds values, in a way that any order leaves the same.
 */
final class FindFolds {
  private FindFolds() {}

  /**
   * Returns the operator of each variable that some statements carry from round to round, or null
   * if one of them is no such fold.
   *
   * @param mayReorder whether floating sums and products count
   */
  static @Nullable Map<Variable, Operator> of(
      List<Stmt> body, Set<Variable> carried, boolean mayReorder) {
    Map<Variable, Operator> folds = new LinkedHashMap<>();
    int reads = 0;
    for (Node node : Nodes.find(Node.class, body)) {
      if (node instanceof Expr.Read read && carried.contains(read.variable())) {
        reads++;
      } else if (node instanceof Stmt.Assign s && carried.contains(s.variable())) {
        Operator operator = operator(s.value(), s.variable());
        if (operator == null
            || folds.computeIfAbsent(s.variable(), unused -> operator) != operator
            || (s.value().primitive().isFloating()
                && !mayReorder
                && operator != Operator.MIN
                && operator != Operator.MAX)) {
          return null;
        }
        reads--;
      }
    }
    return reads == 0 ? folds : null;
  }

  /** The one operator on the way from a variable's old value to its new one, if there is such. */
  private static @Nullable Operator operator(Expr value, Variable variable) {
    if (!(value instanceof Expr.Operation e)) {
      return null;
    }
    Operator own = e.operator() == Operator.SUBTRACT ? Operator.ADD : e.operator();
    for (int side = 0; own.isCommutative() && side < (own == e.operator() ? 2 : 1); side++) {
      Expr operand = e.operands().get(side);
      if (Nodes.isRead(operand, variable) || operator(operand, variable) == own) {
        return own;
      }
    }
    return null;
  }
}
