package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.MAX;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.dependence.Iterations;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.CountedLoop;
import dev.kilncl.processor.loop.Round;
import dev.kilncl.processor.nest.Distribution;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.term.Terms;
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
    Set<Variable> carried = Nodes.carried(loop.body());
    if (carried.contains(update.variable())
        || (iterations.rounds() == null && !risesToBound(loop, step))) {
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

  /**
   * Whether a loop ends only when its counter, going up by ones, passes what the loop leaves alone.
   */
  private static boolean risesToBound(Stmt.Loop loop, Expr.Operation step) {
    CountedLoop counted = CountedLoop.of(loop, array -> false);
    return counted != null
        && counted.step == 1
        && (counted.test.operator() == Operator.LESS || step.fits())
        && Exprs.isWhollyPure(counted.test)
        && !Labels.endsEarly(loop);
  }

  /** How many rounds there are: an {@code int} from the host, or else a {@code long}. */
  Expr rounds(Terms terms) {
    if (iterations.rounds() != null) {
      return terms.passed(iterations.rounds(), "rounds");
    }
    Expr.Operation test = (Expr.Operation) loop.test();
    Expr distance =
        op(
            Exprs.convert(test.right(), Primitive.LONG),
            SUBTRACT,
            Exprs.convert(test.left(), Primitive.LONG));
    return op(op(distance, ADD, test.operator() == Operator.LESS ? 0 : 1), MAX, 0);
  }

  /** The same loop with its folds in Java's order, or null if its body cannot be distributed. */
  @Nullable SharedLoop inOrder() {
    Distribution split =
        parts != null ? parts : Distribution.of(loop.body(), folds.keySet(), locals);
    return split == null ? null : new SharedLoop(loop, step, iterations, Map.of(), split, locals);
  }

  /** Returns null unless the loop is a search, which may stop once it has found a round. */
  @Nullable Variable sought(LoopNest nest) {
    return folds.keySet().stream().filter(nest.sought()::contains).findFirst().orElse(null);
  }

  /** Whether it goes along a row or down a column. */
  boolean walks() {
    return iterations.alongRows() + iterations.downColumns() > 0;
  }

  boolean canFault() {
    return Nodes.any(loop, Stmt.Fault.class::isInstance);
  }

  Variable counter() {
    return ((Expr.Read) step.left()).variable();
  }

  /** The counter's value so many rounds after the one that it is at. */
  Expr counterAt(Expr round) {
    return after(step.left(), round);
  }

  /** The same from another of its values. */
  Expr after(Expr value, Expr rounds) {
    Expr count = Exprs.convert(rounds, Primitive.INT);
    boolean isUnit = step.right().equals(Expr.Constant.of(1));
    return new Expr.Operation(
        step.operator(),
        Primitive.INT,
        List.of(value, isUnit ? count : Exprs.apply(Operator.MULTIPLY, count, step.right())),
        isUnit && rounds.type() == Primitive.INT);
  }

  /** The values that pass through local memory. */
  List<Variable> exchanged() {
    return parts == null
        ? List.copyOf(folds.keySet())
        : Stream.concat(parts.inputs().stream(), parts.outputs().stream()).toList();
  }

  /**
   * Gives each of those an array. A round leaves its outputs where it has taken its inputs from.
   */
  Map<Variable, Expr> slots(Staging memory) {
    Map<Variable, Expr> slots = memory.slots(parts == null ? exchanged() : parts.inputs());
    slots.putAll(memory.slots(parts == null ? List.of() : parts.outputs()));
    return slots;
  }

  /** The whole body, for {@link #at}. */
  List<Stmt> body() {
    return List.of(new Stmt.Block(loop.label(), loop.body()));
  }

  /** A copy of some of the loop's code, in which the counter has a value. */
  List<Stmt> at(Expr value, List<Stmt> code) {
    return Round.copy(loop, counter(), value, code, locals);
  }
}
