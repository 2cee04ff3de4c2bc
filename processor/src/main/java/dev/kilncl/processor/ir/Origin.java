package dev.kilncl.processor.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an array comes from. */
public sealed interface Origin {
  /**
   * The array that the launcher passed for a kernel's parameter, or one of its rows.
   *
   * @param level 0 for the array itself, 1 for its rows, 2 for theirs
   * @param isTracked whether stores are noted, so that the host can tell them from nulls
   */
  record Argument(int parameter, int level, boolean isTracked) implements Origin {
    // Written out, since the generated methods are slow until the JIT compiler has seen them.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Argument that
          && parameter == that.parameter
          && level == that.level
          && isTracked == that.isTracked;
    }

    @Override
    public int hashCode() {
      return parameter * ArrayType.MAX_DEPTH + level;
    }
  }

  /** Arrays whose length is known while compiling. */
  sealed interface Sized extends Origin {
    int length();
  }

  /** A lookup table, or the arrays that one {@code new} makes, or their rows. */
  record Fixed(String id, boolean isTable, int length) implements Sized {}

  /** An array that the work-items of a group share. */
  record Shared(String id, int length) implements Sized {}

  /** A bare pointer into an address space. Such an array has no length, and no access a check. */
  enum Memory implements Origin {
    GLOBAL,
    LOCAL,
    PRIVATE;

    public ArrayType of(Type element) {
      return new ArrayType(element, List.of(this));
    }
  }
}
