package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Expr.BuildValue.HEIGHT;
import static dev.kilncl.processor.ir.Expr.BuildValue.RUN;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.RETURN;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.field;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.List;

/** Writes an entry whose work-items take a tile, alone or as a part of a block. */
final class TileEntry extends IndexEntry {
  TileEntry(Plan plan, Plan.Version version) {
    super(plan, version);
  }

  /** A tile that is not whole or is given up runs the work-item's own indices one after another. */
  Entry tile() {
    Schedule tile = version.schedule();
    Expr gap =
        tile.width() == 1
            ? ONE
            : entry.locals.hold(
                "gap",
                Exprs.conditional(
                    op(WIDTH, EQUAL, 1), ONE, entry.intrinsic(Builtin.TILE_GAP, Primitive.INT)),
                body);
    Expr run = tile.runs().longest() > 1 ? RUN : ONE;
    List<Expr> sides = List.of(tile.width() == 1 ? ONE : WIDTH, tile.height() == 1 ? ONE : HEIGHT);
    Expr.Read lane = entry.variable("lane", Primitive.INT);
    List<Expr> added = new ArrayList<>(List.of(gap));
    List<Expr> firsts = new ArrayList<>();
    List<Expr> eachIndex = new ArrayList<>();
    Expr isWhole = Expr.Constant.TRUE;
    Expr isOwn = Expr.Constant.TRUE;
    for (int d = 0; d < kernel.axes.size(); d++) {
      KernelCall.Axis axis = kernel.axes.get(d);
      if (d > 1) {
        firsts.add(single(d, body));
        eachIndex.add(firsts.get(d));
        continue;
      }
      Expr side =
          entry.locals.hold(
              "side",
              entry.intrinsic(
                  Builtin.MY_SIDE,
                  DeviceTypes.SIDE,
                  id(d),
                  axis.count(),
                  sides.get(d),
                  d == 0 ? gap : ONE,
                  d == 0 ? run : ONE),
              body);
      Expr own = field(side, "own");
      Expr count = signed(axis.count());
      body.add(when(op(own, GREATER_OR_EQUAL, count), List.of(RETURN)));
      Expr at = entry.locals.hold(axis.name() + ".at", field(side, "start"), body);
      added.add(axis.index(own));
      Expr distance =
          d == 0
              ? Schedule.distance(op(lane, REMAINDER, sides.get(0)), run, gap)
              : op(lane, DIVIDE, sides.get(0));
      Expr place = op(at, ADD, distance);
      isOwn = Exprs.and(isOwn, Exprs.and(op(place, GREATER_OR_EQUAL, own), op(place, LESS, count)));
      eachIndex.add(axis.index(place));
      firsts.add(axis.index(at));
      if (d == 0 && run == RUN) {
        Expr last = op(at, ADD, Schedule.distance(op(WIDTH, SUBTRACT, 1), run, gap));
        isWhole = Exprs.or(op(RUN, EQUAL, 1), op(last, LESS, count));
      }
    }
    Expr call = callJoint(byParameter(firsts), added);
    if (version.joint() == null) {
      body.add(new Stmt.Evaluate(call));
    } else {
      body.add(when(isWhole, List.of(when(call, List.of(RETURN)))));
      Expr lanes = op(sides.get(0), MULTIPLY, sides.get(1));
      body.add(
          counting(entry.locals, lane, lanes, List.of(when(isOwn, step(byParameter(eachIndex))))));
    }
    return entry.build(callees, body);
  }

  /** A group of one dimension takes a block of the first two axes. */
  Entry blocks() {
    List<Expr> firsts = new ArrayList<>();
    List<Expr> added =
        new ArrayList<>(List.of(entry.query(Builtin.GET_LOCAL_ID, Primitive.INT, 0)));
    for (int d = 0; d < kernel.axes.size(); d++) {
      KernelCall.Axis axis = kernel.axes.get(d);
      Expr group = entry.query(Builtin.GET_GROUP_ID, Primitive.INT, d);
      if (d < 2) {
        group = op(group, MULTIPLY, op(d == 0 ? WIDTH : HEIGHT, MULTIPLY, Schedule.BLOCK_SIDE));
        added.add(axis.index(op(signed(axis.count()), SUBTRACT, 1)));
      }
      firsts.add(axis.index(group));
    }
    body.add(new Stmt.Evaluate(callJoint(byParameter(firsts), added)));
    return entry.build(callees, body);
  }
}
