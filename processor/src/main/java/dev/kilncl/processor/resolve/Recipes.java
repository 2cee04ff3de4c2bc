package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds the ingredients of each {@link Recipe} as a record of its own. */
final class Recipes {
  private final Map<Recipe, String> names = new HashMap<>();
  private final Map<String, Recipe> byName = new HashMap<>();

  /** Returns null for any other type. */
  @Nullable Recipe of(Type type) {
    return type instanceof RecordType record ? byName.get(record.name()) : null;
  }

  boolean isPart(Type type) {
    Recipe recipe = of(type);
    return recipe != null && recipe.path() != null;
  }

  Expr.Construct value(Recipe recipe, List<Expr> ingredients) {
    // No class has such a name.
    String name = names.computeIfAbsent(recipe, unused -> "made " + names.size());
    byName.put(name, recipe);
    List<RecordType.Component> components = new ArrayList<>();
    ingredients.forEach(
        part -> components.add(new RecordType.Component("part" + components.size(), part.type())));
    return new Expr.Construct(
        new RecordType(name, List.copyOf(components)), List.copyOf(ingredients));
  }

  /** The same for a text or an exception, which cannot be kept in a slot. */
  Expr make(Recipe recipe, List<Expr> ingredients, Position at) {
    Expr.Construct value = value(recipe, ingredients);
    if (NewObjects.isEndless(value.type())) {
      throw new Refusal(
          Code.OBJECT,
          "This "
              + Classes.display(recipe.className())
              + " grows in a loop, and has no bounded form on a device",
          at);
    }
    return value;
  }
}
