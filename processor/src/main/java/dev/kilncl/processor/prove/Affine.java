package dev.kilncl.processor.prove;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * An integer as {@code constant + sum(strides[k] * index[k])} over the kernel's indices, modulo
 * 2^32.
 *
 * @param isExact false if the value has further parts, so that the strides are only a guide
 */
record Affine(Term constant, List<Term> strides, boolean isExact) {
  Affine inexact() {
    return new Affine(constant, strides, false);
  }

  boolean isUniform() {
    return strides.stream().allMatch(stride -> stride.is(0));
  }

  /** Combines two values part by part, as addition and subtraction do. */
  Affine zip(Affine other, BinaryOperator<Term> operation) {
    return new Affine(
        operation.apply(constant, other.constant),
        IntStream.range(0, strides.size())
            .mapToObj(k -> operation.apply(strides.get(k), other.strides.get(k)))
            .toList(),
        isExact && other.isExact);
  }

  Affine map(UnaryOperator<Term> operation) {
    return new Affine(operation.apply(constant), strides.stream().map(operation).toList(), isExact);
  }
}
