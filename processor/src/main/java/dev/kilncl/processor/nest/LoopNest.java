package dev.kilncl.processor.nest;

import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.Formulas;
import dev.kilncl.processor.loop.HoldBounds;
import dev.kilncl.processor.loop.UnrollWindows;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A fast version with all its loops, accesses and checks in one flat block, which a schedule may
 * take apart. It has no arrays of its own, and does not print.
 *
 * @param program has the block as the body of its kernel
 * @param sought the results of the loops that {@link SplitSearches} has added
 */
public record LoopNest(
    Plan plan, Plan.Version fast, Program program, Stmt.Block body, Set<Variable> sought) {
  private static final int MAX_SIZE = 2500;

  /** Returns null for a kernel that is no such nest, or has intrinsics. */
  public static @Nullable LoopNest of(Plan plan) {
    return of(plan, builtin -> false, node -> false);
  }

  /** The same, with the helpers that may compute an index inlined. */
  public static @Nullable LoopNest withoutCalls(Plan plan) {
    return of(
        plan,
        builtin -> false,
        node ->
            node instanceof Stmt.Return s
                && s.value() != null
                && (s.value().type() == Primitive.INT || s.value().type() == Primitive.BOOLEAN));
  }

  public static @Nullable LoopNest withAtomics(Plan plan) {
    return of(plan, builtin -> builtin.kind() == Builtin.Kind.ATOMIC, node -> false);
  }

  private static @Nullable LoopNest of(
      Plan plan, Predicate<Builtin> allowed, Predicate<Node> inlined) {
    Plan.Version fast = plan.tunable();
    Program whole = fast == null ? null : fast.program();
    if (fast == null
        || whole == null
        || whole.inlinedSize() > MAX_SIZE
        || whole.kernel().parameters().subList(0, plan.spec().indexCount()).stream()
            .anyMatch(index -> index.type() != Primitive.INT)
        || whole.any(Stmt.Print.class::isInstance)
        || whole.uses(allowed.negate())
        || whole.privateBytes() > 0
        || !plan.hasSpareArguments()) {
      return null;
    }
    Effects effects = Effects.of(whole);
    HoldBounds bounds = new HoldBounds(plan);
    Program flat =
        Inline.gather(
            whole.map(bounds::rewrite),
            node ->
                node instanceof Stmt.Loop
                    || node instanceof Expr.Load
                    || effects.writes(node)
                    || effects.faults(node)
                    || inlined.test(node));
    if (flat == null) {
      return null;
    }
    Function kernel = flat.kernel();
    List<Expr> arguments = kernel.parameters().stream().<Expr>map(Expr.Read::new).toList();
    Stmt.Block body =
        Inline.asBlock(new RowLengths(kernel).rewrite(kernel), arguments, new Locals(kernel));
    Plan.Version held = bounds.hasHeld() ? fast.when(plan.ifDisjoint(fast.test())) : fast;
    return new LoopNest(plan, held, flat, body, Set.of()).withFormulas();
  }

  /** Has addresses show how they come from the parameters and the counters. */
  private LoopNest withFormulas() {
    Set<Variable> readable = new HashSet<>(kernel().parameters());
    Nodes.find(Stmt.Loop.class, body)
        .forEach(loop -> readable.addAll(Nodes.assigned(loop.update())));
    Stmt.Block plain =
        (Stmt.Block)
            new Formulas(List.of(body), variable -> true, readable::contains).statement(body);
    return new LoopNest(plan, fast, program.then(kernel().withBody(List.of(plain))), plain, sought);
  }

  /** The same nest, as a pass has left its program. */
  public LoopNest with(Program changed) {
    return with(changed, sought);
  }

  public LoopNest with(Program changed, Set<Variable> newSought) {
    Function kernel = changed.kernel();
    Stmt.Block block = new Stmt.Block(new Locals(kernel).label("index"), kernel.body());
    return new LoopNest(
        plan, fast, changed.then(kernel.withBody(List.of(block))), block, newSought);
  }

  /** The same with the rounds of short loops written out, if that leaves no loop. */
  public LoopNest unrolled() {
    LoopNest unrolled = hasLoops() ? with(program.map(UnrollWindows::run)) : this;
    return unrolled.hasLoops() || !hasLoops() ? this : unrolled.withFormulas();
  }

  public Function kernel() {
    return program.kernel();
  }

  public boolean hasLoops() {
    return Nodes.any(body, Stmt.Loop.class::isInstance);
  }

  public boolean canFault() {
    return Nodes.any(body, Stmt.Fault.class::isInstance);
  }

  public boolean readsWhatItWrites() {
    return !Collections.disjoint(plan.use().read(), plan.use().written());
  }

  /** The index of the fastest axis. */
  public Variable index() {
    return index(0);
  }

  public Variable index(int axis) {
    return kernel().parameters().get(plan.axes().get(axis));
  }

  /** Makes a function of code that needs further parameters, and ends with its result if any. */
  public Program function(List<Expr.Read> added, Memory memory, List<Stmt> code) {
    List<Variable> parameters = new ArrayList<>(kernel().parameters());
    added.forEach(read -> parameters.add(read.variable()));
    parameters.addAll(memory.parameters());
    Type result =
        !code.isEmpty() && code.get(code.size() - 1) instanceof Stmt.Return s && s.value() != null
            ? s.value().type()
            : Primitive.VOID;
    Function function = new Function(kernel().id(), kernel().position(), parameters, result, code);
    return Program.reachableFrom(function, program.functions());
  }

  /**
   * Makes a version of such code. If that says whether it is done, the fast one stands behind it.
   */
  public Plan.Version version(
      Schedule schedule, Term test, List<Expr.Read> added, Memory memory, List<Stmt> code) {
    Program made = function(added, memory, code);
    boolean mayGiveUp = made.kernel().result() == Primitive.BOOLEAN;
    return new Plan.Version(
        Plan.Kind.SCHEDULED,
        mayGiveUp ? fast.program() : made,
        mayGiveUp ? made : null,
        test,
        schedule.with(memory.lengths()));
  }
}
