package dev.kilncl.processor.prove;

import dev.kilncl.processor.dependence.Access;
import dev.kilncl.processor.dependence.Affine;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Proves when a launch writes all that it reaches of an array. That part then needs no snapshot,
 * nor a copy to the device unless it is read.
 */
final class Coverage {
  private final Program program;
  private final int indexCount;
  private final Terms terms;

  Coverage(LinkedKernel kernel, Terms terms) {
    this.program = kernel.program();
    this.indexCount = kernel.spec().indexCount();
    this.terms = terms;
  }

  /** For the array parameters where it can be told, when a launch writes all that it reaches. */
  Map<Integer, Term> find(Trace trace, Map<Integer, Reach> reaches) {
    Map<Integer, Term> coverage = new TreeMap<>();
    for (Access store : trace.certainStores()) {
      Affine index = trace.affine(store);
      List<Origin> origins = store.array.origins();
      if (index.isExact()
          && origins.size() == 1
          && origins.get(0) instanceof Origin.Argument array
          && array.level() == 0) {
        List<Integer> axes =
            IntStream.range(0, indexCount)
                .filter(axis -> !index.strides().get(axis).is(0))
                .boxed()
                .toList();
        Reach reach = reaches.get(array.parameter());
        Term first = terms.constant(0);
        Term end = terms.length(array);
        if (reach != null) {
          first = terms.max(first, reach.first());
          end = terms.min(end, terms.add(reach.last(), 1));
        }
        Term covers =
            terms.and(
                terms.eq(index.constant(), first),
                fills(index, axes, terms.constant(1), terms.sub(end, first)));
        if (!covers.is(0)) {
          coverage.merge(array.parameter(), covers, terms::or);
        }
      }
    }
    return coverage;
  }

  /** Whether, in some order, each of the axes strides over exactly what the ones before it fill. */
  private Term fills(Affine index, List<Integer> axes, Term filled, Term length) {
    Term fills = axes.isEmpty() ? terms.le(length, filled) : terms.constant(0);
    for (int axis : axes) {
      Primitive type = (Primitive) program.kernel().parameters().get(axis).type();
      List<Integer> rest = axes.stream().filter(other -> other != axis).toList();
      Term more = terms.mul(filled, terms.extent(axis, type));
      Term next = terms.eq(index.strides().get(axis), filled);
      fills = terms.or(fills, terms.and(next, fills(index, rest, more, length)));
    }
    return fills;
  }
}
