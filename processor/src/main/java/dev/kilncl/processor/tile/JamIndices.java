package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Expr.BuildValue.RUN;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.GREATER;
import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.op;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.LaneLoops;
import dev.kilncl.processor.nest.LoadFirst;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Memory;
import dev.kilncl.processor.nest.Speculation;
import dev.kilncl.processor.nest.TileLanes;
import dev.kilncl.processor.nest.WidenAccesses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the code that runs a tile of indices together. Indices run at the same time anyway, so
 * their statements may be mixed in any order.
 *
 * <p>Its function takes the kernel's parameters, with the indices of the tile's first lane, and
 * then how many work-items take their columns in turn.
 */
public final class JamIndices {
  public final List<Expr.Read> added = new ArrayList<>();
  public final Memory memory = new Memory();

  private final LoopNest nest;
  private final Locals locals;
  private final TileLanes lanes;
  private final Expr run;
  private final Expr gap;
  private final Map<Variable, Expr> indices = new HashMap<>();

  /** What a lane has in the place of some of the body's variables. */
  private final Map<Variable, Expr> values;

  private Stmt.Block body;

  public JamIndices(LoopNest nest, Expr width, Expr height, Runs runs, boolean sharesGuards) {
    this.nest = nest;
    run = runs.longest() > 1 ? RUN : Expr.Constant.of(1);
    locals = new Locals(nest.kernel());
    lanes = new TileLanes(locals, width, height, run, sharesGuards);
    gap = parameter("gap");
    body = nest.body();
    for (int axis = 0; axis < Math.min(2, nest.plan().axes().size()); axis++) {
      Expr distance = axis == 0 ? lanes.across(gap) : lanes.row;
      indices.put(nest.index(axis), op(new Expr.Read(nest.index(axis)), ADD, distance));
    }
    values = new HashMap<>(indices);
    if (run == RUN) {
      lanes.widen(WidenAccesses.Facts.of(nest, runs, nest.index(), locals, memory));
    }
  }

  /**
   * Gives the tile up at a stencil's edges, and runs without their clamps and wraps otherwise.
   * Returns false if there are none. The tile must have no runs, and the nest no fault.
   */
  boolean keepToInterior() {
    Expr.Read distance = new Expr.Read(locals.variable("distance", Primitive.INT));
    Expr span = op(op(op(lanes.width, SUBTRACT, 1), MULTIPLY, gap), ADD, 1);
    LaneValues.Strip strip = new LaneValues.Strip(distance, span, span, TileLanes.GIVE_UP);
    SplitAtEdges split = new SplitAtEdges(nest.index(), strip, locals, nest.plan()::isInput);
    body = new Stmt.Block(locals.label("interior"), split.run(List.of(nest.body())));
    values.remove(nest.index());
    values.put(distance.variable(), lanes.across(gap));
    return split.hasEdges();
  }

  /** Gives the tile up where a guard would keep a lane from loading. */
  void assumeGuards() {
    body = AssumeGuards.run(nest);
  }

  private Expr parameter(String name) {
    added.add(new Expr.Read(locals.variable(name, Primitive.INT)));
    return added.get(added.size() - 1);
  }

  /**
   * Has the function also take, for each of the first two axes, the least index that is the
   * work-item's own: a tile at the edge is moved back until it is whole, and so overlaps another.
   * Doing an index twice is harmless unless the kernel reads what it writes, and then the lanes
   * that overlap leave those arrays alone.
   */
  void allowOverlap() {
    Expr isOwn = Expr.Constant.TRUE;
    for (int axis = 0; axis < indices.size(); axis++) {
      Expr isBeyond =
          op(requireNonNull(indices.get(nest.index(axis))), GREATER_OR_EQUAL, parameter("own"));
      Expr stays = axis == 0 ? op(run, GREATER, 1) : op(lanes.height, EQUAL, 1);
      isOwn = Exprs.and(isOwn, Exprs.or(stays, isBeyond));
    }
    if (nest.readsWhatItWrites()) {
      lanes.ownOnlyIf(isOwn, nest.plan().use().written());
    }
  }

  /**
   * Returns null if the lanes cannot run together.
   *
   * @param hasResult whether the code is to say that it is done even if it cannot give up
   */
  public @Nullable List<Stmt> code(boolean hasResult) {
    Stmt.Block each = (Stmt.Block) new Substitution(values).statement(body);
    LaneLoops loops = LoadFirst.run(each, nest.program(), lanes, locals);
    if (!loops.isPossible() || !Speculation.isRepeatable(loops.code(), nest)) {
      return null;
    }
    memory.addAll(loops.memory(), lanes.size());
    List<Stmt> code = new ArrayList<>(Speculation.run(loops.code(), List.of(TileLanes.GIVE_UP)));
    if (hasResult || Nodes.any(code, TileLanes.GIVE_UP::equals)) {
      code.add(new Stmt.Return(Expr.Constant.TRUE));
    }
    return code;
  }
}
