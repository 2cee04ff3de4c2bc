package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says in which launches two accesses never touch one element from two work-items.
 *
 * <p>An index is read as a number in a mixed radix. Each of its digits is a coordinate, a loop's
 * round or a bounded value, times a stride. If each stride is longer than all that the shorter ones
 * span, the index tells its digits, and so the work-item. Indices that meet only by overflowing are
 * not seen.
 */
final class Ownership {
  /** Stands for the range of a value that nothing bounds. */
  private static final long UNBOUNDED = 1L << Integer.SIZE;

  private static final int MOST_DIGITS = 8;

  /**
   * A value from {@code low} to {@code high}, times a stride.
   *
   * @param tells whether two work-items are one if they agree in all such digits
   */
  private record Digit(Term stride, Term low, Term high, boolean tells) {}

  /** Says that the digits with some strides sum to no more than so much, as a last block's do. */
  private record Cap(Set<Term> strides, Term high) {}

  /**
   * An index as its work-item's digits, by what each stands for, the others, and a constant.
   *
   * @param tell when its own digits tell the work-item
   */
  private record Digits(
      Map<Symbol, Digit> own, Map<Term, Digit> others, Term constant, List<Cap> caps, Term tell) {}

  private final Trace trace;
  private final Terms terms;
  private final Term zero;

  Ownership(Trace trace) {
    this.trace = trace;
    terms = trace.terms;
    zero = terms.constant(0);
  }

  /** Returns the constant 0 also where the condition would hold only in degenerate launches. */
  Term apart(Access a, Access b) {
    List<Place.Literal> common = new ArrayList<>(a.place.literals());
    common.retainAll(b.place.literals());
    Digits first = digits(a, common);
    Digits second = a == b ? first : digits(b, common);
    if (first == null || second == null || !first.own.equals(second.own)) {
      return zero;
    }
    return terms.and(first.tell, areSeparate(first, second));
  }

  /** Whether the coordinates alone make an element one work-item's, behind whatever conditions. */
  boolean isAlwaysOwn(Access access) {
    Digits digits = digits(access, List.of());
    return digits != null
        && digits.others.isEmpty()
        && digits.caps.isEmpty()
        && terms.and(digits.tell, areSeparate(digits, digits)).is(1);
  }

  private Term areSeparate(Digits first, Digits second) {
    Map<Term, Digit> others = new LinkedHashMap<>();
    Set<Term> strides = new LinkedHashSet<>(first.others.keySet());
    strides.addAll(second.others.keySet());
    for (Term stride : strides) {
      Digit none = new Digit(stride, zero, zero, false);
      others.put(
          stride,
          hull(first.others.getOrDefault(stride, none), second.others.getOrDefault(stride, none)));
    }
    List<Digit> spread = new ArrayList<>(first.own.values());
    spread.addAll(others.values());
    Term distance = terms.wrap(terms.sub(first.constant, second.constant));
    if (distance.is(0)) {
      return areSeparate(spread, first.caps.stream().filter(second.caps::contains).toList());
    }
    // The constants are a digit of their own, or they lie among the smallest with all the rest.
    spread.add(new Digit(distance, zero, terms.constant(1), false));
    List<Digit> packed = new ArrayList<>(first.own.values());
    packed.add(hull(offsets(first, distance), offsets(second, zero)));
    return terms.or(areSeparate(spread, List.of()), areSeparate(packed, List.of()));
  }

  private Digit sum(Digit a, Digit b) {
    return new Digit(a.stride, terms.add(a.low, b.low), terms.add(a.high, b.high), false);
  }

  private Digit hull(Digit a, Digit b) {
    return new Digit(a.stride, terms.min(a.low, b.low), terms.max(a.high, b.high), false);
  }

  private Digit offsets(Digits index, Term start) {
    Term low = start;
    Term high = start;
    for (Digit digit : index.others.values()) {
      Term a = terms.mul(digit.stride, digit.low);
      Term b = terms.mul(digit.stride, digit.high);
      low = terms.add(low, terms.min(a, b));
      high = terms.add(high, terms.max(a, b));
    }
    return new Digit(terms.constant(1), low, high, false);
  }

