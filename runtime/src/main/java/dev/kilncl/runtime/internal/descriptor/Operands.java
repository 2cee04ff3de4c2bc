package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.ValueType;
import java.util.List;

/** Reads the words that refer to a kernel's parameters so far, or to their parts. */
final class Operands {
  private final List<Parameter> parameters;

  Operands(List<Parameter> parameters) {
    this.parameters = parameters;
  }

  int parameter(Line line, String word, Parameter.Kind kind) {
    int number = line.natural(word);
    line.require(
        number < parameters.size() && parameters.get(number).kind() == kind,
        "a parameter is missing or of the wrong kind");
    return number;
  }

  /** Reads a level of a nested array, or a leaf of a record or an enum. */
  int part(Line line, String word, int parameter) {
    int number = line.natural(word);
    Parameter whole = parameters.get(parameter);
    ValueType type = whole.type();
    line.require(
        whole.kind() == Parameter.Kind.ARRAY
            ? number >= 1 && number < whole.dimensions()
            : type instanceof ReferenceType && number < type.leaves().size(),
        "a parameter has no such level or leaf");
    return number;
  }

  int dimension(Line line, String word) {
    int dimension = line.natural(word);
    line.require(
        !parameters.isEmpty()
            && parameters.get(0).kind() == Parameter.Kind.GRID
            && dimension < Group.DIMENSIONS,
        "the kernel has no such dimension");
    return dimension;
  }
}
