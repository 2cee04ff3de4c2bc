package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Proves that integers of one flat function are multiples of a power of two. */
final class LowBits {
  private static final int ALL = Integer.SIZE;

  /**
   * How many low bits of each local variable are 0, whatever it is set to. Parameters have none.
   */
  private final Map<Variable, Integer> zeros = new HashMap<>();

  LowBits(Function function) {
    List<Stmt> statements = Nodes.find(Stmt.class, function.body());
    Nodes.find(Stmt.Declare.class, function.body()).forEach(s -> zeros.put(s.variable(), ALL));
    Map<Variable, Integer> before;
    do {
      before = Map.copyOf(zeros);
      for (Stmt statement : statements) {
        if (statement instanceof Stmt.Declare s && s.value() != null) {
          lower(s.variable(), s.value());
        } else if (statement instanceof Stmt.Assign s) {
          lower(s.variable(), s.value());
        }
      }
    } while (!before.equals(zeros));
  }

  boolean isMultiple(Expr value, int powerOfTwo) {
    return zeros(value) >= Integer.numberOfTrailingZeros(powerOfTwo);
  }

  private void lower(Variable variable, Expr value) {
    int found = zeros(value);
    zeros.computeIfPresent(variable, (unused, known) -> Math.min(known, found));
  }

  private int zeros(Expr node) {
    if (node.type() != Primitive.INT) {
      return 0;
    } else if (node instanceof Expr.Constant e) {
      return Integer.numberOfTrailingZeros((int) e.bits());
    } else if (node instanceof Expr.Read e) {
      return zeros.getOrDefault(e.variable(), 0);
    } else if (node instanceof Expr.Conditional e) {
      return Math.min(zeros(e.whenTrue()), zeros(e.whenFalse()));
    }
    return node instanceof Expr.Operation e ? zeros(e) : 0;
  }

  private int zeros(Expr.Operation node) {
    Expr last = node.operands().get(node.operands().size() - 1);
    int a = zeros(node.operands().get(0));
    int b = node.operands().size() == 1 ? a : zeros(last);
    int distance = last instanceof Expr.Constant e ? (int) e.bits() & (ALL - 1) : -1;
    return switch (node.operator()) {
      case ADD, SUBTRACT, NEGATE, OR, XOR, MIN, MAX, OPAQUE -> Math.min(a, b);
      case MULTIPLY -> Math.min(ALL, a + b);
      case AND -> Math.max(a, b);
      case SHIFT_LEFT -> Math.min(ALL, a + Math.max(0, distance));
      case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> distance < 0 ? 0 : Math.max(0, a - distance);
      default -> 0;
    };
  }
}
