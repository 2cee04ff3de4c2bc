package dev.kilncl.runtime.internal.descriptor;

import org.jspecify.annotations.Nullable;

/**
 * A value that the host computes before a launch. The operands {@code a}, {@code b} and {@code c}
 * number parameters or earlier terms, and are 0 where the operation has fewer. For {@code FIELD}
 * and {@code INNER}, {@code b} is the leaf or the level. For {@code GROUPS}, {@code a} is the
 * dimension.
 */
public record Term(Operation operation, long constant, int a, int b, int c) {
  /** What a term computes. Every operation is total. */
  public enum Operation {
    CONST(0, null),
    EXTENT(1, Parameter.Kind.INDEX),
    GROUPS(0, null),
    SCALAR(1, Parameter.Kind.SCALAR),
    FIELD(1, Parameter.Kind.SCALAR),
    INNER(1, Parameter.Kind.ARRAY),
    LENGTH(1, Parameter.Kind.ARRAY),
    ALIGNED(1, Parameter.Kind.ARRAY),
    DISJOINT(2, Parameter.Kind.ARRAY),
    ADD(2, null),
    SUB(2, null),
    MUL(2, null),
    DIV(2, null),
    SHR(2, null),
    WRAP(1, null),
    MIN(2, null),
    MAX(2, null),
    LE(2, null),
    EQ(2, null),
    SELECT(3, null);

    final int operands;

    /** The kind of parameter that the operands number, or null if they number terms. */
    final Parameter.@Nullable Kind parameterKind;

    Operation(int operands, Parameter.@Nullable Kind parameterKind) {
      this.operands = operands;
      this.parameterKind = parameterKind;
    }
  }
}
