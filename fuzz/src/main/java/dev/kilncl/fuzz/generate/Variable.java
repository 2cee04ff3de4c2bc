package dev.kilncl.fuzz.generate;

/** A variable, or an expression that stands in for one, such as a row of a nested array. */
record Variable(String name, Type type, Binding binding, Use use) {
  /** Who may assign a variable. */
  enum Binding {
    /** Nobody, so a lambda may capture it. */
    FIXED,
    /** Only its loop, which would not end otherwise. */
    COUNTER,
    MUTABLE
  }

  /** What a variable holds, which decides where it can be used. */
  enum Use {
    VALUE,
    /** The accumulator into which a method mixes the values that it reads. */
    SUM,
    /** An integer that is usually small. */
    INDEX,
    /** An integer that is always small, and so can limit a loop. */
    BOUNDED,
    /** An array that is only read here, and is no lookup table. */
    INPUT,
    /** An array that is only read here, and may be a lookup table. */
    READABLE,
    /** An array that all work-items write, each in its own {@link Region}. */
    SHARED,
    /** An array that no other work-item reaches. */
    PRIVATE;

    /** Returns whether an array variable of this use may refer to an array of the other. */
    boolean accepts(Use other) {
      return this == other
          || (this == INPUT && other == PRIVATE)
          || (this == READABLE && other != SHARED);
    }
  }

  static Variable fixed(String name, Type type, Use use) {
    return new Variable(name, type, Binding.FIXED, use);
  }

  /** Returns a variable that may or may not be assignable. */
  static Variable fresh(Scope s, Type type, Use use, int mutablePercent) {
    Binding binding = s.dice.percent(mutablePercent) ? Binding.MUTABLE : Binding.FIXED;
    return new Variable(s.draft.names.local(), type, binding, use);
  }

  String declaration() {
    return type.source() + " " + name;
  }

  boolean isArray() {
    return type instanceof Type.ArrayOf;
  }

  boolean isIndex() {
    return use == Use.INDEX || use == Use.BOUNDED;
  }

  boolean isMutable() {
    return binding == Binding.MUTABLE;
  }

  boolean isWritableArray() {
    return use == Use.SHARED || use == Use.PRIVATE;
  }

  Type element() {
    return ((Type.ArrayOf) type).element();
  }

  /** Returns an integral variable's value as an {@code int}. */
  String asInt() {
    return type == Primitive.INT ? name : Text.cast(Primitive.INT, name);
  }
}
