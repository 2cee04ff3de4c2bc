package dev.kilncl.processor.dependence;

import dev.kilncl.processor.term.Term;
import java.util.List;

/**
 * An integer as {@code constant + sum(strides[k] * index[k])} over the kernel's indices, modulo
 * 2^32.
 *
 * @param isExact false if the value has further parts, so that the strides are only a guide
 */
public record Affine(Term constant, List<Term> strides, boolean isExact) {
  public boolean isUniform() {
    for (Term stride : strides) {
      if (!stride.is(0)) {
        return false;
      }
    }
    return true;
  }
}
