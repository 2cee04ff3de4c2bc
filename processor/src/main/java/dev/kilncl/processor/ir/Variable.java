package dev.kilncl.processor.ir;

import org.jspecify.annotations.Nullable;

/**
 * A parameter, local variable or temporary. Its number is unique in its function.
 *
 * @param name what C should call it. One that belongs to a user's name is that, a dot and a word
 */
public record Variable(int number, String name, Type type) {
  // Written out, since the generated methods are slow until the JIT compiler has seen them.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Variable that
            && number == that.number
            && name.equals(that.name)
            && type.equals(that.type));
  }

  @Override
  public int hashCode() {
    return number;
  }
}
