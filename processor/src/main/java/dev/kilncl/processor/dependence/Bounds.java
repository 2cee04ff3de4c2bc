package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.LinearForms.Form;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a launch and the conditions at a place say about the range of a sum. Unlike the ranges of
 * single variables, it sees that {@code 2 * i < n} bounds {@code i}, and {@code k <= i} bounds
 * {@code i - k}.
 *
 * <p>A comparison of two {@code int}s is one of their sums only where neither has wrapped. Each
 * bound that comes from one is made to depend on that.
 */
final class Bounds {
  /** Both ends are included. */
  record Range(Term low, Term high) {}

  /** Says that a sum of several atoms is at most 0, if {@code holds}. */
  private record Limit(Form sum, Term holds) {}

  private static final int MOST_LITERALS = 32;

  /** Holds in every launch in which a work-item gets to the place. */
  Term reached;

  /**
   * Whether a condition says more than that a coordinate or a counter is below or above a scalar.
   */
  boolean isRelational;

  private final Trace trace;
  private final Terms terms;
  private final Term zero;
  private final Map<Symbol, Range> narrowed = new HashMap<>();
  private final Map<Symbol, Optional<Range>> natural = new HashMap<>();
  private final List<Limit> limits = new ArrayList<>();

  Bounds(Trace trace, List<Place.Literal> literals, List<Loop> loops) {
    this.trace = trace;
    terms = trace.terms;
    zero = terms.constant(0);
    reached = terms.constant(1);
    for (Place.Literal literal : literals.subList(0, Math.min(literals.size(), MOST_LITERALS))) {
      Symbol test = literal.condition();
      Term known = trace.host.uniform(test);
      if (known != null) {
        reached = terms.and(reached, literal.holds() ? known : terms.not(known));
      } else if (test.isComparison() && test.left().type == Primitive.INT && !test.isLoaded) {
        Loop loop = test.depth > 0 && test.depth <= loops.size() ? loops.get(test.depth - 1) : null;
        assume(literal, loop != null && loop.passed.contains(literal) ? loop.round : null);
      }
    }
  }

  /** Takes the round of the loop in whose earlier rounds the literal has held too, if any. */
  private void assume(Place.Literal literal, @Nullable Symbol round) {
    Symbol test = literal.condition();
    isRelational |= !isPlain(test.left()) || test.right().varies;
    Form a = trace.forms.of(test.left());
    Form b = trace.forms.of(test.right());
    switch (literal.holds() ? test.operator() : test.operator().inverse()) {
      case LESS -> order(a, b, 1, round);
      case LESS_OR_EQUAL -> order(a, b, 0, round);
      case GREATER -> order(b, a, 1, round);
      case GREATER_OR_EQUAL -> order(b, a, 0, round);
      case EQUAL -> {
        order(a, b, 0, null);
        order(b, a, 0, null);
      }
      default -> differ(a, b, round);
    }
  }

  private static boolean isPlain(Symbol value) {
    return value.kind == Symbol.Kind.COORDINATE
        || (value.kind == Symbol.Kind.COUNTER && !value.left().varies);
  }

  private void order(Form small, Form large, int gap, @Nullable Symbol round) {
    boolean counts =
        round != null && (small.factors().containsKey(round) || large.factors().containsKey(round));
    Term holds =
        round != null && counts
            ? neverWrap(small, large, gap, round)
            : terms.and(fits(small), fits(large));
    limit(small, large, gap, holds);
  }

  private void limit(Form small, Form large, int gap, Term holds) {
    if (holds.is(0)) {
      return;
    }
    Form sum = trace.forms.exactSum(small, large, terms.constant(-1));
    sum = new Form(terms.add(sum.constant(), gap), sum.factors());
    for (Symbol atom : sum.factors().keySet()) {
      narrow(atom, sum, holds);
    }
    if (sum.factors().size() > 1) {
      limits.add(new Limit(sum, holds));
    }
  }

