package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.RETURN;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.uint;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;

/** Writes an entry whose work-items take neighbouring indices: one, a vector or a strip. */
final class RowEntry extends IndexEntry {
  RowEntry(Plan plan, Plan.Version version) {
    super(plan, version);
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
}
