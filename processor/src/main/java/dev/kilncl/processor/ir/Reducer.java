package dev.kilncl.processor.ir;

import dev.kilncl.processor.ir.Expr.Constant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The built-in reductions, named as the constants of {@code dev.kilncl.kernel.Reduction}. */
public enum Reducer {
  SUM(Operator.ADD),
  PRODUCT(Operator.MULTIPLY),
  MIN(Operator.MIN),
  MAX(Operator.MAX),
  AND(Operator.AND),
  OR(Operator.OR),
  XOR(Operator.XOR);

  private final Operator operator;

  Reducer(Operator operator) {
    this.operator = operator;
  }

  /** The reducer for an ordinal of {@code Reduction}, whose first constant is {@code NONE}. */
  public static Optional<Reducer> ofOrdinal(int ordinal) {
    return ordinal < 1 ? Optional.empty() : Stream.of(values()).skip(ordinal - 1L).findFirst();
  }

  /** The ordinal of the {@code Reduction}, as intrinsics take it. */
  public Constant operand() {
    return Constant.of(List.of(values()).indexOf(this) + 1);
  }

  public boolean accepts(Primitive type) {
    return switch (this) {
      case AND, OR, XOR -> type.isDiscrete();
      default -> type != Primitive.BOOLEAN && type != Primitive.VOID;
    };
  }

  /** Folds two values in their own type. */
  public Expr fold(Expr a, Expr b) {
    Primitive promoted = a.primitive().promoted();
    return Exprs.convert(
        Exprs.apply(operator, Exprs.convert(a, promoted), Exprs.convert(b, promoted)), a.type());
  }

  /** The value that changes nothing when it is folded in. For a floating sum that is -0. */
  public Expr identity(Primitive type) {
    if (type.isFloating()) {
      return Constant.floating(
          type,
          switch (this) {
            case PRODUCT -> 1;
            case MIN -> Double.POSITIVE_INFINITY;
            case MAX -> Double.NEGATIVE_INFINITY;
            default -> -0.0;
          });
    }
    return switch (this) {
      case PRODUCT -> new Constant(type, 1);
      case MIN -> new Constant(type, type.max());
      case MAX -> new Constant(type, type.min());
      case AND -> Exprs.convert(Constant.of(-1), type);
      default -> new Constant(type, 0);
    };
  }
}
