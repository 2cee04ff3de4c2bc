package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The variables of some code that are cheaper to compute again than to keep: indices and rows. */
public final class Formulas extends Rewriter {
  private static final int MAX_SIZE = 40;

  private static final Set<Operator> CHEAP =
      EnumSet.of(
          Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.SHIFT_LEFT, Operator.NEGATE);

  private final Map<Variable, Expr> values = new HashMap<>();

  private final Set<Variable> assigned;
  private final Predicate<Variable> isCandidate;
  private final Predicate<Variable> isReadable;

  /** Takes the variables that may have formulas, and those that formulas may read. */
  public Formulas(
      List<Stmt> code, Predicate<Variable> isCandidate, Predicate<Variable> isReadable) {
    this.isCandidate = isCandidate;
    this.isReadable = isReadable;
    assigned = Nodes.assigned(code);
    find(code);
  }

  private void find(List<Stmt> scope) {
    for (int i = 0; i < scope.size(); i++) {
      Stmt statement = scope.get(i);
      if (statement instanceof Stmt.Declare s
          && s.value() != null
          && isCandidate.test(s.variable())
          && !assigned.contains(s.variable())) {
        consider(s.variable(), expression(s.value()), scope.subList(i + 1, scope.size()));
      } else if (statement instanceof Stmt.If s) {
        find(s.whenTrue());
        find(s.whenFalse());
      } else if (statement instanceof Stmt.Loop s) {
        find(s.body());
      } else if (statement instanceof Stmt.Block s) {
        find(s.body());
      }
    }
  }

  /** Nothing in the rest of its scope may set what a formula reads. */
  private void consider(Variable variable, Expr value, List<Stmt> rest) {
    List<Expr> parts = Nodes.find(Expr.class, value);
    for (Expr part : parts) {
      boolean suits =
          part instanceof Expr.Read read
              ? isReadable.test(read.variable())
                  && !(assigned.contains(read.variable())
                      && Nodes.assigned(rest).contains(read.variable()))
              : isCheap(part);
      if (!suits || parts.size() > MAX_SIZE) {
        return;
      }
    }
    values.put(variable, value);
  }

  /** Whether a node, not counting its operands, is the arithmetic of an address. */
  public static boolean isCheap(Expr node) {
    return node instanceof Expr.Constant
        || node instanceof Expr.HostValue
        || node instanceof Expr.BuildValue
        || node instanceof Expr.Length
        || node instanceof Expr.Field
        || (node instanceof Expr.Load && node.type() instanceof ArrayType)
        || (node instanceof Expr.Operation e
            && e.type() == Primitive.INT
            && CHEAP.contains(e.operator()));
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (!(node instanceof Stmt.Declare s && values.containsKey(s.variable()))) {
      super.append(node, out);
    }
  }

  @Override
  public Expr expression(Expr node) {
    Expr value = node instanceof Expr.Read read ? values.get(read.variable()) : null;
    return value == null ? super.expression(node) : value;
  }
}
