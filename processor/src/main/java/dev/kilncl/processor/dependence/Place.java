package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Operator;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * When a work-item gets to a place, unless the launch faults.
 *
 * @param guard conditions that all hold exactly then, given that it has got to the loops' rounds
 * @param loops those around the place, outermost first
 */
record Place(List<Symbol> guard, List<Loop> loops) {

  Place where(Symbol condition) {
    if (condition.is(1)) {
      return this;
    }
    List<Symbol> longer = new ArrayList<>(guard);
    longer.add(condition);
    return new Place(longer, loops);
  }

  Place in(Loop loop) {
    List<Loop> deeper = new ArrayList<>(loops);
    deeper.add(loop);
    return new Place(guard, deeper);
  }

  /** A condition that is no conjunction, and whether it holds. */
  record Literal(Symbol condition, boolean holds) {}

  List<Literal> literals() {
    Set<Literal> literals = new LinkedHashSet<>();
    for (Symbol condition : guard) {
      split(condition, true, literals);
    }
    return List.copyOf(literals);
  }

  private static void split(Symbol condition, boolean holds, Set<Literal> out) {
    boolean isChoice = condition.kind == Symbol.Kind.CHOICE && !condition.isDeep();
    if (condition.is(Operator.NOT)) {
      split(condition.left(), !holds, out);
    } else if (condition.is(holds ? Operator.AND : Operator.OR) && !condition.isDeep()) {
      split(condition.left(), holds, out);
      split(condition.right(), holds, out);
    } else if (isChoice && condition.operands.get(2).is(holds ? 0 : 1)) {
      split(condition.left(), true, out);
      split(condition.right(), holds, out);
    } else if (isChoice && condition.right().is(holds ? 0 : 1)) {
      split(condition.left(), false, out);
      split(condition.operands.get(2), holds, out);
    } else {
      out.add(new Literal(condition, holds));
    }
  }
}
