package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The row, the column and the like that a kernel cuts out of one flat coordinate. */
final class Parts {
  /**
   * A value that is {@code coordinate % top / unit}.
   *
   * @param top null if no remainder is taken
   */
  record Part(Symbol atom, Term unit, @Nullable Term top) {}

  final List<Part> all = new ArrayList<>();

  private final Trace trace;
  private final Terms terms;
  private final Symbol coordinate;

  /** Finds them among the atoms of an index. */
  Parts(Trace trace, Symbol coordinate, Collection<Symbol> atoms) {
    this.trace = trace;
    this.coordinate = coordinate;
    terms = trace.terms;
    for (Symbol atom : atoms) {
      Part part = of(atom);
      if (part != null) {
        all.add(part);
      }
    }
  }

  private @Nullable Part of(Symbol value) {
    if (value == coordinate) {
      return new Part(value, terms.constant(1), null);
    } else if (value.kind != Symbol.Kind.OPERATION
        || value.type != Primitive.INT
        || value.operands.size() != 2
        || value.isDeep()) {
      return null;
    }
    Term size = size(value.operator(), trace.host.uniform(value.right()));
    Part whole = size == null ? null : of(value.left());
    if (size == null || whole == null) {
      return null;
    }
    Term cut = terms.mul(whole.unit, size);
    return switch (value.operator()) {
      case REMAINDER, FLOOR_MOD, AND ->
          new Part(value, whole.unit, whole.top == null ? cut : ifDivides(cut, whole.top));
      default -> new Part(value, cut, whole.top);
    };
  }

  private Term ifDivides(Term part, Term whole) {
    Term zero = terms.constant(0);
    Term rest = terms.remainder(whole, terms.max(part, terms.constant(1)));
    return terms.select(terms.and(terms.eq(rest, zero), terms.le(1, whole)), part, zero);
  }

  /** What an operation divides by. It is 0 for a mask that is no remainder. */
  private @Nullable Term size(Operator operator, @Nullable Term operand) {
    if (operand == null) {
      return null;
    }
    Term positive = terms.max(operand, terms.constant(0));
    Term next = terms.add(positive, 1);
    return switch (operator) {
      case DIVIDE, REMAINDER, FLOOR_DIV, FLOOR_MOD -> positive;
      case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
          terms.power(terms.remainder(positive, terms.constant(Integer.SIZE)));
      case AND ->
          terms.select(terms.eq(terms.power(terms.bits(positive)), next), next, terms.constant(0));
      default -> null;
    };
  }

  /** When no two values of the coordinate agree in all parts: each starts where another ends. */
  Term tellCoordinate() {
    Term known = terms.constant(1);
    Term isWhole = terms.constant(0);
    Term areValid = terms.constant(1);
    for (int round = 0; round < all.size(); round++) {
      for (Part part : all) {
        Term follows = terms.eq(part.unit, known);
        if (part.top == null) {
          isWhole = terms.or(isWhole, follows);
        } else {
          known = terms.select(follows, terms.max(known, part.top), known);
        }
        areValid =
            terms.and(
                areValid,
                terms.le(1, part.top == null ? part.unit : terms.min(part.unit, part.top)));
      }
    }
    return terms.and(areValid, terms.or(isWhole, terms.le(extent(), known)));
  }

  /** A part's lowest value is 0. */
  Term highest(Part part) {
    Term end = part.top == null ? extent() : terms.min(part.top, extent());
    return terms.div(terms.add(end, -1), terms.max(part.unit, terms.constant(1)));
  }

  private Term extent() {
    return trace.space.extents.get(trace.space.coordinates.indexOf(coordinate));
  }
}
