package dev.kilncl.processor.resolve;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.heap.ObjectLayout;
import dev.kilncl.processor.heap.Tags;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Type;
import java.util.HashMap;
import java.util.Map;

/** What is known of a kernel beyond its variables. It only grows, from one round to the next. */
final class Findings {
  final Map<ObjectType, ObjectLayout> layouts = new HashMap<>();
  final Tags tags = new Tags();
  final Recipes recipes = new Recipes();
  final Map<String, CallPath> roots = new HashMap<>();
  int paths;

  /** Whether code of this round has relied on a type that has grown since. */
  boolean hasGrown;

  ObjectLayout layout(ObjectType type) {
    return requireNonNull(layouts.get(type));
  }

  /** Returns a type that also holds another, and notes if that is more. */
  Type widen(Type known, Type more) {
    Type wider = known.join(more);
    hasGrown |= !wider.equals(known);
    return wider;
  }
}
