package dev.kilncl.processor.ir;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * An array.
 *
 * @param origins every array that a value of this type can be, in a fixed order. Empty until the
 *     function is specialised
 */
public record ArrayType(Type element, List<Origin> origins) implements Type {
  public ArrayType(Type element) {
    this(element, List.of());
  }

  @Override
  public Type join(Type other) {
    if (!(other instanceof ArrayType array)) {
      return this;
    }
    return new ArrayType(
        element.join(array.element),
        Stream.concat(origins.stream(), array.origins.stream())
            .distinct()
            .sorted(Comparator.comparing(Origin::toString))
            .toList());
  }
}
