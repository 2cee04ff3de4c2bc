package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Expr.BuildValue.PARTS;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.List;

/** Writes an entry whose work-items share an index. */
final class TeamEntry extends IndexEntry {
  private static final int WARP = 32;

  TeamEntry(Plan plan, Plan.Version version) {
    super(plan, version);
  }

  /**
   * A group of one dimension has a team for each of some neighbouring indices. Neighbouring
   * work-items are of one team where its loops run along a row, and of neighbouring teams where
   * down a column.
   */
  Entry teams() {
    Schedule schedule = version.schedule();
    List<Expr> slower = new ArrayList<>();
    for (int d = 1; d < kernel.axes.size(); d++) {
      slower.add(kernel.axes.get(d).index(id(d)));
    }
    Expr item =
        entry.locals.hold("item", entry.query(Builtin.GET_LOCAL_ID, Primitive.INT, 0), body);
    Expr teams = op(Expr.Constant.of(Schedule.GROUP), DIVIDE, WIDTH);
    boolean isRow = schedule.walk() != Schedule.Walk.COLUMN_TEAMS;
    Expr team =
        entry.locals.hold(
            "team", isRow ? op(item, DIVIDE, WIDTH) : op(item, REMAINDER, teams), body);
    Expr lane =
        entry.locals.hold(
            "lane", isRow ? op(item, REMAINDER, WIDTH) : op(item, DIVIDE, teams), body);
    KernelCall.Axis axis = kernel.axes.get(0);
    Expr group =
        entry.locals.hold("group", entry.query(Builtin.GET_GROUP_ID, Primitive.INT, 0), body);
    boolean hasPhases = requireNonNull(schedule.limits()).teamwork().phases() > 0;
    Expr first = op(hasPhases ? op(group, DIVIDE, PARTS) : group, MULTIPLY, teams);
    Expr at = entry.locals.hold(axis.name() + ".at", op(first, ADD, team), body);
    Expr last = op(signed(axis.count()), SUBTRACT, 1);
    // Groups take turns in which of their warps is seated, since each has its own scheduler.
    Expr turn = op(op(group, REMAINDER, Schedule.GROUP / WARP), MULTIPLY, WARP);
    Expr seat = op(op(item, ADD, turn), REMAINDER, Schedule.GROUP);
    List<Expr> added = new ArrayList<>(List.of(op(at, LESS_OR_EQUAL, last), team, lane, seat));
    if (hasPhases) {
      Expr owner = op(signed(entry.intrinsic(Builtin.GROUP, Primitive.UINT)), DIVIDE, PARTS);
      added.add(entry.parameter("phase", Primitive.INT, "phase"));
      added.add(op(group, REMAINDER, PARTS));
      added.add(op(op(owner, MULTIPLY, teams), ADD, team));
      added.add(entry.parameter("results", Origin.Memory.GLOBAL.of(Primitive.LONG), "results"));
    }
    List<Expr> indices = kernel.indices(axis.index(op(at, MIN, last)), slower);
    if (version.joint() == null) {
      body.add(new Stmt.Evaluate(callJoint(indices, added)));
    } else {
      Expr isDone = entry.locals.hold("done", callJoint(indices, added), body);
      body.add(when(Exprs.and(Exprs.not(isDone), op(lane, EQUAL, 0)), step(indices)));
    }
    return entry.build(callees, body);
  }
}
