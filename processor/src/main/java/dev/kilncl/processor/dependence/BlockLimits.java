package dev.kilncl.processor.dependence;

import dev.kilncl.processor.dependence.LinearForms.Form;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The upper limits at a place in a block of work, such as the two in {@code k < min(from + size,
 * n)}. Unlike {@link Bounds} they take it that nothing overflows, so they must prove no check.
 */
final class BlockLimits {
  private static final int MOST = 16;

  /** Each is at most 0. */
  private final List<Form> sums = new ArrayList<>();

  private final Trace trace;
  private final Terms terms;

  BlockLimits(Trace trace, Place place) {
    this.trace = trace;
    terms = trace.terms;
    for (Place.Literal literal : place.literals()) {
      Symbol test = literal.condition();
      if (test.isComparison() && !test.operator().isEquality() && test.left().isInteger()) {
        Operator order = literal.holds() ? test.operator() : test.operator().inverse();
        int small = rises(order) ? 0 : 1;
        int gap = order == Operator.LESS || order == Operator.GREATER ? 1 : 0;
        add(test.operands.get(small), test.operands.get(1 - small), gap);
      }
    }
  }

  private static boolean rises(Operator order) {
    return order == Operator.LESS || order == Operator.LESS_OR_EQUAL;
  }

  private void add(Symbol small, Symbol large, int gap) {
    if (sums.size() == MOST || large.isDeep()) {
      return;
    } else if (large.kind == Symbol.Kind.CONVERSION && large.left().isInteger()) {
      add(small, large.left(), gap);
    } else if (large.is(Operator.MIN) || (large.kind == Symbol.Kind.CHOICE && isMinimum(large))) {
      int count = large.operands.size();
      large.operands.subList(count - 2, count).forEach(side -> add(small, side, gap));
    } else {
      Form sum =
          trace.forms.exactSum(trace.forms.of(small), trace.forms.of(large), terms.constant(-1));
      sums.add(new Form(terms.add(sum.constant(), gap), sum.factors()));
    }
  }

  private static boolean isMinimum(Symbol choice) {
    Symbol test = choice.left();
    if (!test.isComparison() || test.operator().isEquality()) {
      return false;
    }
    int small = rises(test.operator()) ? 0 : 1;
    return choice.operands.get(1) == test.operands.get(small)
        && choice.operands.get(2) == test.operands.get(1 - small);
  }

  /** Lowers what is known of the highest value of an atom. */
  Term highest(Symbol atom, Term known) {
    Term high = known;
    for (Form sum : sums) {
      Term factor = sum.factors().get(atom);
      if (factor != null && factor.min() > 0 && sum.factors().size() == 1) {
        high = terms.min(high, terms.floorDiv(highest(sum), factor));
      }
    }
    return high;
  }

  /** The most that a limit lets its atoms sum to, with their factors. */
  Term highest(Form limit) {
    return terms.sub(terms.constant(0), limit.constant());
  }

  /** The limits on several atoms of an index together, each with the stride that it has there. */
  List<Form> within(Form index) {
    List<Form> found = new ArrayList<>();
    for (Form sum : sums) {
      boolean isPart = sum.factors().size() > 1;
      for (Map.Entry<Symbol, Term> part : index.factors().entrySet()) {
        boolean isIn = sum.factors().get(part.getKey()) == part.getValue();
        isPart &= isIn == sum.factors().containsValue(part.getValue());
      }
      if (isPart && index.factors().entrySet().containsAll(sum.factors().entrySet())) {
        found.add(sum);
      }
    }
    return found;
  }
}
