package dev.kilncl.processor.nest;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.Loads;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * In the body of a loop over lanes, writes each address as the first lane's plus an offset. Once
 * the loop is unrolled a driver then computes one address for all, and puts the offsets into the
 * instructions. It does not if it has to reorder the sum itself.
 */
public final class OffsetsLast extends Rewriter {
  private static final Expr ZERO = Expr.Constant.of(0);

  private record Sum(Expr first, Expr offset) {}

  private final Variable lane;
  private final Predicate<Variable> isKnown;

  private OffsetsLast(Variable lane, Predicate<Variable> isKnown) {
    this.lane = lane;
    this.isKnown = isKnown;
  }

  /** Takes the other variables that are constants to the driver. */
  public static List<Stmt> run(List<Stmt> body, Variable lane, Predicate<Variable> isKnown) {
    return new OffsetsLast(lane, isKnown).statements(body);
  }

  /** Only what the first lane accesses too is sure not to overflow there. */
  @Override
  public Stmt statement(Stmt node) {
    if (node instanceof Stmt.Store s) {
      return store(s.array(), address(s.array(), s.index()), expression(s.value()));
    }
    return node instanceof Stmt.Declare || node instanceof Stmt.Evaluate
        ? super.statement(node)
        : node;
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.Load e) {
      return load(e.array(), address(e.array(), e.index()));
    }
    if (node instanceof Expr.Intrinsic e && e.builtin().kind() == Builtin.Kind.RUN) {
      List<Expr> operands = new ArrayList<>(e.operands());
      operands.set(1, address(operands.get(0), operands.get(1)));
      return new Expr.Intrinsic(e.builtin(), e.type(), operands, e.position());
    }
    return node instanceof Expr.Conditional ? node : super.expression(node);
  }

  private Expr address(Expr array, Expr index) {
    Sum sum = ((ArrayType) array.type()).isMemory() ? null : split(index);
    return sum == null || sum.offset.equals(ZERO)
        ? index
        : new Expr.Operation(
            Operator.DISPLACE, Primitive.INT, List.of(sum.first, sum.offset), false);
  }

  /** Returns null unless the lane only adds to a value. */
  private @Nullable Sum split(Expr value) {
    if (!Nodes.reads(List.of(value), lane)) {
      return new Sum(value, ZERO);
    } else if (Loads.isAddress(
        value, variable -> variable.equals(lane) || isKnown.test(variable))) {
      return new Sum(ZERO, value);
    }
    Sum a = value instanceof Expr.Operation e && e.operands().size() == 2 ? split(e.left()) : null;
    Sum b = a == null ? null : split(((Expr.Operation) value).right());
    if (a == null || b == null) {
      return null;
    }
    Expr.Operation node = (Expr.Operation) value;
    Expr first =
        new Expr.Operation(node.operator(), node.type(), List.of(a.first, b.first), node.fits());
    if (node.operator() == ADD || node.operator() == SUBTRACT) {
      return new Sum(first, op(a.offset, node.operator(), b.offset));
    } else if (node.operator() == MULTIPLY && isSmall(node.left())) {
      return new Sum(first, op(b.offset, MULTIPLY, node.left()));
    }
    return node.operator() == MULTIPLY && isSmall(node.right())
        ? new Sum(first, op(a.offset, MULTIPLY, node.right()))
        : null;
  }

  private static boolean isSmall(Expr factor) {
    return factor instanceof Expr.Constant e && e.bits() == (byte) e.bits();
  }
}
