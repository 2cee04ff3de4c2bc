package dev.kilncl.processor.entry;

import static dev.kilncl.processor.entry.Shorthand.RETURN;
import static dev.kilncl.processor.entry.Shorthand.advance;
import static dev.kilncl.processor.entry.Shorthand.field;
import static dev.kilncl.processor.entry.Shorthand.op;
import static dev.kilncl.processor.entry.Shorthand.uint;
import static dev.kilncl.processor.entry.Shorthand.when;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.IndexMapping;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an entry whose work-items each take one index, one vector or one tile. */
final class IndexEntry {
  private final Plan.Version version;
  private final Function function;
  private final EntryBuilder entry;
  private final KernelCall kernel;
  private final FaultReport faults;
  private final List<Stmt> body = new ArrayList<>();

  IndexEntry(Plan plan, Plan.Version version) {
    this.version = version;
    function = version.program().kernel();
    entry = new EntryBuilder(function.position());
    kernel = new KernelCall(entry, plan, version);
    faults = new FaultReport(entry, plan, version.program(), List.of(function));
    faults.declare(body);
  }

  /** On a device that prefers loops, a work-item takes a stretch of the fastest axis instead. */
  Entry vectors() {
    List<Expr> slower = new ArrayList<>();
    for (int d = 1; d < kernel.axes.size(); d++) {
      slower.add(single(d, body));
    }
    Program vector = version.vector() == null ? null : version.vector().withSuffix("$vector");
    List<Stmt> stretch =
        new GridStrideLoops(entry, kernel, (indices, taken) -> step(indices, List.of()))
            .fastest(slower, 1, 1);
    List<Stmt> rest = new ArrayList<>();
    if (version.mapping().width() == 1) {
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
    int width = version.mapping().width();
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
    IndexMapping tile = version.mapping();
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
