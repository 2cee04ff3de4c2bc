package dev.kilncl.processor.prove;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says how many elements the arrays of any length from each place need together. */
final class Rooms {
  /** A work-item's arrays from one place take at most so much of the device's memory. */
  private static final int MOST_BYTES = 256 << 20;

  /** Stands for the variables, beside any arrays, that hold arrays from one place. */
  private static final int SPARE_ARRAYS = 4;

  /** The operands of a place's {@link Builtin#ROOM}, and two guides to its longest array. */
  private record Place(List<Expr> operands, long bound, Term peak) {
    long arrays() {
      return ((Expr.Constant) operands.get(2)).bits();
    }
  }

  private final Terms terms;
  private final Map<ArrayType, Place> places = new LinkedHashMap<>();

  Rooms(LinkedKernel kernel, Terms terms) {
    this.terms = terms;
    Peaks peaks = new Peaks(kernel, terms);
    for (Function function : kernel.program().functions().values()) {
      for (Expr.Intrinsic room : Nodes.find(Expr.Intrinsic.class, function.body())) {
        if (room.builtin() == Builtin.ROOM) {
          Expr length = room.operands().get(1);
          places.merge(
              (ArrayType) room.operands().get(0).type(),
              new Place(
                  room.operands(),
                  Math.min(peaks.bound(length).max(), Integer.MAX_VALUE),
                  peaks.peak(function, length)),
              (a, b) ->
                  new Place(
                      a.arrays() > b.arrays() ? a.operands : b.operands,
                      Math.max(a.bound, b.bound),
                      terms.max(a.peak, b.peak)));
        }
      }
    }
  }

  /** The local arrays that hold such elements. */
  Set<ArrayType> arrays() {
    return places.keySet();
  }

  /** No launch needs more. */
  long bound(ArrayType array) {
    Place place = requireNonNull(places.get(array));
    return Math.max(1, place.arrays() * place.bound);
  }

  /** What a launch is likely to need, and at least what the array has. */
  Term needed(ArrayType array) {
    Term usual = terms.constant(array.fixedSize());
    return terms.min(
        terms.max(asked(array, new HashSet<>()), usual),
        terms.constant(MOST_BYTES / array.element().bytes()));
  }

  private Term asked(ArrayType array, Set<ArrayType> seen) {
    Place place = places.get(array);
    if (place == null || !seen.add(array)) {
      return terms.constant(0);
    }
    Term count = terms.constant(place.arrays());
    List<Expr> holders = place.operands.subList(3, place.operands.size());
    if (!holders.isEmpty()) {
      Term held = terms.constant(SPARE_ARRAYS);
      for (Expr holder : holders) {
        held = terms.add(held, asked((ArrayType) holder.type(), seen));
      }
      count = terms.min(count, held);
    }
    return terms.mul(count, place.peak);
  }
}
