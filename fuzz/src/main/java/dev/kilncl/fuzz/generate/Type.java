package dev.kilncl.fuzz.generate;

import java.util.List;

/** A type in generated code. */
sealed interface Type
    permits Primitive, Type.ArrayOf, Type.RecordType, Type.EnumType, Type.FunctionType {
  /** Returns the type as source code names it. */
  String source();

  /** Returns what is left when every pair of brackets is taken off. */
  default Type leaf() {
    return this instanceof ArrayOf array ? array.element().leaf() : this;
  }

  /** An array, whose elements may be arrays. */
  record ArrayOf(Type element) implements Type {
    @Override
    public String source() {
      return element.source() + "[]";
    }
  }

  /** A record class. */
  record RecordType(String source, List<Variable> components) implements Type {}

  /** An enum class. */
  record EnumType(String source, List<String> constants) implements Type {}

  /** A functional interface and its method. */
  record FunctionType(String source, String method, List<Type> parameters, Type result)
      implements Type {}
}
