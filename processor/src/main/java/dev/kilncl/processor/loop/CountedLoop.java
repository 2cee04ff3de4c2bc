package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A loop {@code for (; k < bound; k += step)}, or with {@code <=}, and what stays the same in it.
 */
public final class CountedLoop {
  private static final int MAX_STEP = 1 << 16;

  /** Each variable may be read twice, so following more of them could take exponential time. */
  private static final int MAX_DEPTH = 8;

  private static final Set<Operator> TOTAL =
      EnumSet.of(
          Operator.ADD,
          Operator.SUBTRACT,
          Operator.MULTIPLY,
          Operator.NEGATE,
          Operator.AND,
          Operator.OR,
          Operator.XOR,
          Operator.SHIFT_LEFT,
          Operator.SHIFT_RIGHT,
          Operator.SHIFT_RIGHT_UNSIGNED,
          Operator.MIN,
          Operator.MAX);

  public final Stmt.Loop loop;
  public final Expr.Operation test;
  public final Expr.Read counter;
  public final int step;
  final Set<Variable> assigned;

  /** The variables that the loop declares, with any first values. */
  public final Map<Variable, @Nullable Expr> declared = new HashMap<>();

  private CountedLoop(Stmt.Loop loop, Expr.Operation test, Expr.Read counter, int step) {
    this.loop = loop;
    this.test = test;
    this.counter = counter;
    this.step = step;
    assigned = Nodes.assigned(List.of(loop));
    Nodes.find(Stmt.Declare.class, loop).forEach(s -> declared.put(s.variable(), s.value()));
  }

  /** Returns null for any other loop. No work-item changes the arrays that are stable. */
  public static @Nullable CountedLoop of(Stmt.Loop loop, Predicate<ArrayType> isStable) {
    if (loop.testsFirst()
        && loop.test() instanceof Expr.Operation test
        && (test.operator() == Operator.LESS || test.operator() == Operator.LESS_OR_EQUAL)
        && test.left() instanceof Expr.Read counter
        && counter.type() == Primitive.INT
        && !loop.update().isEmpty()
        && arePlain(loop.update().subList(1, loop.update().size()), counter)
        && loop.update().get(0) instanceof Stmt.Assign update
        && update.variable().equals(counter.variable())
        && update.value() instanceof Expr.Operation sum
        && sum.operator() == Operator.ADD
        && sum.left().equals(counter)
        && sum.right() instanceof Expr.Constant step
        && step.bits() > 0
        && step.bits() <= MAX_STEP
        && !Nodes.assigned(loop.body()).contains(counter.variable())) {
      CountedLoop counted = new CountedLoop(loop, test, counter, (int) step.bits());
      return Nodes.find(Expr.class, test.right()).stream()
              .allMatch(part -> counted.repeats(part, isStable))
          ? counted
          : null;
    }
    return null;
  }

  /** Whether further updates are arithmetic on other variables. */
  private static boolean arePlain(List<Stmt> updates, Expr.Read counter) {
    return Nodes.find(Node.class, updates).stream()
        .allMatch(
            node ->
                node instanceof Stmt.Assign assign
                    ? !assign.variable().equals(counter.variable())
                    : node instanceof Expr.Operation
                        || node instanceof Expr.Read
                        || node instanceof Expr.Constant);
  }

  /** Whether a part of the bound gives the same each time, if its operands do. */
  private boolean repeats(Expr part, Predicate<ArrayType> isStable) {
    if (part instanceof Expr.Read read) {
      return !assigned.contains(read.variable());
    } else if (part instanceof Expr.Load load) {
      return load.type() instanceof ArrayType || isStable.test((ArrayType) load.array().type());
    }
    return !(part instanceof Expr.Call
        || part instanceof Expr.Intrinsic
        || part instanceof Expr.Sequence
        || part instanceof Expr.NewArray);
  }

  /**
   * Returns an equal expression that can be evaluated before the loop, or null. It neither faults
   * nor reads memory, and relies on no condition inside the loop.
   */
  public @Nullable Expr invariant(Expr value) {
    return invariant(value, 0);
  }

  private @Nullable Expr invariant(Expr value, int depth) {
    if (value instanceof Expr.Constant || value instanceof Expr.Table) {
      return value;
    } else if (depth == MAX_DEPTH) {
      return null;
    } else if (value instanceof Expr.Read read) {
      Expr meaning = meaning(read);
      return meaning == null || meaning == read ? meaning : invariant(meaning, depth + 1);
    } else if (value instanceof Expr.Length e) {
      Expr array = invariant(e.array(), depth + 1);
      return array == null ? null : new Expr.Length(array);
    } else if (value instanceof Expr.Field e) {
      Expr record = invariant(e.record(), depth + 1);
      return record == null ? null : new Expr.Field(e.type(), record, e.index());
    } else if (value instanceof Expr.Operation e
        && e.type() == Primitive.INT
        && TOTAL.contains(e.operator())) {
      List<Expr> operands = new ArrayList<>();
      for (Expr operand : e.operands()) {
        Expr moved = invariant(operand, depth + 1);
        if (moved == null) {
          return null;
        }
        operands.add(moved);
      }
      return new Expr.Operation(e.operator(), e.type(), operands, false);
    }
    return null;
  }

  /** Returns null unless an index is linear in the counter. */
  public @Nullable Linear linear(Expr index) {
    return linear(index, 0);
  }

  private @Nullable Linear linear(Expr index, int depth) {
    Expr fixed = invariant(index, depth);
    if (fixed != null || index.equals(counter)) {
      return fixed == null ? Linear.COUNTER : Linear.fixed(fixed);
    } else if (depth < MAX_DEPTH && index instanceof Expr.Read read) {
      Expr meaning = meaning(read);
      return meaning == null ? null : linear(meaning, depth + 1);
    } else if (depth < MAX_DEPTH
        && index instanceof Expr.Operation e
        && e.type() == Primitive.INT
        && e.operands().size() == 2) {
      Linear a = linear(e.left(), depth + 1);
      Linear b = a == null ? null : linear(e.right(), depth + 1);
      return a == null || b == null ? null : Linear.apply(e.operator(), a, b);
    }
    return null;
  }

  /** The variable itself if it is from outside, or its only value. Null if the loop sets it. */
  private @Nullable Expr meaning(Expr.Read read) {
    return assigned.contains(read.variable()) ? null : declared.getOrDefault(read.variable(), read);
  }
}
