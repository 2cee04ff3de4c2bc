package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A loop that every work-item runs equally often, if at all, and whose rounds do not depend on each
 * other through arrays.
 *
 * @param rounds how many it has
 * @param test the launches for which all this holds
 * @param alongRows how many of its accesses move to the next element with each round, and far with
 *     the index in question
 * @param downColumns how many do the opposite
 */
public record Iterations(Term rounds, Term test, int alongRows, int downColumns) {
  private static final int MOST_ROUNDS = 1 << 30;
  private static final int NEAR = 4;

  /** Returns null for any other loop. It must stand in the traced kernel's own function. */
  @SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
  public static @Nullable Iterations of(Trace trace, Stmt.Loop node, int index) {
    Loop loop = trace.loops.stream().filter(each -> each.node == node).findFirst().orElse(null);
    Term rounds = loop == null ? null : rounds(trace, loop);
    if (loop == null || rounds == null) {
      return null;
    }
    Terms terms = trace.terms;
    Term test =
        terms.and(terms.le(rounds, MOST_ROUNDS), ends(trace, requireNonNull(loop.test), rounds));
    Term longest = terms.constant(0);
    List<Access> inside =
        trace.accesses.stream().filter(a -> a.place.loops().contains(loop)).toList();
    int alongRows = 0;
    int downColumns = 0;
    for (Access access : inside) {
      Map<Symbol, Term> factors = trace.forms.of(access.element).factors();
      Term step = factors.getOrDefault(loop.round, terms.constant(0));
      Term across = factors.getOrDefault(trace.space.coordinates.get(index), terms.constant(0));
      if (access.isStore()) {
        if (!isAlone(access, inside, factors.keySet(), loop)) {
          return null;
        }
        test = terms.and(test, terms.not(terms.eq(step, terms.constant(0))));
      }
      if (access.array.depth() == 1 && access.parameter() >= 0 && !step.is(0) && !across.is(0)) {
        alongRows += isNear(step) && !isNear(across) ? 1 : 0;
        downColumns += isNear(across) && !isNear(step) ? 1 : 0;
        for (Origin origin :
            ((ArrayType) trace.kernel.argument(access.parameter())).allOrigins().toList()) {
          longest = terms.max(longest, terms.length(origin));
        }
      }
    }
    // Work-items that skip the loop still wait for its rounds, so those must not be absurdly many.
    test = terms.and(test, longest.is(0) ? terms.le(rounds, 1 << 16) : terms.le(rounds, longest));
    return test.is(0) ? null : new Iterations(rounds, test, alongRows, downColumns);
  }

  /** Whether elements so far apart mostly share a line of a cache. */
  public static boolean isNear(Term stride) {
    return stride.isConstant() && Math.abs(stride.min()) <= NEAR;
  }

  /**
   * Whether a store's element is all that its round touches of the array, and moves only with it.
   */
  private static boolean isAlone(Access store, List<Access> inside, Set<Symbol> atoms, Loop loop) {
    return !store.element.isLoaded
        && atoms.stream().allMatch(atom -> atom == loop.round || atom.depth < loop.round.depth)
        && inside.stream()
            .allMatch(other -> !other.sharesOrigin(store) || other.hasElementOf(store));
  }

  /** Returns null unless the host knows how often a loop runs, taking its counter not to wrap. */
  static @Nullable Term rounds(Trace trace, Loop loop) {
    Symbol test = loop.test;
    if (test == null || test.left().type != Primitive.INT) {
      return null;
    }
    Terms terms = trace.terms;
    Term first = trace.host.uniform(test.left().left());
    Term step = trace.host.uniform(test.left().right());
    Term bound = trace.host.uniform(test.right());
    boolean rises = test.is(Operator.LESS) || test.is(Operator.LESS_OR_EQUAL);
    if (first == null
        || bound == null
        || step == null
        || !step.isConstant()
        || step.is(0)
        || rises != step.min() > 0) {
      return null;
    }
    boolean isStrict = test.is(Operator.LESS) || test.is(Operator.GREATER);
    long size = Math.abs(step.min());
    Term distance = rises ? terms.sub(bound, first) : terms.sub(first, bound);
    Term covered = terms.max(terms.constant(0), terms.add(distance, isStrict ? size - 1 : size));
    return terms.div(covered, terms.constant(size));
  }

  /** Whether the counter is still an {@code int} after so many rounds. */
  private static Term ends(Trace trace, Symbol test, Term rounds) {
    Terms terms = trace.terms;
    Term first = requireNonNull(trace.host.uniform(test.left().left()));
    Term step = requireNonNull(trace.host.uniform(test.left().right()));
    Term last = terms.add(first, terms.mul(rounds, step));
    return terms.eq(last, terms.wrap(last));
  }
}
