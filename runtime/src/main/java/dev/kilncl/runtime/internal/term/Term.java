package dev.kilncl.runtime.internal.term;

/**
 * A value that the host computes before a launch. The operands {@code a}, {@code b} and {@code c}
 * number what its {@link Operation} takes, and are 0 where that has fewer.
 */
public record Term(Operation operation, long constant, int a, int b, int c) {}
