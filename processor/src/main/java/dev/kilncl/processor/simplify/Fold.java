package dev.kilncl.processor.simplify;

import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;

/** Folds one expression whose operands are folded already. */
final class Fold {
  private Fold() {}

  static Expr of(Expr node) {
    if (node instanceof Expr.Operation e) {
      return operation(e);
    } else if (node instanceof Expr.Convert e) {
      return Exprs.convert(e.operand(), e.type());
    } else if (node instanceof Expr.NonZero e) {
      return e.divisor() instanceof Constant divisor && divisor.bits() != 0 ? divisor : e;
    } else if (node instanceof Expr.Length e && Exprs.isLeaf(e.array())) {
      return requireNonNullElse(Constants.evaluate(e, leaf -> null), e);
    } else if (node instanceof Expr.Field e
        && e.record() instanceof Expr.Construct made
        && Exprs.isWhollyPure(made)) {
      return made.components().get(e.index());
    } else if (node instanceof Expr.Conditional e
        && e.type() == Primitive.BOOLEAN
        && e.whenTrue() instanceof Constant first
        && e.whenFalse() instanceof Constant second
        && first.bits() > second.bits()) {
      return e.condition();
    } else if (node instanceof Expr.Conditional e
        && e.whenTrue() instanceof Expr.Read
        && e.whenTrue().equals(e.whenFalse())
        && Exprs.isWhollyPure(e.condition())) {
      return e.whenTrue();
    }
    return node instanceof Expr.Sequence e && e.statements().isEmpty() ? e.value() : node;
  }

  private static Expr operation(Expr.Operation node) {
    Operator operator = node.operator();
    Expr left = node.left();
    Expr right = node.operands().get(node.operands().size() - 1);
    boolean divides = operator == Operator.DIVIDE || operator == Operator.REMAINDER;
    if (left instanceof Constant a && right instanceof Constant b) {
      if (a.type().isDiscrete() && (operator == Operator.MIN || operator == Operator.MAX)) {
        return (a.bits() < b.bits()) == (operator == Operator.MIN) ? a : b;
      }
      // A proof may have taken the check from a division that is never reached.
      Expr folded =
          divides && a.type().isDiscrete() && b.bits() == 0
              ? node
              : Exprs.apply(operator, node.type(), node.operands());
      return folded instanceof Constant ? folded : node;
    } else if (!node.type().isDiscrete() || node.type() != left.type()) {
      // Floating zeros and ones are no identities for -0 and NaN.
      return node;
    } else if (right instanceof Constant b && isIdentity(operator, b)) {
      return left;
    }
    if (operator == Operator.MULTIPLY
        && (isZero(left) || isZero(right))
        && Exprs.isWhollyPure(node)) {
      return new Constant(node.type(), 0);
    }
    boolean commutes = operator != Operator.SUBTRACT && !divides && !operator.isShift();
    return left instanceof Constant a && commutes && isIdentity(operator, a) ? right : node;
  }

  private static boolean isIdentity(Operator operator, Constant value) {
    return switch (operator) {
      case ADD, SUBTRACT, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
          value.bits() == 0;
      case MULTIPLY, DIVIDE -> value.bits() == 1;
      case AND -> value.bits() == (value.type() == Primitive.BOOLEAN ? 1 : -1);
      default -> false;
    };
  }

  private static boolean isZero(Expr value) {
    return value instanceof Constant known && known.bits() == 0;
  }
}
