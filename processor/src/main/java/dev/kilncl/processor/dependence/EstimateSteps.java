package dev.kilncl.processor.dependence;

import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells the runtime how much work an index is. */
public final class EstimateSteps {
  /** Stands for a number of rounds about which nothing is known. */
  private static final int USUAL_ROUNDS = 16;

  private EstimateSteps() {}

  /** About how many rounds the longest nest of loops that touches an array has. */
  public static Term run(Trace trace) {
    Terms terms = trace.terms;
    Term most = terms.constant(1);
    Set<List<Loop>> nests = new LinkedHashSet<>();
    trace.accesses.forEach(access -> nests.add(access.place.loops()));
    for (List<Loop> nest : nests) {
      Term product = terms.constant(1);
      for (Loop loop : nest) {
        Term rounds = Iterations.rounds(trace, loop);
        product = terms.mul(product, rounds == null ? guess(trace, loop) : rounds);
      }
      most = terms.max(most, product);
    }
    return most;
  }

  /**
   * A loop from or to an index is taken to run half as often as that has values, and one that walks
   * an array from a place that it has loaded to have an even share.
   */
  private static Term guess(Trace trace, Loop loop) {
    Terms terms = trace.terms;
    if (loop.test != null) {
      LinearForms.Form length =
          trace.forms.exactSum(
              trace.forms.of(loop.test.right()),
              trace.forms.of(loop.test.left().left()),
              terms.constant(-1));
      for (int index = 0; index < trace.kernel.spec().indexCount(); index++) {
        if (length.factors().containsKey(trace.space.coordinates.get(index))) {
          return terms.div(trace.space.extents.get(index), terms.constant(2));
        }
      }
    }
    for (Access access : trace.accesses) {
      Map<Symbol, Term> factors = trace.forms.of(access.element).factors();
      Term step = factors.get(loop.round);
      if (step != null
          && step.is(1)
          && access.parameter() >= 0
          && trace.kernel.spec().indexCount() == 1
          && factors.keySet().stream().anyMatch(atom -> atom.isLoaded)) {
        Term length = terms.length(access.array.origins().get(0));
        return terms.div(length, trace.space.extents.get(0));
      }
    }
    return terms.constant(USUAL_ROUNDS);
  }
}