  /** Two values that differ are in order if one counts up to the other, or starts at it. */
  private void differ(Form a, Form b, @Nullable Symbol round) {
    Form difference = trace.forms.exactSum(a, b, terms.constant(-1));
    Term step = round == null ? null : difference.factors().get(round);
    if (round != null && step != null && (step.is(1) || step.is(-1))) {
      Form small = step.is(1) ? a : b;
      Form large = step.is(1) ? b : a;
      Range start = box(without(trace.forms.exactSum(small, large, terms.constant(-1)), round));
      if (start != null) {
        Term arrives = terms.and(neverWrap(small, large, 1, round), terms.le(start.high, 0));
        limit(small, large, 1, arrives);
      }
      isRelational = true;
      return;
    }
    Range range = box(difference);
    Term holds = terms.and(fits(a), fits(b));
    if (range != null) {
      limit(a, b, 1, terms.and(holds, terms.le(range.high, 0)));
      limit(b, a, 1, terms.and(holds, terms.le(0, range.low)));
    }
  }

  private Term fits(Form form) {
    return fits(box(form));
  }

  private Term fits(@Nullable Range range) {
    return range == null
        ? zero
        : terms.and(
            terms.le(Integer.MIN_VALUE, range.low), terms.le(range.high, Integer.MAX_VALUE));
  }

  /**
   * By induction: both sides fit at first, they move toward each other, and a round that finds them
   * in order leaves each at most a step beyond where the other started.
   */
  private Term neverWrap(Form small, Form large, int gap, Symbol round) {
    Range lower = box(without(small, round));
    Range upper = box(without(large, round));
    if (lower == null
        || upper == null
        || hasOtherMovers(small, round)
        || hasOtherMovers(large, round)) {
      return zero;
    }
    Term up = small.factors().getOrDefault(round, zero);
    Term down = large.factors().getOrDefault(round, zero);
    Term start = terms.and(fits(lower), fits(upper));
    Term rises = terms.le(terms.add(terms.add(upper.high, -gap), up), Integer.MAX_VALUE);
    Term falls = terms.le(Integer.MIN_VALUE, terms.add(terms.add(lower.low, gap), down));
    return terms.and(
        terms.and(start, terms.and(terms.le(0, up), terms.le(down, 0))),
        terms.and(up.is(0) ? start : rises, down.is(0) ? start : falls));
  }

  private static boolean hasOtherMovers(Form form, Symbol round) {
    for (Symbol atom : form.factors().keySet()) {
      if (atom != round && atom.depth >= round.depth) {
        return true;
      }
    }
    return false;
  }

  private static Form without(Form form, Symbol atom) {
    Map<Symbol, Term> factors = new LinkedHashMap<>(form.factors());
    factors.remove(atom);
    return new Form(form.constant(), factors);
  }

  /** Narrows one atom of a sum that is at most 0. */
  private void narrow(Symbol atom, Form sum, Term holds) {
    Range old = of(atom);
    Range rest = old == null ? null : box(without(sum, atom));
    if (old == null || rest == null) {
      return;
    }
    Term factor = requireNonNull(sum.factors().get(atom));
    Term most = terms.floorDiv(terms.sub(zero, rest.low), terms.abs(factor));
    Term high =
        terms.select(terms.and(holds, terms.le(1, factor)), terms.min(old.high, most), old.high);
    Term low =
        terms.select(
            terms.and(holds, terms.le(factor, -1)),
            terms.max(old.low, terms.sub(zero, most)),
            old.low);
    narrowed.put(atom, new Range(low, high));
    reached = terms.and(reached, terms.le(low, high));
  }

  /** Returns null where nothing is known. */
  @Nullable Range of(Symbol atom) {
    Range range = narrowed.get(atom);
    if (range != null) {
      return range;
    }
    Optional<Range> known = natural.get(atom);
    if (known == null) {
      known = Optional.ofNullable(atom.isDeep() ? null : natural(atom));
      natural.put(atom, known);
    }
    return known.orElse(null);
  }

  /** Whether a value has no part, such as the round of an endless loop, that nothing bounds. */
  boolean isBounded(Symbol value) {
    for (Symbol atom : trace.forms.of(value).factors().keySet()) {
      Range range = of(atom);
      if (range == null || range.high.min() >= Integer.MAX_VALUE) {
        return false;
      }
    }
    return true;
  }

