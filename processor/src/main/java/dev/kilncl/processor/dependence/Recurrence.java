package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store in a loop whose element the next round loads, as in {@code y[k] = y[k - 1] + x[k]}. The
 * loop touches the array in no other way.
 *
 * @param loads they come before the store
 * @param test the launches for which this holds
 */
public record Recurrence(Stmt.Loop loop, Access store, List<Access> loads, Term test) {
  /** Finds those in the loops that are run from one place only. */
  @SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
  public static List<Recurrence> find(Trace trace) {
    List<Recurrence> found = new ArrayList<>();
    for (Access store : trace.accesses) {
      List<Loop> loops = store.place.loops();
      Loop loop =
          store.isStore() && store.parameter() >= 0 && !loops.isEmpty()
              ? loops.get(loops.size() - 1)
              : null;
      if (loop != null
          && trace.loops.stream().filter(other -> other.node == loop.node).count() == 1) {
        Optional.ofNullable(of(trace, loop, store)).ifPresent(found::add);
      }
    }
    return found;
  }

  @SuppressWarnings("ReferenceEquality") // A visit is one object.
  private static @Nullable Recurrence of(Trace trace, Loop loop, Access store) {
    Terms terms = trace.terms;
    LinearForms.Form stored = trace.forms.of(store.element);
    Term step = stored.factors().get(loop.round);
    if (step == null
        || stored.factors().keySet().stream()
            .anyMatch(
                atom -> atom != loop.round && (atom.depth >= loop.round.depth || atom.isLoaded))) {
      return null;
    }
    List<Access> loads = new ArrayList<>();
    Term test = terms.constant(1);
    for (Access other : trace.accesses) {
      if (other != store
          && other.place.loops().contains(loop)
          && other.sharesOrigin(store)
          && other.array.depth() == 1) {
        LinearForms.Form loaded = trace.forms.of(other.element);
        if (!other.isLoad()
            || other.number > store.number
            || other.element == store.element
            || other.parameter() < 0
            || !other.place.loops().equals(store.place.loops())
            || !loaded.factors().equals(stored.factors())) {
          return null;
        }
        loads.add(other);
        test = terms.and(test, terms.eq(terms.add(loaded.constant(), step), stored.constant()));
      }
    }
    return loads.isEmpty() || test.is(0) ? null : new Recurrence(loop.node, store, loads, test);
  }
}
