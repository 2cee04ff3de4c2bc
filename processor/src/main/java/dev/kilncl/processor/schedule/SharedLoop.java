package dev.kilncl.processor.schedule;

import dev.kilncl.processor.dependence.Iterations;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loop whose rounds can be shared out, among work-items or the lanes of a vector.
 *
 * @param step the loop's update, which moves its counter by a constant
 * @param folds for each variable that the rounds carry, how it folds, if any order gives its bits
 * @param parts otherwise, the body without what must stay in order
 */
record SharedLoop(
    Stmt.Loop loop,
    Expr.Operation step,
    Iterations iterations,
    Map<Variable, Operator> folds,
    @Nullable Distribution parts,
    Locals locals) {

  /** Returns null for any other loop. */
  static @Nullable SharedLoop of(Stmt.Loop loop, LoopNest nest, Trace trace, Locals locals) {
    Iterations iterations = Iterations.of(trace, loop, nest.plan().axes().get(0));
    if (iterations == null
        || loop.update().size() != 1
        || !(loop.update().get(0) instanceof Stmt.Assign update)
        || !(update.value() instanceof Expr.Operation step)
        || (step.operator() != Operator.ADD && step.operator() != Operator.SUBTRACT)
        || !Nodes.isRead(step.left(), update.variable())
        || !(step.right() instanceof Expr.Constant)
        || step.type() != Primitive.INT) {
      return null;
    }
    Set<Variable> carried = Nodes.assigned(loop.body());
    Nodes.find(Stmt.Declare.class, loop.body()).forEach(s -> carried.remove(s.variable()));
    if (carried.contains(update.variable())) {
      return null;
    }
    Map<Variable, Operator> folds =
        FindFolds.of(loop.body(), carried, nest.plan().spec().fastMath());
    if (folds != null) {
      return new SharedLoop(loop, step, iterations, folds, null, locals);
    }
    Distribution parts = Distribution.of(loop.body(), carried, locals);
    return parts == null ? null : new SharedLoop(loop, step, iterations, Map.of(), parts, locals);
  }

  Variable counter() {
    return ((Expr.Read) step.left()).variable();
  }

  /** The counter's value so many rounds after the one that it is at. */
  Expr counterAt(Expr round) {
    Expr distance = Exprs.apply(Operator.MULTIPLY, round, step.right());
    boolean isUnit = step.right().equals(Expr.Constant.of(1));
    return new Expr.Operation(
        step.operator(), Primitive.INT, List.of(step.left(), isUnit ? round : distance), isUnit);
  }

  /** The values that pass through local memory. */
  List<Variable> exchanged() {
    return parts == null
        ? List.copyOf(folds.keySet())
        : Stream.concat(parts.inputs().stream(), parts.outputs().stream()).toList();
  }

  /** The whole body, for {@link #at}. */
  List<Stmt> body() {
    return List.of(new Stmt.Block(loop.label(), loop.body()));
  }

  /** A copy of some of the loop's code, in which the counter has the value of a round. */
  List<Stmt> at(Expr round, List<Stmt> code) {
    Rename copy =
        new Rename(locals, List.of(counter()), code) {
          @Override
          public Stmt statement(Stmt node) {
            boolean ends = node instanceof Stmt.Continue s && s.label().equals(loop.label());
            return super.statement(ends ? new Stmt.Break(loop.label()) : node);
          }
        };
    Expr.Read own = (Expr.Read) copy.expression(new Expr.Read(counter()));
    List<Stmt> out = new ArrayList<>(List.of(new Stmt.Declare(own.variable(), counterAt(round))));
    out.addAll(copy.statements(code));
    return out;
  }
}
