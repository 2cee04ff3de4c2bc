package dev.kilncl.processor.entry;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;

/** Writes an entry whose groups gather atomic additions in local memory, and add the sums once. */
final class BinnedEntry {
  private BinnedEntry() {}

  static Entry write(Plan plan, Plan.Version version) {
    Function function = version.program().kernel();
    EntryBuilder entry = new EntryBuilder(function.position());
    KernelCall kernel = new KernelCall(entry, plan, version);
    FaultReport faults = new FaultReport(entry, plan, version.program(), List.of(function));
    List<Stmt> body = new ArrayList<>();
    faults.declare(body);

    List<Expr> bins = new ArrayList<>();
    List<Stmt> atEnd = new ArrayList<>();
    ArrayType ints = Origin.Memory.LOCAL.of(Primitive.INT);
    for (int p : version.mapping().bins()) {
      ArrayType type =
          (ArrayType)
              function.parameters().get(plan.linked().arguments().size() + bins.size()).type();
      Expr array = kernel.argument(p);
      Expr length = new Expr.Length(array);
      Expr memory =
          entry.allocate("memory", ints, Expr.Constant.of(type.fixedLengths().get(0)), body);
      Expr cleared =
          entry.locals.hold(
              "cleared", entry.intrinsic(Builtin.CLEAR_BINS, ints, memory, length), body);
      bins.add(entry.locals.hold("bins", entry.view(type, cleared), body));
      atEnd.add(
          entry.perform(
              Builtin.ADD_BINS,
              cleared,
              entry.view(Origin.Memory.GLOBAL.of(Primitive.INT), array),
              length));
    }

    // A work-item that faults must still reach the second barrier.
    Label walk = entry.locals.label("indices");
    GridStrideLoops.Step step =
        (indices, taken) ->
            faults.step(
                kernel.call(function, indices, bins), indices, List.of(new Stmt.Break(walk)));
    body.add(entry.perform(Builtin.LOCAL_BARRIER));
    body.add(new Stmt.Block(walk, new GridStrideLoops(entry, kernel, step).all(version.mapping())));
    body.add(entry.perform(Builtin.LOCAL_BARRIER));
    body.addAll(atEnd);
    return entry.build(version.program(), body);
  }
}
