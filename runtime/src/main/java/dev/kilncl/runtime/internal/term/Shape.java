package dev.kilncl.runtime.internal.term;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a {@link Memo} is asked: some numbers, and the values of terms that go with them. */
public final class Shape {
  private final long @Nullable [] terms;
  private final long[] numbers;

  /**
   * The terms count by identity, as {@link Terms#evaluate} gives them. Neither array may change.
   */
  public Shape(long @Nullable [] terms, long[] numbers) {
    this.terms = terms;
    this.numbers = numbers;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && is(shape.terms, shape.numbers);
  }

  /** Has a loop of its own, since that of {@code Arrays} is slow until it has been compiled. */
  public boolean is(long @Nullable [] otherTerms, long[] otherNumbers) {
    boolean isSame = terms == otherTerms && numbers.length == otherNumbers.length;
    for (int i = 0; isSame && i < numbers.length; i++) {
      isSame = numbers[i] == otherNumbers[i];
    }
    return isSame;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(terms) + Arrays.hashCode(numbers);
  }
}
