package dev.kilncl.processor.workaround;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Makes one side of some comparisons in loops opaque.
 *
 * <p>Where a counter starts at a known distance from a bound and moves away from it, as in {@code
 * for (j = i; j < n; j++) if (j < i) break;}, NVIDIA's compiler ends the loop after one round.
 * Arithmetic that may wrap is opaque already, so such a counter is stopped by another test: only a
 * loop with several ways out is at risk, with the functions that it calls. Constant bounds are
 * safe.
 */
public final class HideBounds extends Rewriter {
  private static final Set<Operator> ORDERING =
      EnumSet.of(
          Operator.LESS,
          Operator.LESS_OR_EQUAL,
          Operator.GREATER,
          Operator.GREATER_OR_EQUAL,
          Operator.MIN,
          Operator.MAX,
          Operator.COMPARE,
          Operator.COMPARE_UNSIGNED);

  private final Set<String> throwing = new HashSet<>();
  private final Set<String> calledAtRisk = new HashSet<>();
  private final Set<Expr> harmless = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean atRisk;

  private HideBounds() {}

  public static Program run(Program program) {
    if (!program.any(Stmt.Loop.class::isInstance)) {
      return program;
    }
    HideBounds pass = new HideBounds();
    List<Function> functions = new ArrayList<>(program.functions().values());
    for (Function function : functions) {
      if (Nodes.any(function.body(), pass::throwsItself)) {
        pass.throwing.add(function.id());
      }
    }
    Collections.reverse(functions);
    Map<String, Function> rewritten = new HashMap<>();
    for (Function function : functions) {
      pass.atRisk = pass.calledAtRisk.contains(function.id());
      rewritten.put(function.id(), pass.rewrite(function));
    }
    return program.map(function -> Objects.requireNonNull(rewritten.get(function.id())));
  }

  @Override
  public Stmt statement(Stmt node) {
    if (!(node instanceof Stmt.Loop loop)) {
      return super.statement(node);
    }
    boolean hasOneExit = isComparison(loop.test()) && (isUnrolled(loop) || !jumpsOut(loop));
    if (hasOneExit) {
      harmless.add(loop.test());
    } else {
      spareCounting(loop.test(), loop);
    }
    boolean outside = atRisk;
    atRisk |= !hasOneExit;
    Stmt result = super.statement(loop);
    atRisk = outside;
    return result;
  }

  @Override
  public Expr expression(Expr node) {
    Expr result = super.expression(node);
    if (atRisk && result instanceof Expr.Call call) {
      calledAtRisk.add(call.function());
    }
    if (atRisk && result instanceof Expr.Operation e && orders(e) && !harmless.contains(node)) {
      Expr bound =
          new Expr.Operation(Operator.OPAQUE, e.right().primitive(), List.of(e.right()), false);
      return new Expr.Operation(e.operator(), e.type(), List.of(e.left(), bound), e.fits());
    }
    return result;
  }

  private static boolean orders(Expr.Operation node) {
    return ORDERING.contains(node.operator())
        && (node.right().type() == Primitive.INT || node.right().type() == Primitive.LONG)
        && node.operands().stream().noneMatch(Expr.Constant.class::isInstance);
  }

  /** A loop over a schedule's lanes is none by the time that the driver looks at its counter. */
  private static boolean isUnrolled(Stmt.Loop loop) {
    return Exprs.isBuilt(((Expr.Operation) loop.test()).right());
  }

  private static boolean isComparison(Expr test) {
    return test instanceof Expr.Operation operation && operation.operator().isComparison();
  }

  /** Leaves the usual {@code i < n} as it is, where {@code i} only rises. */
  private void spareCounting(Expr test, Stmt.Loop loop) {
    if (test instanceof Expr.Conditional both && both.whenFalse().equals(Expr.Constant.FALSE)) {
      spareCounting(both.condition(), loop);
      spareCounting(both.whenTrue(), loop);
    } else if (test instanceof Expr.Operation less
        && less.operator() == Operator.LESS
        && less.left() instanceof Expr.Read counter
        && !dependsOn(less.right(), loop)
        && Nodes.find(Stmt.Assign.class, loop).stream()
            .filter(assign -> assign.variable().equals(counter.variable()))
            .allMatch(assign -> raises(assign.value(), counter))) {
      harmless.add(test);
    }
  }

  private static boolean dependsOn(Expr value, Stmt.Loop loop) {
    return !Collections.disjoint(
        Nodes.assigned(List.of(loop)),
        Nodes.find(Expr.Read.class, value).stream().map(Expr.Read::variable).toList());
  }

  private static boolean raises(Expr value, Expr.Read counter) {
    return value instanceof Expr.Operation sum
        && sum.operator() == Operator.ADD
        && sum.left().equals(counter)
        && sum.right() instanceof Expr.Constant step
        && step.bits() > 0;
  }

  /** Index and division checks do not count, as the compiler gets their tests right. */
  private boolean jumpsOut(Stmt.Loop loop) {
    Set<Label> inner = new HashSet<>();
    for (Node node : Nodes.find(Node.class, Nodes.children(loop))) {
      if (node instanceof Stmt.Loop s) {
        inner.add(s.label());
      } else if (node instanceof Stmt.Block s) {
        inner.add(s.label());
      } else if (node instanceof Stmt.Switch s) {
        inner.add(s.label());
      } else if (node instanceof Stmt.Return
          || throwsItself(node)
          || (node instanceof Stmt.Break leave && !inner.contains(leave.label()))
          || (node instanceof Stmt.Continue next
              && !inner.contains(next.label())
              && !next.label().equals(loop.label()))) {
        return true;
      }
    }
    return false;
  }

  private boolean throwsItself(Node node) {
    return node instanceof Stmt.Fault
        || (node instanceof Expr.Call call && throwing.contains(call.function()));
  }
}
