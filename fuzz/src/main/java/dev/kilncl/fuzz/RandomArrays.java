package dev.kilncl.fuzz;

import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a kernel's array arguments. A search for an edge asks for the same ones many times. */
final class RandomArrays {
  private record Recipe(Class<?> type, long seed, boolean calm) {}

  private final Map<Recipe, Object> longest = new HashMap<>();

  /** Returns a new array that equals what {@link Values#array} gives. */
  Object get(Class<?> type, List<Long> lengths, long seed, boolean calm) {
    if (lengths.size() > 1) {
      return Values.array(type, lengths, seed, calm);
    }
    int length = Math.toIntExact(lengths.get(0));
    Object known =
        longest.compute(
            new Recipe(type, seed, calm),
            (recipe, array) ->
                array != null && Array.getLength(array) >= length
                    ? array
                    : Values.array(type, lengths, seed, calm));
    return Values.range(known, 0, length);
  }
}