  @SuppressWarnings("ReferenceEquality") // Two digits may be equal.
  private Term areSeparate(List<Digit> digits, List<Cap> caps) {
    Term all = terms.constant(1);
    for (Digit digit : digits) {
      Term stride = terms.abs(digit.stride);
      Term below = zero;
      Term matters = terms.constant(digit.tells ? 1 : 0);
      for (Digit other : digits) {
        if (other != digit) {
          Term otherStride = terms.abs(other.stride);
          Term isBelow = terms.le(otherStride, stride);
          below =
              terms.add(below, terms.select(isBelow, terms.mul(otherStride, range(other)), zero));
          matters = other.tells ? terms.or(matters, isBelow) : matters;
          if (digit.tells && overruns(other, digit)) {
            return zero;
          }
        }
      }
      Term excess = zero;
      for (Cap cap : caps) {
        excess = terms.max(excess, excess(cap, digits, digit));
      }
      Term isClear = terms.le(terms.add(terms.sub(below, excess), 1), stride);
      if (digit.tells && isClear.is(0) && !range(digit).is(0)) {
        return zero;
      }
      all = terms.and(all, terms.implies(matters, terms.or(isClear, terms.le(range(digit), 0))));
    }
    return all;
  }

  /** How much less than their ranges allow some digits span, where all are below another. */
  private Term excess(Cap cap, List<Digit> digits, Digit above) {
    if (cap.strides.contains(above.stride)) {
      return zero;
    }
    Term most = zero;
    Term areBelow = terms.constant(1);
    for (Digit digit : digits) {
      if (cap.strides.contains(digit.stride)) {
        most = terms.add(most, terms.mul(digit.stride, digit.high));
        areBelow =
            terms.and(
                areBelow,
                terms.and(
                    terms.le(0, digit.stride), terms.le(digit.stride, terms.abs(above.stride))));
      }
    }
    return terms.select(areBelow, terms.sub(most, cap.high), zero);
  }

  /** Whether one digit runs into another in all launches but those that hardly use one of them. */
  private boolean overruns(Digit low, Digit high) {
    if (range(low).is(0) || range(high).is(0)) {
      return false;
    }
    boolean isBelow =
        low.stride.isConstant()
            && (!high.stride.isConstant()
                || Math.abs(low.stride.min()) < Math.abs(high.stride.min()));
    return terms.abs(low.stride) == terms.abs(high.stride)
        || (isBelow && range(low).min() >= Integer.MAX_VALUE);
  }

  private Term range(Digit digit) {
    return terms.max(zero, terms.sub(digit.high, digit.low));
  }

