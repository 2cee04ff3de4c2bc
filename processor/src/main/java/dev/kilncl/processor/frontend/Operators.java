package dev.kilncl.processor.frontend;

import com.sun.source.tree.Tree;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import java.util.function.Supplier;

/** Applies Java's operators to translated operands, with their promotions and checks. */
final class Operators {
  private Operators() {}

  /** Applies a prefix operator other than {@code ++} and {@code --} to a promoted operand. */
  static Expr unary(Tree.Kind kind, Expr operand) {
    return switch (kind) {
      case UNARY_PLUS -> operand;
      case UNARY_MINUS -> Exprs.apply(Operator.NEGATE, operand);
      default -> Exprs.apply(Operator.NOT, operand);
    };
  }

  /** Applies a binary operator, or the one inside a compound assignment or an increment. */
  static Expr binary(Tree.Kind kind, Expr left, Expr right, Supplier<Position> position) {
    if (kind == Tree.Kind.CONDITIONAL_AND) {
      return Exprs.conditional(left, right, Expr.Constant.FALSE);
    } else if (kind == Tree.Kind.CONDITIONAL_OR) {
      return Exprs.conditional(left, Expr.Constant.TRUE, right);
    }
    Operator operator = operator(kind);
    if (operator.isShift()) {
      // Only the low bits of the distance count, so narrowing a long one loses nothing.
      return Exprs.apply(
          operator,
          Exprs.convert(left, left.primitive().promoted()),
          Exprs.convert(right, Primitive.INT));
    }
    Primitive type = left.primitive().promotedWith(right.primitive());
    Expr second = Exprs.convert(right, type);
    if (operator == Operator.DIVIDE || operator == Operator.REMAINDER) {
      second = Exprs.divisor(second, position.get());
    }
    return Exprs.apply(operator, Exprs.convert(left, type), second);
  }

  private static Operator operator(Tree.Kind kind) {
    return switch (kind) {
      case PLUS, PLUS_ASSIGNMENT, PREFIX_INCREMENT, POSTFIX_INCREMENT -> Operator.ADD;
      case MINUS, MINUS_ASSIGNMENT, PREFIX_DECREMENT, POSTFIX_DECREMENT -> Operator.SUBTRACT;
      case MULTIPLY, MULTIPLY_ASSIGNMENT -> Operator.MULTIPLY;
      case DIVIDE, DIVIDE_ASSIGNMENT -> Operator.DIVIDE;
      case REMAINDER, REMAINDER_ASSIGNMENT -> Operator.REMAINDER;
      case AND, AND_ASSIGNMENT -> Operator.AND;
      case OR, OR_ASSIGNMENT -> Operator.OR;
      case XOR, XOR_ASSIGNMENT -> Operator.XOR;
      case LEFT_SHIFT, LEFT_SHIFT_ASSIGNMENT -> Operator.SHIFT_LEFT;
      case RIGHT_SHIFT, RIGHT_SHIFT_ASSIGNMENT -> Operator.SHIFT_RIGHT;
      case UNSIGNED_RIGHT_SHIFT, UNSIGNED_RIGHT_SHIFT_ASSIGNMENT -> Operator.SHIFT_RIGHT_UNSIGNED;
      case EQUAL_TO -> Operator.EQUAL;
      case NOT_EQUAL_TO -> Operator.NOT_EQUAL;
      case LESS_THAN -> Operator.LESS;
      case LESS_THAN_EQUAL -> Operator.LESS_OR_EQUAL;
      case GREATER_THAN -> Operator.GREATER;
      case GREATER_THAN_EQUAL -> Operator.GREATER_OR_EQUAL;
      default -> throw new IllegalArgumentException("no binary operator: " + kind);
    };
  }
}
