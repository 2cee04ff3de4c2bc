package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import dev.kilncl.runtime.internal.term.Operation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * When a work-item that takes a run of neighbouring indices or rounds can load for all at once.
 *
 * @param longest how many a run should have at most, or 1 if it would gain nothing
 * @param arrays the parameters that must be aligned
 * @param scalars the parameters that must be multiples of the run's length
 * @param multiples all that must be such a multiple
 */
public record Runs(int longest, Set<Integer> arrays, Set<Integer> scalars, Set<Term> multiples) {
  public static final Runs NONE = new Runs(1, Set.of(), Set.of(), Set.of());

  private static final int VECTOR_BYTES = 16;

  /** For runs along one of the kernel's indices. */
  public static Runs of(Trace trace, int index) {
    Predicate<Access> moves = access -> !trace.affine(access).strides().get(index).is(0);
    return of(
        trace,
        trace.onParameters().stream().filter(moves).toList(),
        trace.space.coordinates.get(index));
  }

  /** Takes the accesses that move along a coordinate. */
  static Runs of(Trace trace, List<Access> moving, Symbol along) {
    Terms terms = trace.terms;
    Set<Integer> arrays = new TreeSet<>();
    Set<Integer> scalars = new TreeSet<>();
    Set<Term> multiples = new LinkedHashSet<>();
    int widest = 1;
    for (Access access : moving) {
      LinearForms.Form form = trace.forms.of(access.element);
      Term step = form.factors().get(along);
      if (step == null
          || !Iterations.isNear(step)
          || step.min() < 0
          || (access.isStore() && !step.is(1))
          || isSliding(form, along)
          || access.parameter() < 0
          || !(trace.kernel.argument(access.parameter()) instanceof ArrayType array
              && array.element() instanceof Primitive element
              && element != Primitive.BOOLEAN)) {
        return NONE;
      }
      widest = Math.max(widest, element.bytes());
      if (arrays.add(access.parameter())) {
        multiples.add(terms.not(terms.aligned(access.parameter())));
      }
      Set<Term> parts = new LinkedHashSet<>();
      gather(form.constant(), parts);
      form.factors().values().forEach(factor -> gather(factor, parts));
      for (Term part : parts) {
        if (part.op() == Operation.SCALAR) {
          int parameter = part.numbers().get(0).intValue();
          if (trace.kernel.argument(parameter) == Primitive.INT) {
            scalars.add(parameter);
            multiples.add(part);
          }
        }
      }
    }
    return arrays.isEmpty() ? NONE : new Runs(VECTOR_BYTES / widest, arrays, scalars, multiples);
  }

  /** Whether something else moves an address by a few elements, so that it is rarely aligned. */
  private static boolean isSliding(LinearForms.Form form, Symbol along) {
    return form.factors().entrySet().stream()
        .anyMatch(part -> part.getKey() != along && Iterations.isNear(part.getValue()));
  }

  private static void gather(Term term, Set<Term> parts) {
    if (parts.add(term)) {
      term.operands().forEach(operand -> gather(operand, parts));
    }
  }

  /** For runs that must suit both. */
  public Runs and(Runs other) {
    int both = Math.min(longest, other.longest);
    return both == 1
        ? NONE
        : new Runs(
            both,
            union(arrays, other.arrays),
            union(scalars, other.scalars),
            union(multiples, other.multiples));
  }

  /** For runs that also divide a value. */
  Runs dividing(Term value) {
    return and(new Runs(longest, Set.of(), Set.of(), Set.of(value)));
  }

  private static <T> Set<T> union(Set<T> first, Set<T> second) {
    Set<T> all = new LinkedHashSet<>(first);
    all.addAll(second);
    return all;
  }
}
