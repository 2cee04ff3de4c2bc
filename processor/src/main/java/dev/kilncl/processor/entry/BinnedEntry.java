package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes an entry that loops over its indices. It gathers atomic updates in any bins, and hands
 * each in once.
 */
final class BinnedEntry {
  private final EntryBuilder entry;
  private final boolean isShared;

  private BinnedEntry(EntryBuilder entry, boolean isShared) {
    this.entry = entry;
    this.isShared = isShared;
  }

  static Entry write(Plan plan, Plan.Version version) {
    EntryBuilder entry = new EntryBuilder(version.program().kernel().position());
    return new BinnedEntry(entry, version.schedule().walk() == Schedule.Walk.GPU_BINS)
        .write(version, plan);
  }

  private Entry write(Plan.Version version, Plan plan) {
    Function function = version.program().kernel();
    KernelCall kernel = new KernelCall(entry, plan, version);
    FaultReport faults = new FaultReport(entry, plan, version.program(), List.of(function));
    List<Stmt> body = new ArrayList<>();
    faults.declare(body);
    List<Expr> arguments = new ArrayList<>();
    List<Stmt> atEnd = new ArrayList<>();
    for (Schedule.Bins bins : version.schedule().bins()) {
      ArrayType type =
          (ArrayType)
              function.parameters().get(plan.linked().arguments().size() + arguments.size()).type();
      Primitive element = (Primitive) type.element();
      Expr memory =
          isShared
              ? entry.localMemory("bins", element, Expr.Constant.of(bins.room()), body)
              : entry.allocate("bins", type, Expr.Constant.of(bins.room()), body);
      arguments.add(entry.view(type, memory));
      Expr array = kernel.argument(bins.parameter());
      Expr empty = bins.operation().operator().identity(element);
      Expr.Read bin = entry.variable("bin", Primitive.INT);
      body.add(forEach(bin, array, store(memory, bin, empty)));
      bin = entry.variable("bin", Primitive.INT);
      Stmt handIn =
          new Stmt.Evaluate(
              entry.intrinsic(bins.operation(), element, array, bin, load(memory, bin)));
      atEnd.add(forEach(bin, array, when(Exprs.differ(load(memory, bin), empty), List.of(handIn))));
    }
    // A work-item that faults must still reach the second barrier.
    Label walk = entry.locals.label("indices");
    GridStrideLoops.Step step =
        (indices, taken) ->
            faults.step(
                kernel.call(function, indices, arguments), indices, List.of(new Stmt.Break(walk)));
    List<Stmt> barrier = isShared ? List.of(entry.perform(Builtin.LOCAL_BARRIER)) : List.of();
    GridStrideLoops loops = new GridStrideLoops(entry, kernel, step);
    Program callees = version.whole();
    if (version.joint() != null) {
      List<Expr> memory = entry.memoryFor(callees.kernel(), version.schedule(), body);
      loops.jointly(
          (indices, gap) ->
              kernel.call(
                  callees.kernel(),
                  indices,
                  Stream.of(List.of(gap), arguments, memory).flatMap(List::stream).toList()));
    }
    body.addAll(barrier);
    body.add(new Stmt.Block(walk, loops.all(1, version.schedule().depth())));
    body.addAll(barrier);
    body.addAll(atEnd);
    return entry.build(callees, body);
  }

  /** A loop over the bins of an array, which a group's work-items share if they share the bins. */
  private Stmt forEach(Expr.Read bin, Expr array, Stmt body) {
    Expr first = isShared ? query(Builtin.ITEM_IN_GROUP) : Expr.Constant.of(0);
    Expr step = isShared ? query(Builtin.GROUP_SIZE) : Expr.Constant.of(1);
    return counting(entry.locals, bin, first, new Expr.Length(array), step, List.of(body));
  }

  private Expr query(Builtin builtin) {
    return Exprs.convert(entry.intrinsic(builtin, Primitive.UINT), Primitive.INT);
  }
}
