package dev.kilncl.processor.prove;

import dev.kilncl.processor.dependence.Conflicts;
import dev.kilncl.processor.dependence.EstimateSteps;
import dev.kilncl.processor.dependence.MakeAtomic;
import dev.kilncl.processor.dependence.SharedElements;
import dev.kilncl.processor.dependence.Sharing;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.dependence.TraceAccesses;
import dev.kilncl.processor.dependence.Update;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Plans a kernel's versions: a fast one, behind one test before the launch, and one that is right
 * in any launch. A failed test is no fault. It only picks the second, which checks as Java does.
 */
public final class PlanVersions {
  /** So many loads are in flight on a GPU, and so many sums on a CPU. */
  private static final int VECTORS_IN_REDUCTION = 4;

  private PlanVersions() {}

  public static Plan run(LinkedKernel linked) {
    KernelSpec kernel = linked.spec();
    Terms terms = new Terms();
    ArrayUse use = ArrayUse.of(linked.program(), linked.combiner());
    kernel.folds().forEach(fold -> use.written().add(fold.cell()));
    Trace trace = TraceAccesses.run(linked, use, terms);
    SharedElements shared = SharedElements.of(trace, use);
    Sharing updates = shared.updates();
    Program program = MakeAtomic.run(linked.program(), updates.shared());
    Layout layout = new Layout(program, kernel, trace);
    Reaches gathered = new Reaches(terms);
    Proofs proofs = BoundValues.run(program, Arguments.of(linked, terms), terms, gathered);
    proofs.widen(
        updates.shared().isEmpty() ? trace : TraceAccesses.run(linked.with(program), use, terms));
    Map<Integer, Reach> reaches = new LinkedHashMap<>(gathered.of(program));
    if (linked.combiner() != null) {
      reaches.keySet().removeAll(ArrayUse.of(linked.combiner()).read());
    }
    Program checked = RemoveChecks.run(program, proofs.certain(), kernel);

    Set<Node> safe = proofs.certain();
    Term test = proofs.hoist(safe);
    Program fast = RemoveChecks.run(program, safe, kernel);
    boolean reduces = linked.program().kernel().result() != Primitive.VOID;
    int width = linked.combiner() == null ? layout.width() : 1;
    if (width > 1 && !reduces && faultsWithoutAssertions(fast)) {
      width = 1;
    }
    int vectors = reduces && width > 1 ? VECTORS_IN_REDUCTION : 1;
    Set<Integer> aligned = new TreeSet<>(width > 1 ? use.touched() : ArrayUse.byVectors(program));
    if (Plan.restricts(linked)) {
      aligned.addAll(Neighbours.arrays(program));
    }
    for (int array : aligned) {
      test = terms.and(test, terms.aligned(array));
    }
    for (int array : use.written()) {
      if (kernel.loop() != null && kernel.loop().shared().contains(linked.path(array))) {
        test = terms.and(test, Conflicts.apart(trace, shared.updates(), array));
      }
    }
    Schedule.Walk walk =
        kernel.isGroup()
            ? Schedule.Walk.ONCE
            : reduces ? Schedule.Walk.LOOPS : Schedule.Walk.STRETCHES;
    List<Plan.Version> versions = new ArrayList<>();
    if (!test.is(0)) {
      versions.add(
          new Plan.Version(
              Plan.Kind.FAST,
              fast,
              terms.and(test, updates.apart()),
              Schedule.of(walk, width, vectors)));
    }
    // A reduction's order must not depend on the version.
    Schedule plain = Schedule.of(walk, reduces ? width : 1, vectors);
    versions.add(new Plan.Version(Plan.Kind.CHECKED, checked, updates.apart(), plain));
    if (!updates.apart().is(1)) {
      boolean hasBoth = !updates.sometimesShared().isEmpty() && !updates.reordering().isEmpty();
      versions.add(
          atomic(
              linked, updates.atomic(), hasBoth ? updates.mayReorder() : terms.constant(1), plain));
      if (hasBoth) {
        versions.add(atomic(linked, updates.inOrder(), terms.constant(1), plain));
      }
    }
    List<Check> checks = proofs.checks(kernel.checked());
    return new Plan(
        linked,
        terms,
        layout.axes(),
        layout.hint(checks),
        EstimateSteps.run(trace),
        use,
        layout.ownArrays(use),
        aligned,
        reaches,
        new Coverage(linked, terms).find(trace, reaches),
        List.copyOf(versions),
        linked.combiner(),
        checks,
        shared);
  }

  private static Plan.Version atomic(
      LinkedKernel linked, List<Update> updates, Term test, Schedule schedule) {
    Program atomic = MakeAtomic.run(linked.program(), updates);
    return new Plan.Version(
        Plan.Kind.ATOMIC, RemoveChecks.run(atomic, Set.of(), linked.spec()), test, schedule);
  }

  /** Assertions are mostly off, and then cost nothing. */
  private static boolean faultsWithoutAssertions(Program program) {
    Rewriter off =
        new Rewriter() {
          @Override
          public Expr expression(Expr node) {
            return node instanceof Expr.Asserting ? Expr.Constant.FALSE : super.expression(node);
          }

          @Override
          protected void append(Stmt node, List<Stmt> out) {
            Stmt copy = statement(node);
            if (copy instanceof Stmt.If s && s.condition().equals(Expr.Constant.FALSE)) {
              out.addAll(s.whenFalse());
            } else {
              out.add(copy);
            }
          }
        };
    Program quiet = program.map(off::rewrite);
    return Effects.of(quiet).canFault(quiet.kernel());
  }
}
