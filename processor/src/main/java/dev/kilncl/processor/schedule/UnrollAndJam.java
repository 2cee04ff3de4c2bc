package dev.kilncl.processor.schedule;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the function that runs a whole tile.
 *
 * <p>It takes the kernel's parameters, with the indices of the tile's first lane. Then come the
 * distance between its columns, and for each of the first two axes the least index that is the
 * work-item's own: a tile at the edge is moved back until it is whole, and so overlaps another.
 * Doing an index twice is harmless unless the kernel reads what it writes, and then the stores of
 * the lanes that overlap are left out. A vector is a tile of one row that never moves.
 */
final class UnrollAndJam {

  private final Function kernel;
  private final LaneVariance lanes;
  private final Schedule tile;
  private final Locals locals;
  private final boolean guardsStores;
  private final List<Variable> indices = new ArrayList<>();
  private final List<Variable> owned = new ArrayList<>();
  private final Label givenUp;

  // By the original's number and the lane.
  private final Map<Integer, Variable> variables = new HashMap<>();
  private final Map<Integer, Label> labels = new HashMap<>();

  UnrollAndJam(Plan plan, Function kernel, LaneVariance lanes, Schedule tile, Locals locals) {
    this.kernel = kernel;
    this.lanes = lanes;
    this.tile = tile;
    this.locals = locals;
    guardsStores = tile.isTile() && !Collections.disjoint(plan.use().read(), plan.use().written());
    givenUp = locals.label("tile");
    for (int d = 0; d < Math.min(2, plan.axes().size()); d++) {
      indices.add(kernel.parameters().get(plan.axes().get(d)));
      owned.add(locals.variable("own", Primitive.INT));
    }
  }

  Function function(Stmt body) {
    Variable gap = locals.variable("gap", Primitive.INT);
    List<Stmt> out = new ArrayList<>();
    for (int d = 0; d < indices.size(); d++) {
      Variable index = indices.get(d);
      for (Lane lane : new Lane(0, 0, 0).split(lanes.of(index))) {
        Expr ahead =
            d == 0
                ? Linear.fitting(
                    Operator.MULTIPLY, Expr.Constant.of(lane.column), new Expr.Read(gap))
                : Expr.Constant.of(lane.row);
        if (lane.bound != 0) {
          out.add(
              new Stmt.Declare(
                  lane.variable(index), Linear.fitting(Operator.ADD, new Expr.Read(index), ahead)));
        }
      }
    }
    out.addAll(new Lane(0, 0, 0).statements(List.of(body)));
    if (lanes.inSharedIfs != 0) {
      out.add(new Stmt.Return(null));
      out = List.of(new Stmt.Block(givenUp, out), oneByOne(gap));
    }
    List<Variable> parameters = new ArrayList<>(kernel.parameters());
    parameters.add(gap);
    parameters.addAll(owned);
    return new Function(kernel.id() + "$tile", kernel.position(), parameters, kernel.result(), out);
  }

  /** Runs the work-item's own indices one after another. */
  private Stmt oneByOne(Variable gap) {
    Expr.Read lane = new Expr.Read(locals.variable("lane", Primitive.INT));
    Expr width = Expr.Constant.of(tile.width());
    Expr across =
        Linear.fitting(
            Operator.MULTIPLY, Linear.fitting(Operator.REMAINDER, lane, width), new Expr.Read(gap));
    List<Expr> ahead = List.of(across, Linear.fitting(Operator.DIVIDE, lane, width));
    List<Expr> arguments =
        new ArrayList<>(kernel.parameters().stream().map(Expr.Read::new).toList());
    List<Stmt> round = new ArrayList<>();
    Expr isOwn = Expr.Constant.TRUE;
    for (int d = 0; d < indices.size(); d++) {
      Variable first = indices.get(d);
      Expr index =
          locals.hold(
              first.name(),
              Linear.fitting(Operator.ADD, new Expr.Read(first), ahead.get(d)),
              round);
      arguments.set(kernel.parameters().indexOf(first), index);
      isOwn = Exprs.conditional(isOwn, isOwn(index, d), Expr.Constant.FALSE);
    }
    Stmt call =
        new Stmt.Evaluate(
            new Expr.Call(kernel.id(), kernel.result(), arguments, kernel.position()));
    round.add(new Stmt.If(isOwn, List.of(call), List.of()));
    Stmt loop =
        new Stmt.Loop(
            locals.label("lanes"),
            true,
            Exprs.apply(Operator.LESS, lane, Expr.Constant.of(tile.width() * tile.height())),
            round,
            List.of(
                new Stmt.Assign(
                    lane.variable(), Linear.fitting(Operator.ADD, lane, Expr.Constant.of(1)))));
    // The first value comes apart from the declaration, so that nobody unrolls the loop.
    return new Stmt.Block(
        locals.label("block"),
        List.of(
            new Stmt.Declare(lane.variable(), null),
            new Stmt.Assign(lane.variable(), Expr.Constant.of(0)),
            loop));
  }

