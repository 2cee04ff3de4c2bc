package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.element.ValueType;
import java.util.NoSuchElementException;

/** Folds with the user's method, in the same tree as {@link Fold}. */
public final class Combiner implements Reducer {
  private final CompiledKernel kernel;
  private final ValueType type;

  /** The roots of complete subtrees, largest first: one for each set bit of the count. */
  private final Object[] roots = new Object[Long.SIZE];

  private int depth;
  private long count;

  public Combiner(CompiledKernel kernel, ValueType type) {
    this.kernel = kernel;
    this.type = type;
  }

  @Override
  public ValueType type() {
    return type;
  }

  @Override
  public void addBoxed(Object value) {
    Object root = value;
    for (long carry = count++; (carry & 1) != 0; carry >>>= 1) {
      root = kernel.body().combine(roots[--depth], root);
    }
    roots[depth++] = root;
  }

  @Override
  public Object takeBoxed() {
    if (count == 0) {
      throw new NoSuchElementException(kernel.name() + " has no values to combine: an extent is 0");
    }
    Object result = roots[--depth];
    while (depth > 0) {
      result = kernel.body().combine(roots[--depth], result);
    }
    count = 0;
    return result;
  }

  @Override
  public Reducer fresh() {
    return new Combiner(kernel, type);
  }
}
