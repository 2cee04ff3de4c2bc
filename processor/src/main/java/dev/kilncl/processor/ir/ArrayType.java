package dev.kilncl.processor.ir;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An array. An array of arrays is rectangular, and its rows cannot be replaced.
 *
 * @param origins every array that a value of this type can be, in a fixed order. Complete once the
 *     function is specialised
 */
public record ArrayType(Type element, List<Origin> origins) implements Type {
  public static final int MAX_DEPTH = 3;

  /** The most elements of a local array that a GPU may keep in registers. */
  public static final int MAX_IN_REGISTERS = 256;

  public ArrayType(Type element) {
    this(element, List.of());
  }

  /** The type of one particular array, and of its rows, given the origin at each level. */
  public static ArrayType of(Type innermost, int depth, IntFunction<Origin> origin) {
    Type type = innermost;
    for (int level = depth - 1; level >= 0; level--) {
      type = new ArrayType(type, List.of(origin.apply(level)));
    }
    return (ArrayType) type;
  }

  /** How many brackets it takes to get to an innermost element. */
  public int depth() {
    return element instanceof ArrayType row ? row.depth() + 1 : 1;
  }

  public Type innermost() {
    return element instanceof ArrayType row ? row.innermost() : element;
  }

  /** Whether stores to this array may have to be noted. */
  public boolean isTracked() {
    for (Origin origin : origins) {
      if (origin instanceof Origin.Argument argument && argument.isTracked()) {
        return true;
      }
    }
    return false;
  }

  /** Whether this can only be an array that a group shares. */
  public boolean isShared() {
    for (Origin origin : origins) {
      if (!(origin instanceof Origin.Shared)) {
        return false;
      }
    }
    return !origins.isEmpty();
  }

  /** Whether this is a bare pointer. No array can be both that and something else. */
  public boolean isMemory() {
    return origins.size() == 1 && origins.get(0) instanceof Origin.Memory;
  }

  /** The length at each level of one local array or table, outermost first. */
  public List<Integer> fixedLengths() {
    List<Integer> lengths = new ArrayList<>();
    for (Type level = this; level instanceof ArrayType array; level = array.element) {
      lengths.add(((Origin.Sized) array.origins.get(0)).length());
    }
    return lengths;
  }

  /** How many innermost elements one local array or table has, up to 2^31. */
  public long fixedSize() {
    return fixedLengths().stream().mapToLong(n -> n).reduce(1, (a, b) -> Math.min(a * b, 1L << 31));
  }

  @Override
  public String kind() {
    return element.kind() + "[]";
  }

  @Override
  public Type join(Type other) {
    if (!(other instanceof ArrayType array) || !kind().equals(array.kind())) {
      return Type.super.join(other);
    }
    return new ArrayType(
        element.join(array.element),
        Stream.concat(origins.stream(), array.origins.stream())
            .distinct()
            .sorted(Comparator.comparing(Origin::toString))
            .toList());
  }

  @Override
  public Stream<Type> parts() {
    return Stream.concat(element.parts(), Stream.of(this));
  }

  // Written out, since the generated methods are slow until the JIT compiler has seen them.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof ArrayType that
            && element.equals(that.element)
            && origins.equals(that.origins));
  }

  @Override
  public int hashCode() {
    return 31 * element.hashCode() + origins.hashCode();
  }
}