  private Expr isOwn(Expr index, int axis) {
    return Exprs.apply(Operator.GREATER_OR_EQUAL, index, new Expr.Read(owned.get(axis)));
  }

  /** Copies code for the lanes that have one place along the axes which are bound. */
  private final class Lane extends Rewriter {
    final int bound;
    final int column;
    final int row;

    Lane(int bound, int column, int row) {
      this.bound = bound;
      this.column = column;
      this.row = row;
    }

    List<Lane> split(int axes) {
      int free = axes & ~bound;
      List<Lane> parts = new ArrayList<>();
      for (int r = 0; r < ((free & LaneVariance.DOWN) == 0 ? 1 : tile.height()); r++) {
        for (int c = 0; c < ((free & LaneVariance.ACROSS) == 0 ? 1 : tile.width()); c++) {
          parts.add(new Lane(bound | axes, column + c, row + r));
        }
      }
      return parts;
    }

    @Override
    protected Variable variable(Variable variable) {
      int mask = lanes.of(variable);
      return mask == 0
          ? variable
          : variables.computeIfAbsent(
              key(variable.number(), mask),
              unused -> locals.variable(variable.name(), variable.type()));
    }

    @Override
    protected void append(Stmt node, List<Stmt> out) {
      if (node instanceof Stmt.If choice && lanes.isShared(choice)) {
        share(choice, out);
        return;
      }
      for (Lane lane : split(lanes.of(node))) {
        Stmt copy = Labels.replace(lane.statement(node), lane::label);
        out.add(guardsStores && copy instanceof Stmt.Store ? lane.ifOwn(copy) : copy);
      }
    }

    private void share(Stmt.If choice, List<Stmt> out) {
      List<Lane> all = split(lanes.of(choice.condition()));
      Expr taken = locals.hold("taken", all.get(0).expression(choice.condition()), out);
      Expr differs = Expr.Constant.FALSE;
      for (Lane lane : all.subList(1, all.size())) {
        Expr other = Exprs.apply(Operator.NOT_EQUAL, lane.expression(choice.condition()), taken);
        differs = Exprs.conditional(differs, Expr.Constant.TRUE, other);
      }
      out.add(new Stmt.If(differs, List.of(new Stmt.Break(givenUp)), List.of()));
      out.add(new Stmt.If(taken, statements(choice.whenTrue()), statements(choice.whenFalse())));
    }

    private Stmt ifOwn(Stmt store) {
      Expr isOwn = Expr.Constant.TRUE;
      for (int d = 0; d < indices.size(); d++) {
        if ((bound & (1 << d)) != 0) {
          Expr index = new Expr.Read(variable(indices.get(d)));
          isOwn = Exprs.conditional(isOwn, isOwn(index, d), Expr.Constant.FALSE);
        }
      }
      return new Stmt.If(isOwn, List.of(store), List.of());
    }

    private Label label(Label label) {
      return labels.computeIfAbsent(
          key(label.number(), lanes.of(label)), unused -> locals.label(label.name()));
    }

    private int key(int number, int mask) {
      int down = number * tile.height() + ((mask & LaneVariance.DOWN) == 0 ? 0 : row);
      return down * tile.width() + ((mask & LaneVariance.ACROSS) == 0 ? 0 : column);
    }
  }
}
