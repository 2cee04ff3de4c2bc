package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Shorthand.op;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The parameters through which an entry gets a launch's arguments, and its calls of the kernel. */
final class KernelCall {
  /** An index: this piece of the launch covers {@code count} values from {@code first}. */
  record Axis(int parameter, String name, Expr first, Expr count) {
    /** The value of the index, so far into the piece. */
    Expr index(Expr at) {
      return op(first, ADD, Exprs.convert(at, first.type()));
    }
  }

  /** Fastest first. */
  final List<Axis> axes = new ArrayList<>();

  private final EntryBuilder entry;
  private final Plan plan;
  private final Plan.Version version;

  /** By the position of the Java method's parameter. */
  private final Map<Integer, Expr> arguments = new HashMap<>();

  private final List<Expr> spill;

  /** Adds the parameters for the Java method's, except for a work-item. */
  KernelCall(EntryBuilder entry, Plan plan, Plan.Version version) {
    this.entry = entry;
    this.plan = plan;
    this.version = version;
    Set<Integer> measured = new HashSet<>();
    version.schedule().bins().forEach(bins -> measured.add(bins.parameter()));
    Set<Integer> merged = new HashSet<>();
    findUses(measured, merged);
    List<Axis> indices = new ArrayList<>();
    List<Variable> declared = plan.linked().declaration().parameters();
    List<Variable> taken = version.program().kernel().parameters();
    for (int p = plan.spec().isGroup() ? 1 : 0; p < declared.size(); p++) {
      String name = declared.get(p).name();
      Type type = plan.linked().argument(p);
      if (p < plan.spec().indexCount()) {
        indices.add(
            new Axis(
                p,
                name,
                entry.parameter(name + ".first", type, "first:" + p),
                entry.parameter(name + ".count", Primitive.UINT, "count:" + p)));
      } else {
        Binding binding =
            type instanceof ArrayType array
                ? array(p, array, measured.contains(p), merged.contains(p))
                : declared.get(p).type() instanceof Primitive
                    ? new Binding.Single("scalar:" + p)
                    : new Binding.Leaves(p);
        arguments.put(p, entry.view(taken.get(p).type(), entry.parameter(name, type, binding)));
      }
    }
    plan.axes().forEach(p -> axes.add(indices.get(p)));
    spill =
        version.kind() == Plan.Kind.SPILLING
            ? SpillMemory.arguments(entry, plan, version)
            : List.of();
  }

  /** Finds the arrays whose length is read, and those that share an expression with another. */
  private void findUses(Set<Integer> measured, Set<Integer> merged) {
    List<Expr> lengths = new ArrayList<>();
    List<Expr> choices = new ArrayList<>();
    List<Expr> nodes = version.program().find(Expr.class);
    if (version.joint() != null) {
      nodes.addAll(version.joint().find(Expr.class));
    }
    if (plan.combiner() != null) {
      nodes.addAll(plan.combiner().find(Expr.class));
    }
    for (Expr node : nodes) {
      if (node instanceof Expr.Length length) {
        lengths.add(length.array());
      } else if (node.type() instanceof ArrayType array && array.origins().size() > 1) {
        choices.add(node);
      }
    }
    measured.addAll(ArrayUse.parameters(lengths.stream()));
    merged.addAll(ArrayUse.parameters(choices.stream()));
  }

  private Binding array(int p, ArrayType type, boolean isMeasured, boolean isMerged) {
    boolean isWritten = plan.use().written().contains(p);
    return new Binding.Array(
        p,
        isWritten || plan.use().read().contains(p),
        isWritten,
        isMeasured,
        version.isFast()
            && plan.aligned().contains(p)
            && type.innermost() instanceof Primitive
            && !plan.spec().isGroup(),
        // NVIDIA's compiler misses a store through a choice of two restrict pointers, and a driver
        // may move an access through one across a barrier.
        version.isFast()
            && plan.restricts()
            && !isMerged
            && !(isWritten && version.schedule().isTeam()));
  }

  /** What the kernel's function gets for a parameter that is neither an index nor a work-item. */
  Expr argument(int parameter) {
    return requireNonNull(arguments.get(parameter));
  }

  /** Puts the values of the indices, which are given by axis, in the parameters' order. */
  List<Expr> indices(Expr fastest, List<Expr> slower) {
    List<Expr> indices = new ArrayList<>(Collections.nCopies(axes.size(), fastest));
    for (int d = 1; d < axes.size(); d++) {
      indices.set(axes.get(d).parameter(), slower.get(d - 1));
    }
    return indices;
  }

  /**
   * Calls the kernel's function, or one that a pass has made of it.
   *
   * @param first the arguments before the launch's own: the indices, or those that end with the
   *     work-item
   * @param last the arguments that passes have added after them
   */
  Expr call(Function function, List<Expr> first, List<Expr> last) {
    List<Expr> all = new ArrayList<>(first);
    int count = plan.linked().arguments().size();
    for (int p = count - arguments.size(); p < count; p++) {
      all.add(argument(p));
    }
    all.addAll(last);
    all.addAll(spill);
    return entry.call(function, all);
  }
}
