package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.element.ElementType;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;

/** Reads a {@link Recipe}, and deals out the details to its parts. */
final class RecipeParser {
  private static final int MAX_DEPTH = 200;

  private final Line line;
  private int details;

  private RecipeParser(Line line) {
    this.line = line;
  }

  static Recipe read(Line line) {
    RecipeParser parser = new RecipeParser(line);
    Recipe recipe = parser.recipe(0);
    line.require(parser.details <= Recipe.MAX_DETAILS, "an exception has too many details");
    return recipe;
  }

  /** Reads the short form: a class, and perhaps its constructor's one parameter and its text. */
  static Recipe readConstant(Line line) {
    String exception = line.text();
    if (!line.hasNext()) {
      return new Recipe(Recipe.Kind.NEW, List.of(exception, "()V"), 0, List.of());
    }
    String descriptor = "(L" + line.text().replace('.', '/') + ";)V";
    Recipe text = new Recipe(Recipe.Kind.TEXT, List.of(line.text()), 0, List.of());
    return new Recipe(Recipe.Kind.NEW, List.of(exception, descriptor), 0, List.of(text));
  }

  private Recipe recipe(int depth) {
    line.require(depth < MAX_DEPTH, "an exception is nested too deeply");
    int first = details;
    for (ElementType type : ElementType.values()) {
      if (line.accept(type.javaType().getName())) {
        details += type.bytes() > Integer.BYTES ? 2 : 1;
        return new Recipe(Recipe.Kind.PRIMITIVE, List.of(type.name()), first, List.of());
      }
    }
    Recipe.Kind kind = line.choice(line.word(), Recipe.Kind.values());
    List<String> words = new ArrayList<>();
    while (words.size() < kind.words) {
      words.add(line.text());
    }
    int count =
        switch (kind) {
          case NEW, CALL -> arguments(words);
          case INVOKE -> arguments(words) + 1;
          case ARRAY, CONCAT, CHOICE -> line.natural();
          default -> 0;
        };
    details += kind == Recipe.Kind.ENUM || kind == Recipe.Kind.CHOICE ? 1 : 0;
    List<Recipe> parts = new ArrayList<>();
    while (parts.size() < count) {
      if (kind == Recipe.Kind.CHOICE) {
        words.add(line.word());
      }
      parts.add(recipe(depth + 1));
    }
    return new Recipe(kind, List.copyOf(words), first, List.copyOf(parts));
  }

  private int arguments(List<String> words) {
    try {
      return MethodTypeDesc.ofDescriptor(words.get(words.size() - 1)).parameterCount();
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw line.damaged("a method's descriptor is malformed");
    }
  }
}
