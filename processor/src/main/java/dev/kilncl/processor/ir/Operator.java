package dev.kilncl.processor.ir;

/**
 * What an {@link Expr.Operation} computes: exactly what the Java operator or library method of the
 * same name does, for the type of its first operand. Operands are already promoted, and a divisor
 * is not zero.
 */
public enum Operator {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER,
  NEGATE,
  AND,
  OR,
  XOR,
  /** Both {@code !} and {@code ~}. */
  NOT,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_RIGHT_UNSIGNED,
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  /** Whether an index, the first operand, is outside an array of the second's length. */
  IS_OUTSIDE,
  /**
   * A valid index plus a small offset, as the whole index of an access. A driver adds them in the
   * width of an address, and so has no reason to reorder the sum.
   */
  DISPLACE,

  /** Gives its operand, in a way that a driver's optimiser cannot follow. */
  OPAQUE,
  /** Gives a floating operand, which a driver must not fold into arithmetic as a constant. */
  UNFOLDED,

  /**
   * This and the next three take an {@code int}, a divisor, and the multiplier and the shift that
   * stand for that divisor.
   */
  DIVIDE_BY,
  REMAINDER_BY,
  FLOOR_DIV_BY,
  FLOOR_MOD_BY,

  MIN,
  MAX,
  ABS,
  SIGNUM,
  COMPARE,
  FLOOR_DIV,
  FLOOR_MOD,

  FLOOR,
  CEIL,
  RINT,
  ROUND,
  COPY_SIGN,
  FMA,
  SQRT,
  IS_NAN,
  IS_INFINITE,
  IS_FINITE,
  IEEE_REMAINDER,
  ULP,
  NEXT_UP,
  NEXT_DOWN,
  NEXT_AFTER,
  GET_EXPONENT,
  SCALB,
  TO_BITS,
  TO_RAW_BITS,
  FROM_BITS,
  TO_HALF,
  FROM_HALF,

  CEIL_DIV,
  CEIL_MOD,
  DIVIDE_UNSIGNED,
  REMAINDER_UNSIGNED,
  COMPARE_UNSIGNED,
  MULTIPLY_HIGH,
  UNSIGNED_MULTIPLY_HIGH,
  ADD_OVERFLOWS,
  SUBTRACT_OVERFLOWS,
  MULTIPLY_OVERFLOWS,
  UNSIGNED_MULTIPLY_OVERFLOWS,
  INTEGER_POW,
  POW_OVERFLOWS,
  UNSIGNED_POW_OVERFLOWS,
  BIT_COUNT,
  NUMBER_OF_LEADING_ZEROS,
  NUMBER_OF_TRAILING_ZEROS,
  HIGHEST_ONE_BIT,
  LOWEST_ONE_BIT,
  ROTATE_LEFT,
  ROTATE_RIGHT,
  REVERSE,
  REVERSE_BYTES,
  COMPRESS,
  EXPAND,
  HASH_CODE,

  /** A product and a sum, which may be fused. */
  MAD,
  /** One over the square root. */
  RSQRT,
  ERF,
  EXP2,
  CBRT,
  EXP,
  EXPM1,
  LOG,
  LOG10,
  LOG1P,
  POW,
  HYPOT,
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  ATAN2,
  SINH,
  COSH,
  TANH;

  public boolean isComparison() {
    return compareTo(EQUAL) >= 0 && compareTo(GREATER_OR_EQUAL) <= 0;
  }

  public boolean isEquality() {
    return this == EQUAL || this == NOT_EQUAL;
  }

  /** The comparison that holds where this one does not, NaN apart. */
  public Operator inverse() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
      default -> throw new IllegalStateException(this + " is no comparison");
    };
  }

  /** The comparison that gives the same with its operands swapped. */
  public Operator mirrored() {
    return switch (this) {
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      default -> this;
    };
  }

  /** Whether its second operand is a divisor, which for integers must not be zero. */
  public boolean divides() {
    return switch (this) {
      case DIVIDE, REMAINDER, FLOOR_DIV, FLOOR_MOD, CEIL_DIV, CEIL_MOD -> true;
      default -> this == DIVIDE_UNSIGNED || this == REMAINDER_UNSIGNED;
    };
  }

  /**
   * Whether a device gives the JVM's bits, as it does for all but {@link #MAD} and the
   * transcendental functions.
   */
  public boolean isExact() {
    return switch (this) {
      case CBRT, EXP, EXPM1, LOG, LOG10, LOG1P, POW, HYPOT, RSQRT, ERF, EXP2, MAD -> false;
      case SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2, SINH, COSH, TANH -> false;
      default -> true;
    };
  }

  /**
   * Whether it folds integers to the same in any order, as it does floating values but for
   * rounding.
   */
  public boolean isCommutative() {
    return switch (this) {
      case ADD, MULTIPLY, MIN, MAX, AND, OR, XOR -> true;
      default -> false;
    };
  }

  /**
   * The value that a {@linkplain #isCommutative commutative} operator leaves any other as it is
   * with.
   */
  public Expr.Constant identity(Primitive type) {
    if (type.isFloating()) {
      return Expr.Constant.floating(
          type,
          switch (this) {
            case MULTIPLY -> 1;
            case MIN -> Double.POSITIVE_INFINITY;
            case MAX -> Double.NEGATIVE_INFINITY;
            default -> -0.0;
          });
    }
    return new Expr.Constant(
        type,
        switch (this) {
          case MULTIPLY -> 1;
          case MIN -> type.max();
          case MAX -> type.min();
          case AND -> type.min() == 0 ? type.max() : -1;
          default -> 0;
        });
  }

  public boolean isShift() {
    return this == SHIFT_LEFT || this == SHIFT_RIGHT || this == SHIFT_RIGHT_UNSIGNED;
  }
}
