package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Proves bounds checks from the {@link Bounds} of their indices, where conditions relate values.
 */
public final class RelationalProofs {
  /** So many choices in an index are followed down both sides. */
  private static final int MOST_CHOICES = 2;

  /** Beyond so many checks, the time goes to a kernel that is no simple loop anyway. */
  private static final int MOST_CHECKS = 256;

  private final Trace trace;
  private final Terms terms;

  private RelationalProofs(Trace trace) {
    this.trace = trace;
    terms = trace.terms;
  }

  /**
   * Returns, by the identity of a check's node, a condition on the launch under which it never
   * fails. A helper's check is among them only if each of its visits has one.
   *
   * @param isProved whether a check needs no condition at all
   * @param hasTest whether the ranges of single variables have given it one, which is then bettered
   *     only where that seems possible
   */
  public static IdentityHashMap<Node, Term> run(
      Trace trace, Predicate<Node> isProved, Predicate<Node> hasTest) {
    RelationalProofs pass = new RelationalProofs(trace);
    IdentityHashMap<Node, Term> conditions = new IdentityHashMap<>();
    if (trace.checks.size() > MOST_CHECKS) {
      return conditions;
    }
    for (Trace.Check check : trace.checks) {
      if (!isProved.test(check.node()) && (!hasTest.test(check.node()) || pass.mayGain(check))) {
        conditions.put(check.node(), trace.terms.constant(1));
      }
    }
    for (Trace.Check check : trace.checks) {
      Term before = conditions.get(check.node());
      Term own =
          before == null ? null : pass.prove(check, check.index(), check.place(), MOST_CHOICES);
      if (before == null || own == null || own.is(0)) {
        conditions.remove(check.node());
      } else {
        conditions.put(check.node(), trace.terms.and(before, own));
      }
    }
    return conditions;
  }

  private boolean mayGain(Trace.Check check) {
    if (check.index().isLoaded) {
      return false;
    }
    for (Symbol part : Symbols.below(List.of(check.index()))) {
      if (part.kind == Symbol.Kind.CHOICE) {
        return true;
      }
    }
    for (Symbol condition : check.place().guard()) {
      if (condition.varies
          && condition.depth == 0
          && (trace.keepsConditions
              || trace.kernel.spec().isGroup()
              || !condition.isComparison())) {
        return true;
      }
    }
    return trace.keepsConditions || trace.bounds(check.place()).isRelational;
  }

  private @Nullable Term prove(Trace.Check check, Symbol index, Place place, int choices) {
    Term length = trace.host.uniform(check.length());
    if (index.isLoaded || length == null) {
      return null;
    }
    for (Symbol atom : trace.forms.of(index).factors().keySet()) {
      if (atom.kind == Symbol.Kind.CHOICE && choices > 0) {
        Symbol condition = atom.left();
        Term first =
            prove(check, replace(index, atom, atom.right()), place.where(condition), choices - 1);
        Term second =
            prove(
                check,
                replace(index, atom, atom.operands.get(2)),
                place.where(trace.symbols.not(condition)),
                choices - 1);
        return first == null || second == null ? null : terms.and(first, second);
      }
    }
    Bounds bounds = trace.bounds(place);
    Bounds.Range range = bounds.isBounded(index) ? bounds.ofSum(index) : null;
    if (range == null) {
      return null;
    }
    Term inside =
        terms.and(
            terms.le(0, range.low()), terms.le(range.high(), terms.add(length, -check.span())));
    return terms.implies(bounds.reached, inside);
  }

  /** Returns a value with the sum of {@code index}, but for one atom. */
  private Symbol replace(Symbol index, Symbol atom, Symbol value) {
    Symbols symbols = trace.symbols;
    Term factor = requireNonNull(trace.forms.of(index).factors().get(atom));
    Symbol change = symbols.apply(Operator.SUBTRACT, value, atom);
    return symbols.apply(
        Operator.ADD,
        index,
        symbols.apply(Operator.MULTIPLY, change, symbols.known(atom.type, factor)));
  }
}
