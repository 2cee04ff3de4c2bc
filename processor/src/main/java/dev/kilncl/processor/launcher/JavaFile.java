package dev.kilncl.processor.launcher;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.signature.ElementNames;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import javax.lang.model.element.Element;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

/**
 * The text of one generated Java file, in ASCII, so that it is the same bytes under any charset. It
 * indents lines by their braces, and imports the classes that are named through it.
 */
final class JavaFile {
  private final String packageName;
  private final StringBuilder body = new StringBuilder();

  /** The qualified name that each simple name stands for in this file. */
  private final Map<String, String> meanings = new HashMap<>();

  private final Set<String> imports = new TreeSet<>();
  private int depth;

  JavaFile(String packageName) {
    this.packageName = packageName;
  }

  /** Keeps a simple name for something that the file declares. */
  void reserve(String simpleName) {
    meanings.put(simpleName, "");
  }

  /**
   * Spells a top-level class. A class of the unnamed package must be spelt before its namesakes.
   */
  String type(String owner, String simpleName) {
    String qualified = owner.isEmpty() ? simpleName : owner + "." + simpleName;
    String meaning = meanings.putIfAbsent(simpleName, qualified);
    if (meaning == null && !owner.equals(packageName)) {
      // Also for java.lang, whose classes those of the package would hide.
      imports.add(qualified);
    }
    return meaning == null || meaning.equals(qualified) ? simpleName : qualified;
  }

  String type(Class<?> topLevel) {
    return type(topLevel.getPackageName(), topLevel.getSimpleName());
  }

  String type(TypeElement type) {
    Element outer = requireNonNull(type.getEnclosingElement());
    String name = type.getSimpleName().toString();
    return outer instanceof PackageElement owner
        ? type(owner.getQualifiedName().toString(), name)
        : type((TypeElement) outer) + "." + name;
  }

  /** Spells a type without its annotations. */
  String type(TypeMirror type) {
    return switch (type.getKind()) {
      case ARRAY -> type(ElementNames.component(type)) + "[]";
      case DECLARED, ERROR -> declared((DeclaredType) type);
      case TYPEVAR -> ((TypeVariable) type).asElement().getSimpleName().toString();
      case WILDCARD -> wildcard((WildcardType) type);
      default -> type.getKind().name().toLowerCase(Locale.ROOT);
    };
  }

  String types(List<? extends TypeMirror> types, String separator) {
    StringJoiner text = new StringJoiner(separator);
    for (TypeMirror type : types) {
      text.add(type(type));
    }
    return text.toString();
  }

  private String declared(DeclaredType type) {
    TypeElement element = ElementNames.declaration(type);
    String name =
        type.getEnclosingType().getKind() == TypeKind.DECLARED
            ? type(type.getEnclosingType()) + "." + element.getSimpleName()
            : type(element);
    List<? extends TypeMirror> arguments = type.getTypeArguments();
    return arguments.isEmpty() ? name : name + "<" + types(arguments, ", ") + ">";
  }

  private String wildcard(WildcardType type) {
    if (type.getExtendsBound() != null) {
      return "? extends " + type(type.getExtendsBound());
    }
    return type.getSuperBound() == null ? "?" : "? super " + type(type.getSuperBound());
  }

  JavaFile line(String text) {
    if (!text.isEmpty()) {
      for (int i = 0; i < depth; i++) {
        body.append("  ");
      }
    }
    body.append(text).append('\n');
    return this;
  }

  JavaFile begin(String head) {
    line(head + " {");
    depth++;
    return this;
  }

  JavaFile next(String head) {
    depth--;
    return begin("} " + head);
  }

  JavaFile end() {
    return end("");
  }

  JavaFile end(String rest) {
    depth--;
    return line("}" + rest);
  }

  /** Writes a comment of one sentence, and then its tags. */
  JavaFile javadoc(String sentence, List<String> tags) {
    if (tags.isEmpty()) {
      return line("/** " + sentence + " */");
    }
    line("/**").line(" * " + sentence).line(" *");
    for (String tag : tags) {
      line(" * " + tag);
    }
    return line(" */");
  }

  /** Other tools take "all" for each of their checks, but javac wants its own by name. */
  JavaFile suppressWarnings(String... javacLints) {
    StringJoiner names = new StringJoiner("\", \"", "({\"", "\"})").add("all");
    for (String lint : javacLints) {
      names.add(lint);
    }
    return line("@" + type(SuppressWarnings.class) + names);
  }

  String text() {
    StringBuilder source = new StringBuilder("// Generated by Kiln. Do not edit.\n");
    if (!packageName.isEmpty()) {
      source.append("package ").append(packageName).append(";\n");
    }
    source.append('\n');
    for (String name : imports) {
      source.append("import ").append(name).append(";\n");
    }
    return ascii(source.append('\n').append(body).toString());
  }

  private static String ascii(String source) {
    StringBuilder ascii = new StringBuilder(source.length());
    int copied = 0;
    char[] characters = source.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      if (characters[i] >= 0x7f) {
        ascii.append(source.substring(copied, i));
        ascii.append("\\u").append(HexFormat.of().toHexDigits(characters[i]));
        copied = i + 1;
      }
    }
    return ascii.append(source.substring(copied)).toString();
  }
}
