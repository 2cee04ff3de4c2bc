package dev.kilncl.processor.nest;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.AND;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MAX;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.SHIFT_LEFT;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of an operation's first operand, around a given one, for which the result is linear.
 * The interval does not hold the given one where that is clamped, or its quotient is irregular.
 *
 * @param low a {@code long} within the range of an {@code int}, as is {@code high}
 * @param result the operation's at the given value
 * @param moves whether the result rises with the operand, and does not stay the same
 */
public record Piece(Expr low, Expr high, Expr result, boolean moves) {
  private static final Expr LEAST = wide(Expr.Constant.of(Integer.MIN_VALUE));
  private static final Expr MOST = wide(Expr.Constant.of(Integer.MAX_VALUE));
  private static final Expr ZERO = wide(Expr.Constant.of(0));

  /** A constant below this cuts a strip into too many pieces. */
  private static final int SHORTEST_PERIOD = 64;

  /** Where a value does not wrap. */
  public static Piece whole(Expr value) {
    return new Piece(LEAST, MOST, value, true);
  }

  /** Where a value is an index of an array. */
  public static Piece inside(Expr array, Expr index) {
    return new Piece(ZERO, op(wide(new Expr.Length(array)), SUBTRACT, 1), index, true);
  }

  /** Takes operands of type {@code int}. Returns null if the operation has no long pieces. */
  public static @Nullable Piece of(Operator operator, List<Expr> operands) {
    Expr value = operands.get(0);
    Expr other = operands.get(Math.min(1, operands.size() - 1));
    if (operator.isComparison()) {
      return side(operator, value, other);
    }
    Expr result = new Expr.Operation(operator, Primitive.INT, operands, false);
    Expr by = wide(other);
    boolean isConstant = other instanceof Expr.Constant;
    Piece piece =
        switch (operator) {
          case MIN -> new Piece(LEAST, by, value, true);
          case MAX -> new Piece(by, MOST, value, true);
          case ABS -> new Piece(ZERO, MOST, value, true);
          // Of the divisions by a variable, only those through a reciprocal cannot trap.
          case DIVIDE, REMAINDER, DIVIDE_BY, REMAINDER_BY ->
              isConstant || operands.size() > 2 ? divided(result, operator, value, by, ZERO) : null;
          case FLOOR_DIV, FLOOR_MOD, FLOOR_DIV_BY, FLOOR_MOD_BY ->
              isConstant || operands.size() > 2
                  ? divided(result, operator, value, by, LEAST)
                  : null;
          case AND ->
              periodic(op(wide(value), SUBTRACT, wide(result)), ifMask(other), LEAST, result, true);
          case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> shifted(result, value, other);
          default -> null;
        };
    return isConstant && isShort(operator, (int) ((Expr.Constant) other).bits()) ? null : piece;
  }

  private static boolean isShort(Operator operator, int constant) {
    if (operator == AND) {
      return constant < SHORTEST_PERIOD - 1 || (constant & (constant + 1)) != 0;
    }
    return operator != MIN
        && operator != MAX
        && (operator.isShift() ? 1 << constant : constant) < SHORTEST_PERIOD;
  }

  /** A comparison's answer can change only at its other operand, and just above. */
  private static Piece side(Operator operator, Expr value, Expr other) {
    Expr at = wide(other);
    Expr above = op(at, ADD, 1);
    Expr first = operator == Operator.LESS_OR_EQUAL || operator == Operator.GREATER ? above : at;
    Expr last = operator == LESS || operator == Operator.GREATER_OR_EQUAL ? at : above;
    Expr isBefore = op(wide(value), LESS, first);
    Expr isBetween = op(wide(value), LESS, last);
    return new Piece(
        Exprs.conditional(isBefore, LEAST, Exprs.conditional(isBetween, first, last)),
        Exprs.conditional(
            isBefore,
            op(first, SUBTRACT, 1),
            Exprs.conditional(isBetween, op(last, SUBTRACT, 1), MOST)),
        Exprs.apply(operator, value, other),
        false);
  }

  private static Piece divided(Expr result, Operator operator, Expr value, Expr by, Expr least) {
    boolean isRest =
        switch (operator) {
          case REMAINDER, REMAINDER_BY, FLOOR_MOD, FLOOR_MOD_BY -> true;
          default -> false;
        };
    Expr start =
        isRest ? op(wide(value), SUBTRACT, wide(result)) : op(wide(result), Operator.MULTIPLY, by);
    return periodic(start, by, least, result, isRest);
  }

  private static Piece shifted(Expr result, Expr value, Expr distance) {
    Expr period =
        Exprs.apply(
            SHIFT_LEFT,
            wide(Expr.Constant.of(1)),
            Exprs.apply(AND, distance, Expr.Constant.of(Integer.SIZE - 1)));
    Expr start = Exprs.apply(AND, wide(value), Exprs.apply(Operator.NEGATE, period));
    return periodic(start, period, LEAST, result, false);
  }

  /** The period of a mask that is one less than a power of two, and otherwise 0. */
  private static Expr ifMask(Expr mask) {
    Expr period = op(wide(mask), ADD, 1);
    return Exprs.conditional(op(Exprs.apply(AND, wide(mask), period), EQUAL, 0), period, ZERO);
  }

  /** The interval is empty unless the period is positive. */
  private static Piece periodic(Expr start, Expr period, Expr least, Expr result, boolean moves) {
    Expr end = op(op(start, ADD, period), SUBTRACT, 1);
    return new Piece(op(start, MAX, least), op(end, MIN, MOST), result, moves);
  }

  public static Expr wide(Expr value) {
    return Exprs.convert(value, Primitive.LONG);
  }
}
