package dev.kilncl.processor.dependence;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.TermTable;
import dev.kilncl.runtime.internal.term.Access.Kind;
import dev.kilncl.runtime.internal.term.Dependences;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The accesses that a kernel certainly makes, as terms in which the host can look for a race. The
 * descriptor's {@code access} lines are these.
 *
 * @param extents those of a work-item's coordinates
 * @param unordered how many of the first coordinates tell work-items that nothing puts in order
 * @param apart by array parameter, when its own accesses need no search
 */
public record Conflicts(
    List<Term> extents, int unordered, Map<Integer, Term> apart, List<Certain> accesses) {

  /**
   * One access.
   *
   * @param effect for a write, a digest of what its value is made from. For an update, a constant
   *     that it shares with those that may run beside it
   */
  public record Certain(Access access, Kind kind, Term element, Term guard, Term effect) {}

  /** When no work-item touches an element of an array parameter that another one writes. */
  public static Term apart(Trace trace, Sharing sharing, int parameter) {
    return FindConflicts.apart(trace, sharing, parameter);
  }

  /** Numbers the terms, and returns the same as the runtime reads it. */
  public Dependences numbered(TermTable table) {
    List<Integer> sizes = new ArrayList<>();
    Map<Integer, Integer> tests = new TreeMap<>();
    List<dev.kilncl.runtime.internal.term.Access> all = new ArrayList<>();
    apart.forEach((parameter, test) -> tests.put(parameter, table.number(test)));
    for (Term extent : extents) {
      sizes.add(table.number(extent));
    }
    for (Certain each : accesses) {
      Position at = each.access.source.position();
      all.add(
          new dev.kilncl.runtime.internal.term.Access(
              each.access.parameter(),
              each.kind,
              table.number(each.element),
              table.number(each.guard),
              each.kind == Kind.WRITE ? table.number(each.effect) : (int) each.effect.min(),
              at.file(),
              at.line()));
    }
    return new Dependences(sizes, unordered, tests, all);
  }
}
