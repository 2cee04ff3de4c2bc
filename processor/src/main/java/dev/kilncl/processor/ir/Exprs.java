package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr.Constant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds expressions, folding those that Java calls constant (JLS 15.29). Case labels need that,
 * and it keeps {@code (float) Math.PI} from asking the device for doubles.
 */
public final class Exprs {
  private Exprs() {}

  /** A value whose numbers are all 0. */
  public static Expr zero(Type type) {
    if (type instanceof RecordType record) {
      return new Expr.Construct(record, record.types().stream().map(Exprs::zero).toList());
    }
    return type instanceof Primitive primitive
        ? new Constant(primitive, 0)
        : new Expr.Undefined(type);
  }

  /** Runs some statements, if there are any, before a value. */
  public static Expr after(List<Stmt> statements, Expr value) {
    return statements.isEmpty() ? value : new Expr.Sequence(List.copyOf(statements), value);
  }

  /** The value in a type that it need not have. */
  public static Expr view(Expr value, Type type, Position position) {
    return value.type().equals(type) ? value : new Expr.View(type, value, position);
  }

  /** Casts a number to {@code type}, and leaves any other value alone. */
  public static Expr convert(Expr value, Type type) {
    if (!(type instanceof Primitive to)
        || !(value.type() instanceof Primitive from)
        || from == to) {
      return value;
    }
    return value instanceof Constant constant ? cast(constant, to) : new Expr.Convert(to, value);
  }

  /** Applies an operator whose result is a boolean or has the first operand's type. */
  public static Expr apply(Operator operator, Expr... operands) {
    Primitive type = operator.isComparison() ? Primitive.BOOLEAN : operands[0].primitive();
    return apply(operator, type, List.of(operands));
  }

  public static Expr apply(Operator operator, Primitive type, List<Expr> operands) {
    if (operands.stream().allMatch(Constant.class::isInstance)) {
      Constant a = (Constant) operands.get(0);
      Constant b = (Constant) operands.get(operands.size() - 1);
      Constant folded =
          a.type().isFloating()
              ? fold(operator, a.type(), a.floatingValue(), b.floatingValue())
              : fold(operator, a.type(), a.bits(), b.bits());
      if (folded != null) {
        return folded;
      }
    }
    return new Expr.Operation(operator, type, operands, false);
  }

  /** Checks an integer divisor, unless it is a constant that cannot fail. */
  public static Expr divisor(Expr value, Position position) {
    boolean safe = value.primitive().isFloating() || (value instanceof Constant c && c.bits() != 0);
    return safe ? value : new Expr.NonZero(value, new Site.ZeroDivisor(position));
  }

  public static Expr conditional(Expr condition, Expr whenTrue, Expr whenFalse) {
    if (condition instanceof Constant constant) {
      return constant.bits() != 0 ? whenTrue : whenFalse;
    }
    Type type = whenTrue.type().join(whenFalse.type());
    return new Expr.Conditional(type, condition, whenTrue, whenFalse);
  }

  public static Expr and(Expr first, Expr second) {
    return conditional(first, second, Constant.FALSE);
  }

  public static Expr or(Expr first, Expr second) {
    return conditional(first, Constant.TRUE, second);
  }

  /** Negates a condition, as far inside as that changes nothing: {@code !(x < y)} holds for NaN. */
  public static Expr not(Expr condition) {
    if (condition instanceof Expr.Operation e && e.operator() == Operator.NOT) {
      return e.left();
    } else if (condition instanceof Expr.Operation e
        && e.operator().isComparison()
        && (e.operator().isEquality() || !e.left().primitive().isFloating())) {
      return apply(e.operator().inverse(), e.left(), e.right());
    } else if (condition instanceof Expr.Conditional e) {
      if (e.whenFalse().equals(Constant.FALSE)) {
        return or(not(e.condition()), not(e.whenTrue()));
      }
      return e.whenTrue().equals(Constant.TRUE)
          ? and(not(e.condition()), not(e.whenFalse()))
          : conditional(e.condition(), not(e.whenTrue()), not(e.whenFalse()));
    }
    return apply(Operator.NOT, condition);
  }

  /**
   * Whether two primitives differ in their bits, as a NaN does not from itself and 0 does from -0.
   */
  public static Expr differ(Expr a, Expr b) {
    return apply(Operator.NOT_EQUAL, bits(a), bits(b));
  }

  private static Expr bits(Expr value) {
    Primitive type = value.primitive();
    if (!type.isFloating()) {
      return convert(value, type.promoted());
    }
    return apply(
        Operator.TO_RAW_BITS,
        type == Primitive.FLOAT ? Primitive.INT : Primitive.LONG,
        List.of(value));
  }

  /** Widens what is narrower than an {@code int}, as the JVM does. A boolean gives 1 or 0. */
  public static Expr promote(Expr value) {
    if (value.type() == Primitive.BOOLEAN) {
      return conditional(value, Constant.of(1), Constant.of(0));
    }
    return value.type() instanceof Primitive type ? convert(value, type.promoted()) : value;
  }

