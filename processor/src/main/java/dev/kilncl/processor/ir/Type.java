package dev.kilncl.processor.ir;

import java.util.List;
import java.util.stream.Stream;

/** The type of a value. */
public sealed interface Type
    permits Primitive,
        ArrayType,
        RecordType,
        EnumType,
        OpenType,
        Literal,
        ObjectType,
        HostType,
        UnionType {
  /** The type of a variable that may hold a value of this type or of {@code other}. */
  default Type join(Type other) {
    if (this == OpenType.UNKNOWN || equals(other)) {
      return other;
    } else if (other == OpenType.UNKNOWN) {
      return this;
    }
    boolean areReferences =
        !(this instanceof Primitive
            || this instanceof OpenType
            || other instanceof Primitive
            || other instanceof OpenType);
    return areReferences ? UnionType.of(List.of(this, other)) : OpenType.CONFLICT;
  }

  /** Types of one kind join to one of that kind, and others to a {@link UnionType}. */
  default String kind() {
    return toString();
  }

  /** What a value can be, each of another kind. */
  default List<Type> alternatives() {
    return List.of(this);
  }

  /** This type and all that it is made of. */
  default Stream<Type> parts() {
    return Stream.of(this);
  }

  /** Every array that a value of this type can be or hold. */
  default Stream<Origin> allOrigins() {
    return parts()
        .flatMap(part -> part instanceof ArrayType a ? a.origins().stream() : Stream.of());
  }

  /** The size on a device of a type that holds no array. */
  default int bytes() {
    return Integer.BYTES;
  }

  default int alignment() {
    return bytes();
  }
}
