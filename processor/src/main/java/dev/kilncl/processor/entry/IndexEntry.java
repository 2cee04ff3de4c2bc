package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Shorthand.RETURN;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;

/** What the entries have in common in which each work-item has its place in a grid of indices. */
abstract class IndexEntry {
  static final Expr ONE = Expr.Constant.of(1);

  final Plan.Version version;
  private final Function function;

  /** What the schedule has made of the function, which may be that itself. */
  private final Function joint;

  final Program callees;
  private final List<Expr> memory;
  final EntryBuilder entry;
  final KernelCall kernel;
  private final FaultReport faults;
  final List<Stmt> body = new ArrayList<>();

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

  Expr callJoint(List<Expr> indices, List<Expr> added) {
    List<Expr> all = new ArrayList<>(added);
    all.addAll(memory);
    return kernel.call(joint, indices, all);
  }

  List<Expr> byParameter(List<Expr> byAxis) {
    return kernel.indices(byAxis.get(0), byAxis.subList(1, byAxis.size()));
  }

  static Expr signed(Expr count) {
    return Exprs.convert(count, Primitive.INT);
  }

  /** Returns the work-item's indices along all axes but the fastest. */
  List<Expr> slower() {
    List<Expr> slower = new ArrayList<>();
    for (int d = 1; d < kernel.axes.size(); d++) {
      slower.add(single(d, body));
    }
    return slower;
  }

  /** Returns the work-item's one index along a dimension. Those in the grid's padding leave. */
  Expr single(int dimension, List<Stmt> out) {
    KernelCall.Axis axis = kernel.axes.get(dimension);
    Expr at = entry.locals.hold(axis.name() + ".at", id(dimension), out);
    out.add(when(op(at, GREATER_OR_EQUAL, axis.count()), List.of(RETURN)));
    return axis.index(at);
  }

  Expr id(int dimension) {
    return entry.query(Builtin.GET_GLOBAL_ID, Primitive.UINT, dimension);
  }

  List<Stmt> step(List<Expr> indices) {
    return faults.step(kernel.call(function, indices, List.of()), indices, List.of(RETURN));
  }
}
