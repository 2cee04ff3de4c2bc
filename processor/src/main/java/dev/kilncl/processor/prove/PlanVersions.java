package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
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
    Program program = linked.program();
    KernelSpec kernel = linked.spec();
    Terms terms = new Terms();
    ArrayUse use = ArrayUse.of(program);
    TraceAccesses.Trace trace = TraceAccesses.run(linked, terms);
    Layout layout = new Layout(linked, trace);
    Reaches gathered = new Reaches(terms);
    Proofs proofs = BoundValues.run(linked, terms, gathered);
    Map<Integer, Reach> reaches = gathered.of(program);
    Program checked = RemoveChecks.run(program, proofs.certain(), kernel);

    Set<Node> safe = proofs.certain();
    Term test = proofs.hoist(safe);
    Program fast = RemoveChecks.run(program, safe, kernel);
    boolean reduces = kernel.reducer() != null || linked.combiner() != null;
    int width = linked.combiner() == null ? layout.width() : 1;
    if (width > 1 && !reduces && faultsWithoutAssertions(fast)) {
      width = 1;
    }
    int vectors = reduces && width > 1 ? VECTORS_IN_REDUCTION : 1;
    Set<Integer> aligned = new TreeSet<>(width > 1 ? use.touched() : ArrayUse.byVectors(program));
    if (Plan.restricts(linked)) {
      aligned.addAll(Neighbours.arrays(program));
    }
    Set<Integer> exclusive = Plan.restricts(linked) ? use.written() : Set.of();
    for (int array : use.touched()) {
      if (aligned.contains(array)) {
        test = terms.and(test, terms.aligned(array));
      }
      for (int written : exclusive) {
        if (written != array && typeOf(program, written).equals(typeOf(program, array))) {
          test = terms.and(test, terms.disjoint(written, array));
        }
      }
    }

    IndexMapping.Walk walk =
        kernel.isGroup()
            ? IndexMapping.Walk.ONCE
            : reduces ? IndexMapping.Walk.LOOPS : IndexMapping.Walk.STRETCHES;
    List<Plan.Version> versions = new ArrayList<>();
    if (!test.is(0)) {
      versions.add(new Plan.Version(fast, test, IndexMapping.of(walk, width, vectors), true));
    }
    if (!test.is(1)) {
      // A reduction's order must not depend on the version.
      IndexMapping mapping = IndexMapping.of(walk, reduces ? width : 1, vectors);
      versions.add(new Plan.Version(checked, terms.constant(1), mapping, false));
    }
    List<Check> checks = proofs.checks(kernel.checked());
    return new Plan(
        linked,
        terms,
        layout.axes(),
        layout.hint(checks),
        use,
        layout.ownArrays(use),
        aligned,
        reaches,
        new Coverage(linked, terms).find(trace, reaches),
        List.copyOf(versions),
        linked.combiner(),
        checks,
        kernel.warnsOfRaces() ? trace.races() : List.of());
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

  /** Arrays of different element types never overlap. */
  private static Type typeOf(Program program, int array) {
    return ((ArrayType) program.kernel().parameters().get(array).type()).innermost();
  }
}
