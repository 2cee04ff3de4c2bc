package dev.kilncl.processor.ir;

import java.util.stream.Stream;

/** The type of a value. */
public sealed interface Type permits Primitive, ArrayType, RecordType, EnumType, OpenType {
  /** The type of a variable that may hold a value of this type or of {@code other}. */
  default Type join(Type other) {
    if (this == OpenType.UNKNOWN || equals(other)) {
      return other;
    }
    return other == OpenType.UNKNOWN ? this : OpenType.CONFLICT;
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
