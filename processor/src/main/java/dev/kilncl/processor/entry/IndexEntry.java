package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.RETURN;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.field;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.uint;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes an entry whose work-items take an index, a vector, a tile or a strip, or share an index.
 */
final class IndexEntry {
  private final Plan.Version version;
  private final Function function;
  private final int declared;
  private final EntryBuilder entry;
  private final KernelCall kernel;
  private final FaultReport faults;
  private final List<Stmt> body = new ArrayList<>();

  IndexEntry(Plan plan, Plan.Version version) {
    this.version = version;
    function = version.program().kernel();
    declared = plan.linked().arguments().size();
    entry = new EntryBuilder(function.position());
    kernel = new KernelCall(entry, plan, version);
    faults = new FaultReport(entry, plan, version.program(), List.of(function));
    faults.declare(body);
  }

  /** On a device that prefers loops, a work-item takes a stretch of the fastest axis instead. */
  Entry vectors() {
    List<Expr> slower = slower();
    Program vector = version.vector() == null ? null : version.vector().withSuffix("$vector");
    List<Stmt> stretch =
        new GridStrideLoops(entry, kernel, (indices, taken) -> step(indices, List.of()))
            .fastest(slower, 1, 1);
    List<Stmt> rest = new ArrayList<>();
    if (version.schedule().width() == 1) {
      Expr index = single(0, rest);
      rest.addAll(step(kernel.indices(index, slower), List.of()));
    } else {
      vector(slower, vector, rest);
    }
    body.add(new Stmt.If(entry.intrinsic(Builtin.STRETCHES, Primitive.BOOLEAN), stretch, rest));
    return entry.build(
        vector == null ? version.program() : version.program().followedBy(vector), body);
  }

  /** Without a program for a whole vector, the function for one index is called for each lane. */
  private void vector(List<Expr> slower, @Nullable Program whole, List<Stmt> out) {
    KernelCall.Axis axis = kernel.axes.get(0);
    int width = version.schedule().width();
    Expr.Read at = entry.locals.hold(axis.name() + ".at", op(id(0), MULTIPLY, width), out);
    List<Stmt> lanes = new ArrayList<>();
    if (whole != null) {
      Expr first = GridStrideLoops.lane(axis.index(at), width, 0);
      // It is a tile whose columns are neighbours, and all its own.
      lanes.add(
          new Stmt.Evaluate(
              kernel.call(
                  whole.kernel(),
                  kernel.indices(first, slower),
                  List.of(Expr.Constant.of(1), first))));
    } else {
      for (int lane = 0; lane < width; lane++) {
        lanes.addAll(
            step(
                kernel.indices(GridStrideLoops.lane(axis.index(at), width, lane), slower),
                List.of()));
      }
    }
    Stmt tail =
        entry.loop(
            op(at, LESS, axis.count()),
            step(kernel.indices(axis.index(at), slower), List.of()),
            advance(at, uint(1)));
    out.add(new Stmt.If(op(op(at, ADD, width), LESS_OR_EQUAL, axis.count()), lanes, List.of(tail)));
  }

  Entry tile() {
    Schedule tile = version.schedule();
    Expr one = Expr.Constant.of(1);
    Expr gap = tile.width() == 1 ? one : entry.intrinsic(Builtin.TILE_GAP, Primitive.INT);
    List<Expr> added = new ArrayList<>(List.of(gap));
    List<Expr> byAxis = new ArrayList<>();
    for (int d = 0; d < kernel.axes.size(); d++) {
      if (d > 1) {
        byAxis.add(single(d, body));
        continue;
      }
      KernelCall.Axis axis = kernel.axes.get(d);
      Expr lanes = Expr.Constant.of(d == 0 ? tile.width() : tile.height());
      Expr side =
          entry.locals.hold(
              "side",
              entry.intrinsic(
                  Builtin.MY_SIDE,
                  DeviceTypes.SIDE,
                  id(d),
                  axis.count(),
                  lanes,
                  d == 0 ? gap : one),
              body);
      Expr own = field(side, "own");
      body.add(
          when(
              op(Exprs.convert(own, Primitive.UINT), GREATER_OR_EQUAL, axis.count()),
              List.of(RETURN)));
      byAxis.add(axis.index(entry.locals.hold(axis.name() + ".at", field(side, "start"), body)));
      added.add(axis.index(own));
    }
    body.addAll(step(kernel.indices(byAxis.get(0), byAxis.subList(1, byAxis.size())), added));
    return entry.build(version.program(), body);
  }

