package dev.kilncl.kernel;

import java.util.List;

/**
 * Folds the values of a team in the order that devices use: by sub-group, then from left to right.
 */
final class Folds {
  private static final int SIZE = SubGroup.SIZE;

  private Folds() {}

  static Number reduce(Reduction operation, List<? extends Number> values) {
    Number total = tree(operation, subGroup(values, 0));
    for (int id = 1; id * SIZE < values.size(); id++) {
      total = apply(operation, total, tree(operation, subGroup(values, id)));
    }
    return total;
  }

  static Number scan(
      Reduction operation, List<? extends Number> values, int item, boolean inclusive) {
    int last = item % SIZE - (inclusive ? 0 : 1);
    Number before = null;
    for (int id = 0; id < item / SIZE; id++) {
      Number total = prefix(operation, subGroup(values, id), SIZE - 1, SIZE / 2);
      before = before == null ? total : apply(operation, before, total);
    }
    if (last < 0) {
      return before == null ? identity(operation) : before;
    }
    Number own = prefix(operation, subGroup(values, item / SIZE), last, SIZE / 2);
    return before == null ? own : apply(operation, before, own);
  }

  private static List<? extends Number> subGroup(List<? extends Number> values, int id) {
    return values.subList(id * SIZE, Math.min(id * SIZE + SIZE, values.size()));
  }

  /** Folds the upper half onto the lower, until one is left. */
  private static Number tree(Reduction operation, List<? extends Number> values) {
    Number[] left = values.toArray(Number[]::new);
    for (int reach = SIZE / 2; reach > 0; reach /= 2) {
      for (int i = 0; i < reach && i + reach < left.length; i++) {
        left[i] = apply(operation, left[i], left[i + reach]);
      }
    }
    return left[0];
  }

  /** What an item holds after it has taken in its neighbours at distances 1, 2, 4 up to a reach. */
  private static Number prefix(
      Reduction operation, List<? extends Number> values, int item, int reach) {
    if (reach == 0) {
      return values.get(item);
    }
    Number own = prefix(operation, values, item, reach / 2);
    return item < reach
        ? own
        : apply(operation, prefix(operation, values, item - reach, reach / 2), own);
  }

  private static Number apply(Reduction operation, Number a, Number b) {
    if (a instanceof Integer) {
      return (int) apply(operation, a.longValue(), b.longValue());
    } else if (a instanceof Long) {
      return apply(operation, a.longValue(), b.longValue());
    } else if (a instanceof Float) {
      // A double has more than twice a float's digits, so rounding twice changes nothing.
      return (float) apply(operation, a.doubleValue(), b.doubleValue());
    }
    return apply(operation, a.doubleValue(), b.doubleValue());
  }

  private static long apply(Reduction operation, long a, long b) {
    return switch (operation) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case NONE -> throw unfit(operation);
    };
  }

  private static double apply(Reduction operation, double a, double b) {
    return switch (operation) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      default -> throw unfit(operation);
    };
  }

  /** An infinity converts to the extreme of an integer type. */
  private static Number identity(Reduction operation) {
    return switch (operation) {
      case SUM, OR, XOR -> 0;
      case PRODUCT -> 1;
      case AND -> -1;
      case MIN -> Double.POSITIVE_INFINITY;
      case MAX -> Double.NEGATIVE_INFINITY;
      case NONE -> throw unfit(operation);
    };
  }

  private static IllegalArgumentException unfit(Reduction operation) {
    return new IllegalArgumentException(operation + " cannot fold these values");
  }
}
