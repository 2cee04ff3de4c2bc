package dev.kilncl.processor.term;

import dev.kilncl.runtime.internal.term.Operation;
import java.util.List;

/**
 * A 64-bit integer that the host can compute before a launch. {@code docs/formats.md} defines the
 * operations. {@link Terms} makes equal terms identical.
 */
public final class Term {
  private final Operation op;
  private final List<Long> numbers;
  private final List<Term> operands;
  private final long min;
  private final long max;

  Term(Operation op, List<Long> numbers, List<Term> operands, long min, long max) {
    this.op = op;
    this.numbers = numbers;
    this.operands = operands;
    this.min = min;
    this.max = max;
  }

  public Operation op() {
    return op;
  }

  /** A constant's value, or the parameters that an input is about. */
  public List<Long> numbers() {
    return numbers;
  }

  public List<Term> operands() {
    return operands;
  }

  /** The least that the value can be in any launch. */
  public long min() {
    return min;
  }

  /** The most that the value can be in any launch. */
  public long max() {
    return max;
  }

  public boolean isConstant() {
    return min == max;
  }

  /** Whether the value is the same given one in every launch. */
  public boolean is(long value) {
    return min == value && max == value;
  }
}
