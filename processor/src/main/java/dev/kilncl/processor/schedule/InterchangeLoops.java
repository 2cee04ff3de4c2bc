package dev.kilncl.processor.schedule;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the function that runs a strip of neighbouring indices, with a loop over them inside the
 * kernel's own loops. A CPU then walks arrays along their rows, and makes vectors of the inner
 * loop.
 *
 * <p>It takes the kernel's parameters with the strip's first index, then the strip's length, and
 * then memory for each variable that differs between the lanes. Where lanes would take different
 * sides of a guard it cuts the strip short, and returns how many it has run.
 */
final class InterchangeLoops {
  private static final int WIDEST = 1024;
  private static final int MAX_KEPT_BYTES = 16 << 10;

  /** So many rows at once hide the latency of a sum, and still have a cache line each at hand. */
  private static final int ACROSS_ROWS = 8;

  private final LoopNest nest;
  private final Locals locals;
  private final LaneVariance lanes;
  private final Expr.Read count;

  /** Stands in a run for its loop's counter. */
  private final Variable laneMarker;

  /**
   * The stretches of code that become loops over the lanes, each as a block with a label of its
   * own.
   */
  private final Set<Label> runs = new HashSet<>();

  private final Map<Variable, Label> homes = new HashMap<>();
  private final Map<Variable, Variable> kept = new LinkedHashMap<>();
  private boolean isInterchanged;

  private InterchangeLoops(LoopNest nest, Stmt body, Locals locals) {
    this.nest = nest;
    this.locals = locals;
    lanes = new LaneVariance(body, Map.of(nest.index(), LaneVariance.ACROSS));
    count = new Expr.Read(locals.variable("lanes", Primitive.INT));
    laneMarker = locals.variable("lane", Primitive.INT);
  }

  /** Returns null if the lanes share no loop. */
  static Plan.@Nullable Version run(LoopNest nest, boolean areNeighbours) {

    LaneVariance before = new LaneVariance(nest.body(), Map.of(nest.index(), LaneVariance.ACROSS));
    Stmt body =
        new Formulas(List.of(nest.body()), variable -> before.of(variable) != 0, variable -> true)
            .statement(nest.body());
    return new InterchangeLoops(nest, body, new Locals(nest.kernel())).version(body, areNeighbours);
  }

  private Plan.@Nullable Version version(Stmt body, boolean areNeighbours) {
    List<Stmt> spine = spine(List.of(body), false);
    int bytes = 0;
    for (Variable variable : kept.keySet()) {
      if (!(variable.type() instanceof Primitive type)) {
        return null;
      }
      bytes += type.bytes();
    }
    if (!isInterchanged || bytes > MAX_KEPT_BYTES / ACROSS_ROWS) {
      return null;
    }
    int width =
        areNeighbours
            ? Math.min(WIDEST, Integer.highestOneBit(MAX_KEPT_BYTES / Math.max(bytes, 1)))
            : ACROSS_ROWS;
    List<Stmt> code = new ArrayList<>(new LaneLoops().statements(spine));
    code.add(new Stmt.Return(count));
    List<Variable> added = new ArrayList<>(List.of(count.variable()));
    added.addAll(kept.values());
    return nest.version(
        Schedule.of(Schedule.Walk.STRIPS, width, 1),
        nest.fast().test(),
        added,
        Primitive.INT,
        code);
  }

  /** Keeps what all lanes do together, and gathers the rest in runs. */
  private List<Stmt> spine(List<Stmt> code, boolean isInLoop) {
    List<Stmt> out = new ArrayList<>();
    List<Stmt> run = new ArrayList<>();
    for (Stmt statement : code) {
      if (statement instanceof Stmt.Line
          || (lanes.of(statement) != 0 && !lanes.isShared(statement))) {
        run.add(statement);
      } else if (statement instanceof Stmt.Declare s
          && (s.value() == null || Exprs.isWhollyPure(s.value()))) {
        out.add(statement);
      } else {
        close(run, out, isInLoop);
        together(statement, out, isInLoop);
      }
    }
    close(run, out, isInLoop);
    return out;
  }

