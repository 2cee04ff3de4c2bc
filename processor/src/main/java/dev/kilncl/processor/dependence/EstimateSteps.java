package dev.kilncl.processor.dependence;

import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Tells the runtime how much work an index is. */
public final class EstimateSteps {
  /** Stands for a number of rounds that comes from data. */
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
        product = terms.mul(product, rounds == null ? terms.constant(USUAL_ROUNDS) : rounds);
      }
      most = terms.max(most, product);
    }
    return most;
  }
}
