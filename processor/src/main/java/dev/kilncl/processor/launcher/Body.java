package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers a method's body as one JavaPoet format, with placeholders only for the types that may
 * need an import. JavaPoet's time grows with the number of placeholders.
 */
final class Body {
  private final StringBuilder format = new StringBuilder();
  private final List<TypeName> types = new ArrayList<>();

  /** Spells an identifier in a format. */
  static String name(String identifier) {
    return identifier.replace("$", "$$");
  }

  /** Spells a type in this body's format. The result must be used. */
  String type(TypeName type) {
    if (type instanceof ArrayTypeName array) {
      return type(array.componentType()) + "[]";
    } else if (type.isPrimitive()) {
      return type.toString();
    }
    types.add(type);
    return "$" + types.size() + "T";
  }

  Body line(String text) {
    format.append(text).append('\n');
    return this;
  }

  Body begin(String head) {
    format.append(head).append(" {\n$>");
    return this;
  }

  Body next(String head) {
    return begin("$<} " + head);
  }

  Body end() {
    return line("$<}");
  }

  CodeBlock build() {
    return CodeBlock.of(format.toString(), types.toArray());
  }
}
