package dev.kilncl.processor.schedule;

import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A fast version with all its loops and accesses in one flat block, which a schedule may take
 * apart. It cannot fault, and has neither intrinsics nor arrays of its own.
 *
 * @param program has the block as the body of its kernel
 */
record LoopNest(Plan plan, Plan.Version fast, Program program, Stmt.Block body) {
  private static final int MAX_SIZE = 2500;

  /** Returns null for a kernel that is no such nest, or has no loop. */
  static @Nullable LoopNest of(Plan plan) {
    return of(plan, Stmt.Loop.class::isInstance, node -> false);
  }

  /** Also for a kernel without loops, and with the helpers that may compute an index inlined. */
  static @Nullable LoopNest withoutCalls(Plan plan) {
    return of(
        plan,
        Expr.Load.class::isInstance,
        node ->
            node instanceof Stmt.Return s
                && s.value() != null
                && (s.value().type() == Primitive.INT || s.value().type() == Primitive.BOOLEAN));
  }

  private static @Nullable LoopNest of(Plan plan, Predicate<Node> needed, Predicate<Node> inlined) {
    Plan.Version fast = plan.tunable();
    Program whole = fast == null ? null : fast.program();
    if (fast == null
        || whole == null
        || !whole.any(needed)
        || whole.inlinedSize() > MAX_SIZE
        || whole.kernel().parameters().subList(0, plan.spec().indexCount()).stream()
            .anyMatch(index -> index.type() != Primitive.INT)
        || Effects.of(whole).canFault(whole.kernel())
        || whole.uses(builtin -> true)
        || whole.privateBytes() > 0
        || !plan.hasSpareArguments()) {
      return null;
    }
    Program flat =
        Inline.gather(
            whole,
            node ->
                node instanceof Stmt.Loop
                    || node instanceof Stmt.Store
                    || node instanceof Expr.Load
                    || inlined.test(node));
    if (flat == null) {
      return null;
    }
    Function kernel = flat.kernel();
    List<Expr> arguments = kernel.parameters().stream().<Expr>map(Expr.Read::new).toList();
    Stmt.Block body = Inline.asBlock(kernel, arguments, new Locals(kernel));
    return new LoopNest(plan, fast, flat.then(kernel.withBody(List.of(body))), body);
  }

  Function kernel() {
    return program.kernel();
  }

  /** The index of the fastest axis. */
  Variable index() {
    return kernel().parameters().get(plan.axes().get(0));
  }

  /** Makes a version of a function that takes further parameters after the kernel's. */
  Plan.Version version(
      Schedule schedule, Term test, List<Variable> added, Type result, List<Stmt> code) {
    List<Variable> parameters = new ArrayList<>(kernel().parameters());
    parameters.addAll(added);
    Function function = new Function(kernel().id(), kernel().position(), parameters, result, code);
    return new Plan.Version(
        Plan.Kind.SCHEDULED, Program.reachableFrom(function, program.functions()), test, schedule);
  }
}
