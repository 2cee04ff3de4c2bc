package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.element.ValueType;

/** Folds the results of one launch as a tree, whose shape depends only on their number. */
public sealed interface Reducer permits Combiner, Fold {
  ValueType type();

  void addBoxed(Object value);

  /** Returns the fold of the values so far, and starts anew. */
  Object takeBoxed();

  /** Returns a reducer like this one, without values. */
  Reducer fresh();
}
