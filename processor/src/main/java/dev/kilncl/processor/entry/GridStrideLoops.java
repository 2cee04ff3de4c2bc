package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.field;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.uint;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Writes the loops in which a work-item walks its part of a piece, whatever the grid. */
final class GridStrideLoops {
  /** Writes what happens at one index. */
  interface Step {
    /**
     * Takes the indices in the parameters' order.
     *
     * @param taken how many indices came before in this round of the loop
     */
    List<Stmt> at(List<Expr> indices, int taken);
  }

  private final EntryBuilder entry;
  private final KernelCall kernel;
  private final Step step;
  private @Nullable BiFunction<List<Expr>, Expr, Expr> joint;

  GridStrideLoops(EntryBuilder entry, KernelCall kernel, Step step) {
    this.entry = entry;
    this.kernel = kernel;
    this.step = step;
  }

  /**
   * Has a whole round of single indices run in one call, given its first indices and their gap. The
   * call says whether it is done, which it is unless one of them faults.
   */
  void jointly(BiFunction<List<Expr>, Expr, Expr> call) {
    joint = call;
  }

  /** Walks all axes. */
  List<Stmt> all(int width, int vectors) {
    List<Expr.Read> counters = new ArrayList<>();
    List<Expr> slower = new ArrayList<>();
    for (KernelCall.Axis axis : kernel.axes.subList(1, kernel.axes.size())) {
      Expr.Read at = entry.variable(axis.name() + ".at", Primitive.UINT);
      counters.add(at);
      slower.add(axis.index(at));
    }
    List<Stmt> loops = fastest(slower, width, vectors);
    for (int d = 1; d < kernel.axes.size(); d++) {
      Expr.Read at = counters.get(d - 1);
      loops =
          List.of(
              entry.loop(
                  at,
                  entry.query(Builtin.GET_GLOBAL_ID, Primitive.UINT, d),
                  op(at, LESS, kernel.axes.get(d).count()),
                  loops,
                  advance(at, entry.query(Builtin.GET_GLOBAL_SIZE, Primitive.UINT, d))));
    }
    return loops;
  }

  /** Walks the fastest axis, given the indices of the others. */
  List<Stmt> fastest(List<Expr> slower, int width, int vectors) {
    KernelCall.Axis axis = kernel.axes.get(0);
    List<Stmt> out = new ArrayList<>();
    Expr run =
        entry.locals.hold(
            "run",
            entry.intrinsic(
                Builtin.MY_RUN, DeviceTypes.RUN, axis.count(), uint(width), uint(vectors)),
            out);
    Expr.Read at = entry.locals.hold(axis.name() + ".at", field(run, "start"), out);
    Expr end = field(run, "end");
    Expr gap = field(run, "gap");
    Expr stride = field(run, "step");
    if (joint != null) {
      Label rounds = entry.locals.label("rounds");
      Expr isDone = joint.apply(kernel.indices(axis.index(at), slower), gap);
      out.add(
          new Stmt.Loop(
              rounds,
              true,
              op(at, LESS, op(end, SUBTRACT, op(gap, MULTIPLY, vectors - 1))),
              List.of(when(Exprs.not(isDone), List.of(new Stmt.Break(rounds)))),
              List.of(advance(at, stride))));
      stride = gap;
    } else if (width > 1) {
      List<Stmt> lanes = new ArrayList<>();
      for (int taken = 0; taken < vectors * width; taken++) {
        if (taken > 0 && taken % width == 0) {
          lanes.add(advance(at, gap));
        }
        lanes.addAll(
            step.at(kernel.indices(lane(axis.index(at), width, taken % width), slower), taken));
      }
      Expr gaps = op(gap, MULTIPLY, vectors - 1);
      Expr isWhole = op(at, LESS_OR_EQUAL, op(op(end, SUBTRACT, gaps), SUBTRACT, width));
      out.add(entry.loop(isWhole, lanes, advance(at, op(stride, SUBTRACT, gaps))));
      // What is left is less than one round.
      Expr endsVector = op(op(op(at, ADD, 1), REMAINDER, width), EQUAL, 0);
      stride = Exprs.conditional(endsVector, op(gap, SUBTRACT, width - 1), Expr.Constant.of(1));
    }
    out.add(
        entry.loop(
            op(at, LESS, end),
            step.at(kernel.indices(axis.index(at), slower), 0),
            advance(at, stride)));
    return out;
  }

  /** Vectors start at multiples of their width. Saying so lets the driver merge their accesses. */
  static Expr lane(Expr start, int width, int lane) {
    Expr first = Exprs.apply(Operator.AND, start, new Expr.Constant(start.primitive(), -width));
    return lane == 0 ? first : op(first, ADD, lane);
  }
}