  private void close(List<Stmt> run, List<Stmt> out, boolean isInLoop) {
    if (run.stream().anyMatch(statement -> !(statement instanceof Stmt.Line))) {
      out.add(mark(run));
      isInterchanged |= isInLoop;
    } else {
      out.addAll(run);
    }
    run.clear();
  }

  /** Notes the variables that a run has in common with another, which must wait in memory. */
  private Stmt mark(List<Stmt> run) {
    Label label = locals.label("run");
    runs.add(label);
    for (Node node : Nodes.find(Node.class, run)) {
      Variable variable =
          node instanceof Expr.Read e
              ? e.variable()
              : node instanceof Stmt.Assign s
                  ? s.variable()
                  : node instanceof Stmt.Declare s ? s.variable() : null;
      if (variable != null
          && lanes.of(variable) != 0
          && !variable.equals(nest.index())
          && !homes.computeIfAbsent(variable, unused -> label).equals(label)) {
        kept.computeIfAbsent(
            variable,
            unused -> locals.variable(variable.name(), Origin.Memory.PRIVATE.of(variable.type())));
      }
    }
    return new Stmt.Block(label, List.copyOf(run));
  }

  private void together(Stmt statement, List<Stmt> out, boolean isInLoop) {
    if (statement instanceof Stmt.If s) {
      Expr condition = lanes.isShared(s) ? agree(s.condition(), out) : s.condition();
      out.add(
          new Stmt.If(condition, spine(s.whenTrue(), isInLoop), spine(s.whenFalse(), isInLoop)));
    } else if (statement instanceof Stmt.Loop s) {
      out.add(
          new Stmt.Loop(
              s.label(),
              s.testsFirst(),
              s.test(),
              spine(s.body(), true),
              spine(s.update(), isInLoop)));
    } else if (statement instanceof Stmt.Block s) {
      out.add(new Stmt.Block(s.label(), spine(s.body(), isInLoop)));
    } else if (statement instanceof Stmt.Switch s) {
      List<Stmt.Case> cases = new ArrayList<>();
      for (Stmt.Case choice : s.cases()) {
        cases.add(new Stmt.Case(choice.keys(), choice.isDefault(), spine(choice.body(), isInLoop)));
      }
      out.add(new Stmt.Switch(s.label(), s.selector(), cases));
    } else {
      out.add(statement);
    }
  }

  /**
   * Ends the strip before the first lane that disagrees with the first, and returns their answer.
   */
  private Expr agree(Expr condition, List<Stmt> out) {
    Expr.Read taken = locals.hold("taken", Expr.Constant.FALSE, out);
    Expr.Read lane = new Expr.Read(laneMarker);
    List<Stmt> run = new ArrayList<>();
    Expr own = locals.hold("own", condition, run);
    run.add(
        new Stmt.If(
            op(lane, EQUAL, 0),
            List.of(assign(taken, own)),
            List.of(when(op(own, NOT_EQUAL, taken), List.of(assign(count, lane))))));
    out.add(mark(run));
    return taken;
  }

  /** Turns each run into a loop, in which a variable that is kept is the lane's element. */
  private final class LaneLoops extends Rewriter {
    private Expr.Read lane = count;

    @Override
    protected void append(Stmt node, List<Stmt> out) {
      Variable target =
          node instanceof Stmt.Assign s
              ? s.variable()
              : node instanceof Stmt.Declare s ? s.variable() : null;
      Variable memory = kept.get(target);
      if (node instanceof Stmt.Block run && runs.contains(run.label())) {
        lane = new Expr.Read(locals.variable("lane", Primitive.INT));
        out.add(counting(locals, lane, count, statements(run.body())));
      } else if (memory == null) {
        super.append(node, out);
      } else {
        for (Node value : Nodes.children(node)) {
          out.add(store(new Expr.Read(memory), lane, expression((Expr) value)));
        }
      }
    }

    @Override
    public Expr expression(Expr node) {
      if (!(node instanceof Expr.Read read)) {
        return super.expression(node);
      } else if (read.variable().equals(laneMarker)) {
        return lane;
      } else if (read.variable().equals(nest.index())) {
        return op(read, ADD, lane);
      }
      Variable memory = kept.get(read.variable());
      return memory == null ? read : load(new Expr.Read(memory), lane);
    }
  }
}