  /** A work-item takes a strip of the fastest axis, in as many calls as its guards cut it into. */
  Entry strips() {
    Expr lanes = entry.parameter("lanes", Primitive.INT, "lanes");
    List<Expr> added = new ArrayList<>();
    for (Variable memory : added(1)) {
      added.add(
          entry.allocate(
              memory.name(),
              (ArrayType) memory.type(),
              Expr.Constant.of(version.schedule().width()),
              body));
    }
    List<Expr> slower = slower();
    KernelCall.Axis axis = kernel.axes.get(0);
    Expr.Read at = entry.locals.hold(axis.name() + ".at", op(signed(id(0)), MULTIPLY, lanes), body);
    Expr end = entry.locals.hold("end", op(op(at, ADD, lanes), MIN, signed(axis.count())), body);
    added.add(0, op(end, SUBTRACT, at));
    List<Stmt> call = new ArrayList<>();
    Expr done =
        entry.locals.hold(
            "done", kernel.call(function, kernel.indices(axis.index(at), slower), added), call);
    call.add(advance(at, done));
    body.add(new Stmt.Loop(entry.locals.label("loop"), true, op(at, LESS, end), call, List.of()));
    return entry.build(version.program(), body);
  }

  /**
   * A group of one dimension has a team for each of some neighbouring indices. Neighbouring
   * work-items are of one team where its loops run along a row, and of neighbouring teams where
   * down a column.
   */
  Entry teams() {
    Schedule schedule = version.schedule();
    Expr lanes = entry.parameter("lanes", Primitive.INT, "lanes");
    int length =
        Schedule.GROUP_OF_TEAMS * schedule.depth()
            + Schedule.GROUP_OF_TEAMS / Schedule.SMALLEST_TEAM * Schedule.PADDING;
    List<Expr> memory = new ArrayList<>();
    for (Variable staged : added(4)) {
      memory.add(
          entry.localMemory(staged.name(), ((ArrayType) staged.type()).element(), length, body));
    }
    List<Expr> slower = new ArrayList<>();
    for (int d = 1; d < kernel.axes.size(); d++) {
      slower.add(kernel.axes.get(d).index(id(d)));
    }
    Expr item =
        entry.locals.hold("item", entry.query(Builtin.GET_LOCAL_ID, Primitive.INT, 0), body);
    Expr teams =
        entry.locals.hold(
            "teams",
            op(signed(entry.intrinsic(Builtin.GROUP_SIZE, Primitive.UINT)), DIVIDE, lanes),
            body);
    boolean isRow = schedule.walk() == Schedule.Walk.ROW_TEAMS;
    Expr team =
        entry.locals.hold(
            "team", isRow ? op(item, DIVIDE, lanes) : op(item, REMAINDER, teams), body);
    Expr lane = isRow ? op(item, REMAINDER, lanes) : op(item, DIVIDE, teams);
    KernelCall.Axis axis = kernel.axes.get(0);
    Expr group = entry.query(Builtin.GET_GROUP_ID, Primitive.INT, 0);
    Expr at =
        entry.locals.hold(axis.name() + ".at", op(op(group, MULTIPLY, teams), ADD, team), body);
    Expr last = op(signed(axis.count()), SUBTRACT, 1);
    List<Expr> added = new ArrayList<>(List.of(op(at, LESS_OR_EQUAL, last), team, lane, lanes));
    added.addAll(memory);
    body.addAll(step(kernel.indices(axis.index(op(at, MIN, last)), slower), added));
    return entry.build(version.program(), body);
  }

  /** The parameters that a schedule has added to the kernel's function, but for the first few. */
  private List<Variable> added(int skipped) {
    return function.parameters().subList(declared + skipped, function.parameters().size());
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

  private List<Stmt> step(List<Expr> indices, List<Expr> added) {
    return faults.step(kernel.call(function, indices, added), indices, List.of(RETURN));
  }
}