  /** The coordinates are narrowed only by conditions that hold for both accesses. */
  private @Nullable Digits digits(Access access, List<Place.Literal> common) {
    // Whatever data chooses in a row of a nested array stays within that row.
    Term row =
        access.index.isLoaded
                && access.element != access.index
                && access.array.origins().size() == 1
            ? terms.length(access.array.origins().get(0))
            : null;
    LinearForms.Form index = trace.forms.of(row == null ? access.element : access.element.left());
    Map<Symbol, Term> factors = new LinkedHashMap<>(index.factors());
    if (factors.size() > MOST_DIGITS) {
      return null;
    }
    Bounds shared = new Bounds(trace, common, List.of());
    Map<Symbol, Digit> own = new LinkedHashMap<>();
    List<Symbol> coordinates = trace.space.coordinates;
    Set<Symbol> joined = new HashSet<>();
    Symbol determined = determined(common);
    Term tell = terms.constant(1);
    for (int d = 0; d < coordinates.size(); d++) {
      Symbol coordinate = coordinates.get(d);
      boolean isGroupId = trace.kernel.spec().isGroup() && d < Teams.DIMENSIONS;
      if (isGroupId && (access.array.isShared() || !trace.mayBeMany(d))) {
        factors.remove(coordinate);
      } else if (isGroupId && isGlobal(factors, d)) {
        Symbol local = trace.space.local(d);
        factors.remove(coordinate);
        joined.add(local);
        Bounds.Range range = requireNonNull(shared.ofSum(trace.space.globalIds.get(d)));
        own.put(
            coordinate,
            new Digit(requireNonNull(factors.remove(local)), range.low(), range.high(), true));
      } else if (!coordinate.isConstant() && !joined.contains(coordinate)) {
        Term isTold = addParts(coordinate, factors, own);
        if (isTold != null) {
          tell = terms.and(tell, isTold);
          continue;
        }
        Bounds.Range range = requireNonNull(shared.of(coordinate));
        Term stride = Objects.requireNonNullElse(factors.remove(coordinate), zero);
        own.put(coordinate, new Digit(stride, range.low(), range.high(), coordinate != determined));
      }
    }
    BlockLimits limits = new BlockLimits(trace, access.place);
    List<Cap> caps = new ArrayList<>();
    // The parts of a global id are one digit, which is narrowed already.
    for (LinearForms.Form limit :
        joined.isEmpty() ? limits.within(index) : List.<LinearForms.Form>of()) {
      caps.add(new Cap(Set.copyOf(limit.factors().values()), limits.highest(limit)));
    }
    Map<Term, Digit> others = others(factors, access, limits);
    if (row != null) {
      Term one = terms.constant(1);
      others.merge(one, new Digit(one, zero, terms.add(row, -1), false), this::sum);
    }
    return new Digits(own, others, index.constant(), caps, tell);
  }

  /** A coordinate that a condition leaves no choice, given the other coordinates. */
  private @Nullable Symbol determined(List<Place.Literal> literals) {
    for (Place.Literal literal : literals) {
      Symbol test = literal.condition();
      for (int side = 0;
          side < 2 && test.is(literal.holds() ? Operator.EQUAL : Operator.NOT_EQUAL);
          side++) {
        Symbol coordinate = test.operands.get(side);
        Symbol value = test.operands.get(1 - side);
        if (coordinate.kind == Symbol.Kind.COORDINATE
            && value.varies
            && value.depth == 0
            && trace.host.of(value) != null
            && !Symbols.below(List.of(value)).contains(coordinate)) {
          return coordinate;
        }
      }
    }
    return null;
  }

  private Map<Term, Digit> others(Map<Symbol, Term> factors, Access access, BlockLimits limits) {
    Bounds bounds = trace.bounds(access.place);
    Map<Term, Digit> others = new LinkedHashMap<>();
    for (Map.Entry<Symbol, Term> part : factors.entrySet()) {
      Bounds.Range range = bounds.of(part.getKey());
      Term low = range == null ? terms.constant(-UNBOUNDED) : range.low();
      Term high =
          limits.highest(part.getKey(), range == null ? terms.constant(UNBOUNDED) : range.high());
      others.merge(part.getValue(), new Digit(part.getValue(), low, high, false), this::sum);
    }
    return others;
  }

  /** Whether an index moves with a group's id and the local one as it would with the global id. */
  private boolean isGlobal(Map<Symbol, Term> factors, int dimension) {
    Term local = factors.get(trace.space.local(dimension));
    Term size = terms.constant(trace.kernel.spec().groupSize(dimension));
    Term group = factors.get(trace.space.coordinates.get(dimension));
    return local != null
        && (group == terms.wrap(terms.mul(local, size))
            || group == terms.wrap(terms.mul(size, local)));
  }

  /**
   * Takes a coordinate's parts in its place, if the index has several, and returns when they tell
   * it.
   */
  private @Nullable Term addParts(
      Symbol coordinate, Map<Symbol, Term> factors, Map<Symbol, Digit> own) {
    Parts parts = new Parts(trace, coordinate, factors.keySet());
    if (parts.all.size() < 2 || factors.containsKey(coordinate)) {
      return null;
    }
    for (Parts.Part part : parts.all) {
      Term stride = requireNonNull(factors.remove(part.atom()));
      own.put(part.atom(), new Digit(stride, zero, parts.highest(part), true));
    }
    return parts.tellCoordinate();
  }
}
