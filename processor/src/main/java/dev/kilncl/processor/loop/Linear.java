package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@code int} as {@code slope * counter + offset} modulo 2^32, where a loop changes neither. */
public record Linear(Expr slope, Expr offset) {
  private static final Expr ZERO = Expr.Constant.of(0);
  private static final Expr ONE = Expr.Constant.of(1);

  public static final Linear COUNTER = new Linear(ONE, ZERO);

  static Linear fixed(Expr value) {
    return new Linear(ZERO, value);
  }

  /** Returns null if the result is not linear. */
  public static @Nullable Linear apply(Operator operator, Linear a, Linear b) {
    if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
      return new Linear(sum(operator, a.slope, b.slope), sum(operator, a.offset, b.offset));
    } else if (operator == Operator.MULTIPLY && (a.isFixed() || b.isFixed())) {
      Linear moving = a.isFixed() ? b : a;
      Expr factor = a.isFixed() ? a.offset : b.offset;
      return new Linear(product(moving.slope, factor), product(moving.offset, factor));
    } else if (operator == Operator.SHIFT_LEFT && b.isFixed()) {
      return apply(Operator.MULTIPLY, a, fixed(Exprs.apply(operator, ONE, b.offset)));
    }
    return null;
  }

  public boolean isFixed() {
    return slope.equals(ZERO);
  }

  /** The value without wrapping, as a {@code long}. Where that is an index, Java's is the same. */
  Expr exactlyAt(Expr counter) {
    Expr start = Exprs.convert(offset, Primitive.LONG);
    if (isFixed()) {
      return start;
    }
    Expr wide = Exprs.convert(counter, Primitive.LONG);
    Expr run =
        slope.equals(ONE)
            ? wide
            : fitting(Operator.MULTIPLY, Exprs.convert(slope, Primitive.LONG), wide);
    return offset.equals(ZERO) ? run : fitting(Operator.ADD, run, start);
  }

  /** Arithmetic that is known not to overflow. */
  static Expr fitting(Operator operator, Expr a, Expr b) {
    return new Expr.Operation(operator, a.primitive(), List.of(a, b), true);
  }

  private static Expr sum(Operator operator, Expr a, Expr b) {
    return b.equals(ZERO)
        ? a
        : a.equals(ZERO) && operator == Operator.ADD ? b : Exprs.apply(operator, a, b);
  }

  private static Expr product(Expr a, Expr b) {
    return a.equals(ZERO) ? a : a.equals(ONE) ? b : Exprs.apply(Operator.MULTIPLY, a, b);
  }
}
