package dev.kilncl.endtoend;

import dev.kilncl.kernel.Reduction;

/** The built-in reductions on boxed values, written apart from the runtime's. */
final class Folds {
  private Folds() {}

  static Object fold(Reduction op, Object a, Object b) {
    if (a instanceof Boolean x) {
      return integers(op, x ? 1 : 0, (Boolean) b ? 1 : 0) != 0;
    } else if (a instanceof Character x) {
      return (char) integers(op, x, (Character) b);
    } else if (a instanceof Byte x) {
      return (byte) integers(op, x, (Byte) b);
    } else if (a instanceof Short x) {
      return (short) integers(op, x, (Short) b);
    } else if (a instanceof Integer x) {
      return (int) integers(op, x, (Integer) b);
    } else if (a instanceof Long x) {
      return integers(op, x, (Long) b);
    } else if (a instanceof Float x) {
      return (float) reals(op, x, (Float) b);
    }
    return reals(op, (Double) a, (Double) b);
  }

  private static long integers(Reduction op, long a, long b) {
    return switch (op) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case NONE -> throw new AssertionError(op);
    };
  }

  private static double reals(Reduction op, double a, double b) {
    return switch (op) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      default -> throw new AssertionError(op);
    };
  }
}