  /** The range of a value's sum. Where that is within an {@code int}, it is the value's too. */
  @Nullable Range ofSum(Symbol value) {
    Form form = trace.forms.of(value);
    Range box = box(form);
    if (box == null || limits.isEmpty()) {
      return box;
    }
    Form negated = trace.forms.exactSum(new Form(zero, Map.of()), form, terms.constant(-1));
    Range above = box(eliminate(form));
    Range below = box(eliminate(negated));
    return new Range(
        below == null ? box.low : terms.max(box.low, terms.sub(zero, below.high)),
        above == null ? box.high : terms.min(box.high, above.high));
  }

  /**
   * Returns a sum that is no less, by taking from it a multiple of each limit that cancels an atom.
   */
  private Form eliminate(Form form) {
    Form result = form;
    for (int i = limits.size() - 1; i >= 0; i--) {
      Limit limit = limits.get(i);
      Term times = null;
      for (Map.Entry<Symbol, Term> part : limit.sum.factors().entrySet()) {
        Term own = result.factors().get(part.getKey());
        Term factor = part.getValue();
        if (own != null && (factor.is(1) || factor.is(-1) || times == null)) {
          times = factor.is(1) ? own : terms.quotient(own, factor);
        }
      }
      if (times != null) {
        Term usable = terms.select(limit.holds, terms.max(zero, times), zero);
        result = trace.forms.exactSum(result, limit.sum, terms.sub(zero, usable));
      }
    }
    return result;
  }

  /** Takes the atoms to vary each on its own. */
  private @Nullable Range box(Form form) {
    Term low = form.constant();
    Term high = low;
    for (Map.Entry<Symbol, Term> part : form.factors().entrySet()) {
      Range range = of(part.getKey());
      if (range == null) {
        return null;
      }
      Term factor = part.getValue();
      Term a = terms.mul(factor, range.low);
      Term b = terms.mul(factor, range.high);
      low =
          terms.addBound(
              low, factor.min() >= 0 ? a : factor.max() <= 0 ? b : terms.min(a, b), false);
      high =
          terms.addBound(
              high, factor.min() >= 0 ? b : factor.max() <= 0 ? a : terms.max(a, b), true);
    }
    return new Range(low, high);
  }

  private @Nullable Range natural(Symbol atom) {
    if (atom.kind == Symbol.Kind.COORDINATE) {
      int number = trace.space.coordinates.indexOf(atom);
      return new Range(
          zero,
          number < 0
              ? terms.constant(Space.FARTHEST)
              : terms.add(trace.space.extents.get(number), -1));
    } else if (atom.kind != Symbol.Kind.OPERATION
        || atom.type != Primitive.INT
        || atom.operands.size() != 2) {
      return null;
    }
    Range a = value(atom.left());
    Term by = trace.host.uniform(atom.right());
    if (atom.is(Operator.MIN) || atom.is(Operator.MAX)) {
      Range b = value(atom.right());
      BinaryOperator<Term> pick = atom.is(Operator.MIN) ? terms::min : terms::max;
      return a == null || b == null
          ? null
          : new Range(pick.apply(a.low, b.low), pick.apply(a.high, b.high));
    } else if (by == null) {
      return null;
    }
    Term most = terms.add(terms.abs(by), -1);
    Term least = terms.sub(zero, most);
    return switch (atom.operator()) {
      case AND -> by.min() >= 0 ? new Range(zero, by) : null;
      case REMAINDER ->
          new Range(a == null ? least : terms.min(zero, terms.max(least, a.low)), most);
      case FLOOR_MOD -> new Range(terms.select(terms.le(1, by), zero, least), most);
      case DIVIDE ->
          a == null ? null : when(terms.le(1, by), terms.div(a.low, by), terms.div(a.high, by));
      default -> null;
    };
  }

  private @Nullable Range value(Symbol integer) {
    Range sum = box(trace.forms.of(integer));
    return sum == null ? null : when(fits(sum), sum.low, sum.high);
  }

  private Range when(Term condition, Term low, Term high) {
    return new Range(
        terms.select(condition, low, terms.constant(Integer.MIN_VALUE)),
        terms.select(condition, high, terms.constant(Integer.MAX_VALUE)));
  }
}
