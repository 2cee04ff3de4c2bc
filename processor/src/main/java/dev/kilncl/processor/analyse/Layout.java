package dev.kilncl.processor.analyse;

import dev.kilncl.processor.analyse.TraceAccesses.Access;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Problem;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Decides from a kernel's accesses how to lay its indices over work-items, and what to copy. */
final class Layout {
  /** The widest load that GPUs have. */
  private static final int VECTOR_BYTES = 16;

  /** Above this many operations, arithmetic matters more than the width of loads. */
  private static final int MAX_STREAMING_SIZE = 120;

  private static final int MAX_NEAR_STRIDE = 4;

  private final Program program;
  private final int indexCount;
  private final Terms terms;
  private final TraceAccesses.Trace trace;

  Layout(LinkedKernel kernel, Terms terms) {
    this.program = kernel.program();
    this.indexCount = kernel.spec().indexCount();
    this.terms = terms;
    this.trace = TraceAccesses.run(kernel, terms);
  }

  /** The indices, fastest first: by how far apart neighbours' accesses are, else from the last. */
  List<Integer> axes() {
    return IntStream.range(0, indexCount)
        .boxed()
        .sorted(Comparator.comparingDouble(this::cost).thenComparing(Comparator.reverseOrder()))
        .toList();
  }

  private double cost(int axis) {
    double cost = 0;
    for (Access access : trace.accesses()) {
      Term stride = access.index().strides().get(axis);
      boolean isNear =
          access.array().depth() == 1
              && stride.isConstant()
              && Math.abs(stride.min()) <= MAX_NEAR_STRIDE;
      int distance = stride.is(0) ? 0 : isNear ? 1 : 16;
      cost += distance * (access.isStore() ? 2 : 1) * Math.pow(8, access.loopDepth());
    }
    return cost;
  }

  /**
   * How many neighbouring indices one work-item should take. That is more than one for a kernel
   * that does little but stream through arrays, since the driver can then merge their accesses.
   */
  int width() {
    List<Access> moving = trace.accesses().stream().filter(a -> !isFixed(a.index())).toList();
    if (indexCount > 1
        || moving.isEmpty()
        || !moving.stream().allMatch(Layout::isStreaming)
        || !program.find(Stmt.Loop.class).isEmpty()
        || program.privateBytes() > 0
        || program.inlinedSize() > MAX_STREAMING_SIZE) {
      return 1;
    }
    return VECTOR_BYTES
        / moving.stream().mapToInt(a -> ((Primitive) a.array().element()).bytes()).max().orElse(1);
  }

  private static boolean isFixed(Affine index) {
    return index.isExact() && index.isUniform();
  }

  private static boolean isStreaming(Access access) {
    Affine index = access.index();
    return index.isExact()
        && index.constant().is(0)
        && index.strides().get(0).is(1)
        && access.array().element() instanceof Primitive;
  }

  /** Warns where several work-items read and write back one element. */
  List<Problem> races() {
    return trace.sharedUpdates().stream()
        .map(
            at ->
                new Problem(
                    Code.RACE,
                    "Several work-items update this element at once, so updates get lost",
                    at))
        .toList();
  }

  /** For the array parameters where it can be told, when a launch writes every element. */
  Map<Integer, Term> coverage() {
    Map<Integer, Term> coverage = new TreeMap<>();
    for (Access store : trace.certain()) {
      List<Origin> origins = store.array().origins();
      if (origins.size() == 1
          && origins.get(0) instanceof Origin.Argument array
          && array.level() == 0) {
        List<Integer> axes =
            IntStream.range(0, indexCount)
                .filter(axis -> !store.index().strides().get(axis).is(0))
                .boxed()
                .toList();
        Term covers =
            terms.and(
                terms.eq(store.index().constant(), terms.constant(0)),
                fills(store.index(), axes, terms.constant(1), terms.length(array)));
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
