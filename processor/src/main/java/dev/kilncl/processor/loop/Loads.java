package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds and replaces the loads of elements in a loop's flat body. */
public final class Loads {
  private Loads() {}

  /** Those that every round makes, unless it faults. */
  public static List<Expr.Load> certain(List<Stmt> body) {
    List<Expr.Load> found = new ArrayList<>();
    gather(body, found);
    return found;
  }

  private static void gather(List<Stmt> code, List<Expr.Load> found) {
    for (Stmt statement : code) {
      if (statement instanceof Stmt.Block s) {
        gather(s.body(), found);
      } else if (!(statement instanceof Stmt.Loop)) {
        for (Node child : Nodes.children(statement)) {
          if (child instanceof Expr value) {
            gather(value, found);
          }
        }
      }
      if (Labels.leaves(statement)) {
        return;
      }
    }
  }

  private static void gather(Expr value, List<Expr.Load> found) {
    if (value instanceof Expr.Conditional e) {
      gather(e.condition(), found);
      return;
    }
    Nodes.children(value).forEach(operand -> gather((Expr) operand, found));
    if (value instanceof Expr.Load e && e.isInnermost() && !found.contains(e)) {
      found.add(e);
    }
  }

  /** Whether a value is an index or a row that comes from some variables by plain arithmetic. */
  public static boolean isAddress(Expr value, Predicate<Variable> isReadable) {
    return !Nodes.any(
        value,
        part ->
            part instanceof Expr.Read e
                ? !isReadable.test(e.variable())
                : !Formulas.isCheap((Expr) part));
  }

  public static List<Stmt> replace(List<Stmt> code, Map<Expr, Expr> values) {
    return new Rewriter() {
      @Override
      public Expr expression(Expr node) {
        Expr value = node instanceof Expr.Load ? values.get(node) : null;
        return value == null ? super.expression(node) : value;
      }
    }.statements(code);
  }
}
