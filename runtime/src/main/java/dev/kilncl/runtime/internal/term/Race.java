package dev.kilncl.runtime.internal.term;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Two work-items that touch one element, where it matters which comes first.
 *
 * @param element its number among those of the first access's array
 */
public record Race(Side first, Side second, long element) {
  /** An access, and the coordinates of the work-item that makes it. */
  public record Side(Access access, List<Long> coordinates) {
    private String describe(String what, List<Integer> group) {
      List<String> ids = new ArrayList<>();
      int count = group.isEmpty() ? coordinates.size() : coordinates.size() / 2;
      for (int d = 0; d < count; d++) {
        long id = coordinates.get(d);
        if (d < group.size()) {
          id = id * group.get(d) + coordinates.get(count + d);
        }
        ids.add(Long.toString(id));
      }
      while (!group.isEmpty() && ids.size() > group.size() && ids.get(ids.size() - 1).equals("0")) {
        ids.remove(ids.size() - 1);
      }
      return (group.isEmpty() ? "index " : "work-item ")
          + (ids.size() == 1 ? ids.get(0) : "(" + String.join(", ", ids) + ")")
          + " "
          + access.kind().name().toLowerCase(Locale.ROOT)
          + "s "
          + what
          + " at "
          + access.file()
          + ":"
          + access.line();
    }
  }

  /** Names the element, given the name of the first access's array and how many axes it has. */
  public String describeElement(String array, int axes, Terms.Inputs inputs) {
    String indices = "";
    long rest = element;
    for (int axis = axes - 1; axis > 0; axis--) {
      int length = Math.max(1, inputs.inner(first.access.parameter(), axis));
      indices = "[" + rest % length + "]" + indices;
      rest /= length;
    }
    return "element " + (axes > 1 ? "[" + rest + "]" + indices : rest) + " of " + array;
  }

  /**
   * Returns a sentence without its full stop, given that and the name of the second access's array.
   *
   * @param group the size of a group in each dimension that is given, or none for an index kernel
   */
  public String describe(String place, String secondArray, List<Integer> group) {
    boolean isOne = first.access.parameter() == second.access.parameter();
    return "The result depends on which work-item comes first: "
        + first.describe(place, group)
        + ", and "
        + second.describe(isOne ? "it" : "it through " + secondArray, group);
  }
}
