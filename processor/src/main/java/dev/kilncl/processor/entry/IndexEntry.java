package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Expr.BuildValue.HEIGHT;
import static dev.kilncl.processor.ir.Expr.BuildValue.PARTS;
import static dev.kilncl.processor.ir.Expr.BuildValue.RUN;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.RETURN;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.field;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.uint;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes an entry whose work-items take an index, a vector, a tile or a strip, or share an index.
 */
final class IndexEntry {
  private static final Expr ONE = Expr.Constant.of(1);
  private static final int WARP = 32;

  private final Plan.Version version;
  private final Function function;

  /** What the schedule has made of the function, which may be that itself. */
  private final Function joint;

  private final Program callees;
  private final List<Expr> memory;
  private final EntryBuilder entry;
  private final KernelCall kernel;
  private final FaultReport faults;
  private final List<Stmt> body = new ArrayList<>();

  IndexEntry(Plan plan, Plan.Version version) {
    this.version = version;
    function = version.program().kernel();
    callees = version.whole();
    joint = callees.kernel();
    entry = new EntryBuilder(function.position());
    kernel = new KernelCall(entry, plan, version);
    faults = new FaultReport(entry, plan, version.program(), List.of(function));
    faults.declare(body);
    memory = entry.memoryFor(joint, version.schedule(), body);
  }

  /** On a device that prefers loops, a work-item takes a stretch of the fastest axis instead. */
  Entry vectors() {
    List<Expr> slower = slower();
    List<Stmt> stretch =
        new GridStrideLoops(entry, kernel, (indices, taken) -> step(indices)).fastest(slower, 1, 1);
    List<Stmt> rest = new ArrayList<>();
    if (version.schedule().width() == 1) {
      Expr index = single(0, rest);
      rest.addAll(step(kernel.indices(index, slower)));
    } else {
      vector(slower, rest);
    }
    body.add(new Stmt.If(entry.intrinsic(Builtin.STRETCHES, Primitive.BOOLEAN), stretch, rest));
    return entry.build(callees, body);
  }

  /** Without a function for a whole vector, that for one index is called for each lane. */
  private void vector(List<Expr> slower, List<Stmt> out) {
    KernelCall.Axis axis = kernel.axes.get(0);
    int width = version.schedule().width();
    Expr.Read at = entry.locals.hold(axis.name() + ".at", op(id(0), MULTIPLY, width), out);
    Expr end = entry.locals.hold("end", op(at, ADD, width), out);
    List<Stmt> lanes = new ArrayList<>();
    if (version.joint() != null) {
      Expr first = GridStrideLoops.lane(axis.index(at), width, 0);
      lanes.add(when(callJoint(kernel.indices(first, slower), List.of(ONE)), List.of(RETURN)));
    } else {
      for (int lane = 0; lane < width; lane++) {
        lanes.addAll(
            step(kernel.indices(GridStrideLoops.lane(axis.index(at), width, lane), slower)));
      }
      lanes.add(RETURN);
    }
    out.add(when(op(end, LESS_OR_EQUAL, axis.count()), lanes));
    out.add(
        entry.loop(
            Exprs.and(op(at, LESS, end), op(at, LESS, axis.count())),
            step(kernel.indices(axis.index(at), slower)),
            advance(at, uint(1))));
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

  /** A work-item takes a strip of the fastest axis, in as many calls as its guards cut it into. */
  Entry strips() {
    Expr lanes = entry.parameter("lanes", Primitive.INT, "lanes");
    List<Expr> slower = slower();
    KernelCall.Axis axis = kernel.axes.get(0);
    Expr.Read at = entry.locals.hold(axis.name() + ".at", op(signed(id(0)), MULTIPLY, lanes), body);
    Expr end = entry.locals.hold("end", op(op(at, ADD, lanes), MIN, signed(axis.count())), body);
    List<Stmt> call = new ArrayList<>();
    Expr done =
        entry.locals.hold(
            "done",
            callJoint(kernel.indices(axis.index(at), slower), List.of(op(end, SUBTRACT, at))),
            call);
    call.add(advance(at, done));
    body.add(new Stmt.Loop(entry.locals.label("loop"), true, op(at, LESS, end), call, List.of()));
    return entry.build(callees, body);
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
    boolean isRow = schedule.walk() == Schedule.Walk.ROW_TEAMS;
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

  private Expr callJoint(List<Expr> indices, List<Expr> added) {
    List<Expr> all = new ArrayList<>(added);
    all.addAll(memory);
    return kernel.call(joint, indices, all);
  }

  private List<Expr> byParameter(List<Expr> byAxis) {
    return kernel.indices(byAxis.get(0), byAxis.subList(1, byAxis.size()));
  }

  private static Expr signed(Expr count) {
    return Exprs.convert(count, Primitive.INT);
  }

  /** Returns the work-item's indices along all axes but the fastest. */
  private List<Expr> slower() {
    List<Expr> slower = new ArrayList<>();
    for (int d = 1; d < kernel.axes.size(); d++) {
      slower.add(single(d, body));
    }
    return slower;
  }

  /** Returns the work-item's one index along a dimension. Those in the grid's padding leave. */
  private Expr single(int dimension, List<Stmt> out) {
    KernelCall.Axis axis = kernel.axes.get(dimension);
    Expr at = entry.locals.hold(axis.name() + ".at", id(dimension), out);
    out.add(when(op(at, GREATER_OR_EQUAL, axis.count()), List.of(RETURN)));
    return axis.index(at);
  }

  private Expr id(int dimension) {
    return entry.query(Builtin.GET_GLOBAL_ID, Primitive.UINT, dimension);
  }

  private List<Stmt> step(List<Expr> indices) {
    return faults.step(kernel.call(function, indices, List.of()), indices, List.of(RETURN));
  }
}
