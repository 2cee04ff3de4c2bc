package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.GREATER;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.loop.Formulas;
import dev.kilncl.processor.loop.UnrollWindows;
import dev.kilncl.processor.nest.LaneLoops;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.simplify.Simplify;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the function for a strip of a stencil, which takes and returns what {@link
 * InterchangeLoops}'s does. In the interior it runs without clamps, wraps and guards. At an edge it
 * runs a few indices as they were written.
 */
public final class Interior {
  private static final int FEWEST_LANES = 8;

  private Interior() {}

  /**
   * Returns the nest in the form in which its edges can be found, with its windows written out.
   * Returns null if it has none of either.
   */
  public static @Nullable LoopNest prepare(LoopNest nest) {
    boolean suits =
        !nest.canFault()
            && nest.program().any(Expr.Load.class::isInstance)
            && nest.program().any(Interior::mayBeEdge);
    LoopNest whole =
        !suits
            ? null
            : nest.program().functions().size() == 1 ? nest : LoopNest.withoutCalls(nest.plan());
    return whole == null
        ? null
        : whole.with(Simplify.values(whole.program().map(UnrollWindows::run)));
  }

  /** Takes what {@link #prepare} gives, and returns null if a strip would gain nothing. */
  public static Plan.@Nullable Version run(LoopNest whole, boolean hadLoops) {
    Program program = whole.program();
    Function kernel = program.kernel();
    Locals locals = new Locals(kernel);
    StripLanes lanes = new StripLanes(locals);
    List<Stmt> code = new ArrayList<>();
    Expr least = locals.hold("least", op(lanes.count(), MIN, FEWEST_LANES), code);
    SplitAtEdges split =
        new SplitAtEdges(
            whole.index(),
            new LaneValues.Strip(
                lanes.lane(), lanes.count(), least, new Stmt.Return(Expr.Constant.of(0))),
            locals,
            whole.plan()::isInput);
    Stmt inside = new Stmt.Block(locals.label("strip"), split.run(kernel.body()));
    boolean hasLoops = Nodes.any(inside, Stmt.Loop.class::isInstance);
    // A driver masks the guards of a kernel without loops itself.
    if (!split.hasEdges() && !(hadLoops && (split.hasGuards() || !hasLoops))) {
      return null;
    }
    LaneLoops loops = new LaneLoops(inside, program, lanes, locals);
    int width = StripLanes.widest(loops);
    if (width == 0 || (hasLoops && !loops.isInterchanged())) {
      return null;
    }
    Plan.Version interior = lanes.version(whole, code, loops, width);
    return interior.map(own -> withEdges(own.withSuffix("$interior"), whole));
  }

  /** A quick look, which spares most kernels the rest. A loop to a constant may be a window. */
  private static boolean mayBeEdge(Node node) {
    if (node instanceof Expr.Operation e) {
      return e.type() == Primitive.INT && !Formulas.isCheap(e);
    }
    return node instanceof Stmt.If
        || node instanceof Expr.Conditional
        || (node instanceof Stmt.Loop s && Nodes.any(s.test(), Expr.Constant.class::isInstance));
  }

  /** Adds the function that falls back on the kernel's own. */
  private static Program withEdges(Program interior, LoopNest nest) {
    Program single = nest.fast().program().withSuffix("$edge");
    Function strip = interior.kernel();
    Locals locals = new Locals(strip.withBody(List.of()));
    List<Expr> all = strip.parameters().stream().<Expr>map(Expr.Read::new).toList();
    int declared = single.kernel().parameters().size();
    List<Stmt> code = new ArrayList<>();
    Expr done = locals.hold("done", call(strip, all), code);
    code.add(when(op(done, GREATER, 0), List.of(new Stmt.Return(done))));
    Expr few = locals.hold("few", op(all.get(declared), MIN, FEWEST_LANES), code);
    Expr.Read lane = new Expr.Read(locals.variable("lane", Primitive.INT));
    List<Expr> own = new ArrayList<>(all.subList(0, declared));
    int axis = nest.plan().axes().get(0);
    own.set(axis, op(own.get(axis), ADD, lane));
    code.add(counting(locals, lane, few, List.of(new Stmt.Evaluate(call(single.kernel(), own)))));
    code.add(new Stmt.Return(few));
    return single
        .followedBy(interior)
        .then(
            new Function(
                nest.kernel().id(), strip.position(), strip.parameters(), Primitive.INT, code));
  }

  private static Expr call(Function function, List<Expr> arguments) {
    return new Expr.Call(function.id(), function.result(), arguments, function.position());
  }
}
