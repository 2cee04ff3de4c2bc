package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A loop whose rounds do not depend on each other through arrays.
 *
 * @param rounds how many it has in every work-item that runs it, or null if the host cannot tell
 * @param first its counter's first value, if the host knows the rounds
 * @param test the launches for which all this holds
 * @param alongRows how many of its accesses move to the next element with each round, and far with
 *     the index in question
 * @param downColumns how many do the opposite
 * @param bytes how many those load in a round
 */
public record Iterations(
    @Nullable Term rounds,
    @Nullable Term first,
    Term test,
    int alongRows,
    int downColumns,
    int bytes,
    Runs runs) {
  private static final int MOST_ROUNDS = 1 << 30;
  private static final int MOST_OUTER_ROUNDS = 1 << 16;
  private static final int NEAR = 4;

  /** Returns null for any other loop. It must stand in the traced kernel's own function. */
  public static @Nullable Iterations of(Trace trace, Stmt.Loop node, int index) {
    Loop loop = find(trace, node);
    if (loop == null) {
      return null;
    }
    Terms terms = trace.terms;
    Term test = terms.constant(1);
    Term longest = terms.constant(0);
    List<Access> inside =
        trace.accesses.stream().filter(a -> a.place.loops().contains(loop)).toList();
    List<Access> moving = new ArrayList<>();
    Map<Integer, Integer> loaded = new HashMap<>();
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
      if (access.array.depth() > 1 || access.parameter() < 0 || step.is(0)) {
        continue;
      }
      moving.add(access);
      boolean jumps =
          across.is(0)
              && factors.keySet().stream().anyMatch(a -> isLookedUp(trace, a, loop, index));
      if (jumps || !across.is(0)) {
        alongRows += isNear(step) && (jumps || !isNear(across)) ? 1 : 0;
        downColumns += !jumps && isNear(across) && !isNear(step) ? 1 : 0;
        loaded.put(access.parameter(), access.isLoad() ? access.array.element().bytes() : 0);
        for (Origin origin :
            ((ArrayType) trace.kernel.argument(access.parameter())).allOrigins().toList()) {
          longest = terms.max(longest, terms.length(origin));
        }
      }
    }
    int bytes = loaded.values().stream().mapToInt(Integer::intValue).sum();
    Term rounds = rounds(trace, loop);
    Term first = null;
    Runs runs = Runs.NONE;
    if (rounds != null) {
      first = trace.host.uniform(requireNonNull(loop.test).left().left());
      test = terms.and(test, terms.le(rounds, MOST_ROUNDS));
      test = terms.and(test, ends(trace, requireNonNull(loop.test), rounds));
      // Work-items that skip the loop still wait for its rounds, so those must not be absurdly
      // many.
      test = terms.and(test, longest.is(0) ? terms.le(rounds, 1 << 16) : terms.le(rounds, longest));
      boolean isPlain = requireNonNull(first).is(0) && loop.test.left().right().is(1);
      runs = isPlain ? Runs.of(trace, moving, loop.round).dividing(rounds) : Runs.NONE;
    }
    return test.is(0)
        ? null
        : new Iterations(rounds, first, test, alongRows, downColumns, bytes, runs);
  }

  /**
   * Whether a part of an address is an element that an index has loaded for itself before a loop.
   */
  private static boolean isLookedUp(Trace trace, Symbol atom, Loop loop, int index) {
    Collection<Symbol> parts = atom.isLoaded ? Symbols.below(List.of(atom)) : List.of();
    return atom.depth < loop.round.depth
        && trace.accesses.stream()
            .anyMatch(
                load ->
                    load.isLoad()
                        && parts.contains(load.value)
                        && !trace.affine(load).strides().get(index).is(0));
  }

  /**
   * The same for a loop whose rounds stay in order, if the host knows how many they are. It counts
   * no access.
   */
  public static @Nullable Iterations inOrder(Trace trace, Stmt.Loop node) {
    Loop loop = find(trace, node);
    Term rounds = loop == null ? null : rounds(trace, loop);
    if (loop == null || rounds == null) {
      return null;
    }
    Term test =
        trace.terms.and(
            trace.terms.le(rounds, MOST_OUTER_ROUNDS),
            ends(trace, requireNonNull(loop.test), rounds));
    return new Iterations(rounds, null, test, 0, 0, 0, Runs.NONE);
  }

  @SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
  private static @Nullable Loop find(Trace trace, Stmt.Loop node) {
    return trace.loops.stream().filter(each -> each.node == node).findFirst().orElse(null);
  }

  /** Whether elements so far apart mostly share a line of a cache. */
  public static boolean isNear(Term stride) {
    return stride.isConstant() && Math.abs(stride.min()) <= NEAR;
  }

  /**
   * Whether a store's element is all that its round touches of the array, and moves only with it.
   */
  private static boolean isAlone(Access store, List<Access> inside, Set<Symbol> atoms, Loop loop) {
    return atoms.stream().allMatch(atom -> atom == loop.round || atom.depth < loop.round.depth)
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
