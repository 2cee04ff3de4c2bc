package dev.kilncl.runtime.internal.term;

import java.util.BitSet;

/**
 * A value that the host computes before a launch. The operands {@code a}, {@code b} and {@code c}
 * number what its {@link Operation} takes, and are 0 where that has fewer.
 */
public record Term(Operation operation, long constant, int a, int b, int c) {
  /** Returns the numbers of the earlier terms that it takes. */
  public BitSet operands() {
    int[] all = {a, b, c};
    BitSet operands = new BitSet();
    for (int i = 0; i < operation.operands(); i++) {
      operands.set(all[i]);
    }
    return operands;
  }
}