  /**
   * Whether a node, not counting its operands, neither faults nor touches an array's elements nor
   * acts with other work-items. Its value then depends on its operands and variables alone.
   */
  public static boolean isPure(Node node) {
    return node instanceof Expr.Read
        || node instanceof Constant
        || node instanceof Expr.Operation
        || node instanceof Expr.Convert
        || node instanceof Expr.Conditional
        || node instanceof Expr.Length
        || node instanceof Expr.Field
        || node instanceof Expr.Construct
        || node instanceof Expr.View
        || node instanceof Expr.Undefined
        || Nodes.is(node, ObjectOp.Plain.LITERAL)
        || Nodes.is(node, ObjectOp.Plain.TAG)
        || node instanceof Expr.Table
        || node instanceof Expr.Asserting
        || node instanceof Expr.BuildValue
        || node instanceof Expr.HostValue;
  }

  /** Whether a value is a constant to the driver, but not before. */
  public static boolean isBuilt(Expr value) {
    return Nodes.any(value, Expr.BuildValue.class::isInstance)
        && !Nodes.any(
            value,
            node ->
                !(node instanceof Expr.BuildValue
                    || node instanceof Constant
                    || node instanceof Expr.Operation));
  }

  /** Whether an expression and all its operands are {@linkplain #isPure pure}. */
  public static boolean isWhollyPure(Expr value) {
    return !Nodes.any(value, node -> !isPure(node));
  }

  /** Whether a value is a primitive constant, an enum constant or a literal. */
  public static boolean isConstant(Expr value) {
    return (value instanceof Expr.View view ? view.operand() : value) instanceof Constant
        || Nodes.is(value, ObjectOp.Plain.LITERAL);
  }

  /** Whether evaluating twice in a row costs nothing and gives the same value. */
  public static boolean isLeaf(Expr value) {
    return value instanceof Constant || value instanceof Expr.Read || value instanceof Expr.Table;
  }

  private static Constant cast(Constant value, Primitive to) {
    if (value.type().isFloating()) {
      double x = value.floatingValue();
      return to.isFloating()
          ? Constant.floating(to, x)
          : wrap(to, to == Primitive.LONG ? (long) x : (int) x);
    }
    long x = value.bits();
    return switch (to) {
      // Going through double would round twice.
      case FLOAT -> Constant.floating(to, (float) x);
      case DOUBLE -> Constant.floating(to, (double) x);
      default -> wrap(to, x);
    };
  }

  private static Constant wrap(Primitive type, long x) {
    return new Constant(
        type,
        switch (type) {
          case BOOLEAN -> x & 1;
          case BYTE -> (byte) x;
          case SHORT -> (short) x;
          case CHAR -> (char) x;
          case INT -> (int) x;
          case UINT -> x & 0xffffffffL;
          default -> x;
        });
  }

  private static @Nullable Constant fold(Operator operator, Primitive type, long a, long b) {
    int shift = (int) b & (type.bytes() * 8 - 1);
    return switch (operator) {
      case ADD -> wrap(type, a + b);
      case SUBTRACT -> wrap(type, a - b);
      case MULTIPLY -> wrap(type, a * b);
      case DIVIDE -> wrap(type, a / b);
      case REMAINDER -> wrap(type, a % b);
      case NEGATE -> wrap(type, -a);
      case AND -> wrap(type, a & b);
      case OR -> wrap(type, a | b);
      case XOR -> wrap(type, a ^ b);
      case NOT -> wrap(type, ~a);
      case NUMBER_OF_TRAILING_ZEROS ->
          Constant.of(Math.min(Long.numberOfTrailingZeros(a), type.bytes() * 8));
      case SHIFT_LEFT -> wrap(type, a << shift);
      case SHIFT_RIGHT -> wrap(type, a >> shift);
      case SHIFT_RIGHT_UNSIGNED ->
          wrap(type, (type == Primitive.INT ? a & 0xffffffffL : a) >>> shift);
      default -> compare(operator, a < b, a == b, a > b);
    };
  }

  // A double has more than twice a float's digits, so rounding its result to float is exact.
  private static @Nullable Constant fold(Operator operator, Primitive type, double a, double b) {
    return switch (operator) {
      case ADD -> Constant.floating(type, a + b);
      case SUBTRACT -> Constant.floating(type, a - b);
      case MULTIPLY -> Constant.floating(type, a * b);
      case DIVIDE -> Constant.floating(type, a / b);
      case REMAINDER -> Constant.floating(type, a % b);
      case NEGATE -> Constant.floating(type, -a);
      case SQRT -> Constant.floating(type, Math.sqrt(a));
      default -> compare(operator, a < b, a == b, a > b);
    };
  }

  private static @Nullable Constant compare(
      Operator operator, boolean less, boolean equal, boolean greater) {
    return switch (operator) {
      case EQUAL -> Constant.of(equal);
      case NOT_EQUAL -> Constant.of(!equal);
      case LESS -> Constant.of(less);
      case LESS_OR_EQUAL -> Constant.of(less || equal);
      case GREATER -> Constant.of(greater);
      case GREATER_OR_EQUAL -> Constant.of(greater || equal);
      default -> null;
    };
  }
}
