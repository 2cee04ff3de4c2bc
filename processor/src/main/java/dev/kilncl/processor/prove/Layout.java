package dev.kilncl.processor.prove;

import dev.kilncl.processor.dependence.Affine;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Guesses from a kernel's accesses how best to lay its indices over work-items. Any answer is
 * correct.
 */
final class Layout {
  /** The widest load that GPUs have. */
  private static final int VECTOR_BYTES = 16;

  /** Above this many operations in all lanes, arithmetic matters more than the width of loads. */
  private static final int MAX_STREAMING_SIZE = 2000;

  private static final int MAX_NEAR_STRIDE = 4;

  private final Program program;
  private final int indexCount;

  private final List<Access> accesses = new ArrayList<>();

  /** One load or store, inside so many loops. */
  private record Access(ArrayType array, Affine index, boolean isStore, int loopDepth) {}

  Layout(Program program, KernelSpec kernel, Trace trace) {
    this.program = program;
    indexCount = kernel.indexCount();
    for (var access : trace.onParameters()) {
      accesses.add(
          new Access(access.array, trace.affine(access), access.isStore(), access.loopDepth()));
    }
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
    for (Access access : accesses) {
      int distance = access.index().strides().get(axis).is(0) ? 0 : isNear(access, axis) ? 1 : 16;
      cost += distance * (access.isStore() ? 2 : 1) * Math.pow(8, access.loopDepth());
    }
    return cost;
  }

  /**
   * How many neighbouring indices one work-item should take. That is more than one for a kernel
   * that does little but stream through arrays, since the driver can then merge their accesses.
   */
  int width() {
    List<Access> moving = accesses.stream().filter(a -> !isFixed(a.index())).toList();
    if (indexCount != 1
        || program.uses(builtin -> true)
        || moving.isEmpty()
        || !moving.stream().allMatch(Layout::isStreaming)
        || !program.find(Stmt.Loop.class).isEmpty()
        || program.privateBytes() > 0) {
      return 1;
    }
    int width =
        VECTOR_BYTES
            / moving.stream()
                .mapToInt(a -> ((Primitive) a.array().element()).bytes())
                .max()
                .orElse(1);
    return program.inlinedSize() * Math.max(width, VECTOR_BYTES / Float.BYTES) > MAX_STREAMING_SIZE
        ? 1
        : width;
  }

  /** The arrays in which each index touches only the element of its own number. */
  Set<Integer> ownArrays(ArrayUse use) {
    Set<Integer> own = new TreeSet<>();
    if (indexCount == 1
        && program.kernel().parameters().get(0).type() == Primitive.INT
        && !program.uses(builtin -> true)) {
      own.addAll(use.touched());
      for (Access access : accesses) {
        if (!isOwn(access)) {
          access.array().origins().stream()
              .filter(Origin.Argument.class::isInstance)
              .forEach(origin -> own.remove(((Origin.Argument) origin).parameter()));
        }
      }
    }
    return own;
  }

  Plan.@Nullable Hint hint(List<Check> checks) {
    List<Integer> axes = axes();
    boolean hasLoops = !program.find(Stmt.Loop.class).isEmpty();
    List<Access> inLoops = accesses.stream().filter(a -> a.loopDepth() > 0).toList();
    if (rowsShareLoads(axes)) {
      return Plan.Hint.SHARES;
    } else if (indexCount == 2
        && (hasLoops
            ? inLoops.isEmpty()
            : accesses.stream()
                .anyMatch(
                    a ->
                        isNear(a, axes.get(1))
                            && !isNear(a, axes.get(0))
                            && !a.index().strides().get(axes.get(0)).is(0)))) {
      return Plan.Hint.PATCHES;
    }
    boolean gathers = checks.stream().anyMatch(check -> check.reason() == Check.Reason.ELEMENT);
    return indexCount == 1 && !inLoops.isEmpty() && gathers ? Plan.Hint.GATHERS : null;
  }

  private static boolean isNear(Access access, int axis) {
    Term stride = access.index().strides().get(axis);
    return access.array().depth() == 1
        && stride.isConstant()
        && !stride.is(0)
        && Math.abs(stride.min()) <= MAX_NEAR_STRIDE;
  }

  /** Whether neighbours along the second axis load the same elements in a loop. */
  private boolean rowsShareLoads(List<Integer> axes) {
    return indexCount == 2
        && accesses.stream()
            .anyMatch(
                access ->
                    !access.isStore()
                        && access.loopDepth() > 0
                        && access.array().depth() == 1
                        && !access.index().strides().get(axes.get(0)).is(0)
                        && access.index().strides().get(axes.get(1)).is(0));
  }

  private static boolean isFixed(Affine index) {
    return index.isExact() && index.isUniform();
  }

  private static boolean isStreaming(Access access) {
    return isOwn(access) && access.array().element() instanceof Primitive;
  }

  private static boolean isOwn(Access access) {
    Affine index = access.index();
    return index.isExact() && index.constant().is(0) && index.strides().get(0).is(1);
  }
}
