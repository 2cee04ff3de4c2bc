package dev.kilncl.processor.ir;

/** The type of a value. */
public sealed interface Type permits Primitive, ArrayType {
  /** The type of a variable that may hold a value of this type or of {@code other}. */
  default Type join(Type other) {
    return this;
  }
}
