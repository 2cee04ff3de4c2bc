package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The paths that lead to one point of a function, and what its changing variables hold there. */
final class State {
  Place place;
  final Map<Variable, Symbol> variables;

  /** Whether all the paths have jumped away. */
  boolean hasLeft;

  /** Whether they all end in a fault. They then bring no values, and narrow no later guard. */
  boolean hasFaulted;

  State(Place place, Map<Variable, Symbol> variables) {
    this.place = place;
    this.variables = variables;
  }

  boolean isLive() {
    return !hasLeft && !hasFaulted;
  }

  /** The paths of this state on which a condition holds. */
  State where(Symbol condition) {
    State narrower = new State(place.where(condition), new HashMap<>(variables));
    narrower.hasLeft = hasLeft || condition.is(0);
    narrower.hasFaulted = hasFaulted;
    return narrower;
  }

  void become(State other) {
    place = other.place;
    hasLeft = other.hasLeft;
    hasFaulted = other.hasFaulted;
    variables.clear();
    variables.putAll(other.variables);
  }

  /** Adds other paths, in the same loops. */
  void join(State other, Symbols symbols) {
    if (hasLeft || other.hasLeft) {
      if (hasLeft) {
        become(other);
      }
      return;
    }
    List<Symbol> mine = place.guard();
    List<Symbol> theirs = other.place.guard();
    int shared = 0;
    while (shared < Math.min(mine.size(), theirs.size())
        && mine.get(shared) == theirs.get(shared)) {
      shared++;
    }
    Symbol here = symbols.all(mine.subList(shared, mine.size()));
    Symbol there = symbols.all(theirs.subList(shared, theirs.size()));
    Place common = new Place(mine.subList(0, shared), place.loops());
    if (hasFaulted) {
      become(other);
    } else if (!other.hasFaulted) {
      variables.keySet().retainAll(other.variables.keySet());
      for (Map.Entry<Variable, Symbol> each : variables.entrySet()) {
        Symbol value = requireNonNull(other.variables.get(each.getKey()));
        each.setValue(
            here.is(1)
                ? symbols.choose(there, value, each.getValue())
                : symbols.choose(here, each.getValue(), value));
      }
    }
    boolean isWhole = here.is(1) || there.is(1) || symbols.not(here) == there;
    place = isWhole ? common : common.where(symbols.either(here, there));
  }
}
