package dev.kilncl.kernel;

/**
 * How a launcher folds the values that a {@link Kernel} returns. The values are folded as a tree,
 * in their own type, in an order that depends only on the device and the extents. A launch over no
 * indices gives the identity.
 */
public enum Reduction {
  // Compiled device code holds these ordinals, so a new constant goes at the end.

  /** The kernel returns nothing. */
  NONE,
  /** Adds numbers. Integers wrap. The identity is 0. */
  SUM,
  /** Multiplies numbers. Integers wrap. The identity is 1. */
  PRODUCT,
  /** As {@link Math#min}. The identity is the type's largest value, or positive infinity. */
  MIN,
  /** As {@link Math#max}. The identity is the type's smallest value, or negative infinity. */
  MAX,
  /** The {@code &} of integers or booleans. The identity has all bits set, or is true. */
  AND,
  /** The {@code |} of integers or booleans. The identity is 0 or false. */
  OR,
  /** The {@code ^} of integers or booleans. The identity is 0 or false. */
  XOR
}
