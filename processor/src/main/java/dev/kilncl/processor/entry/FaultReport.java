package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an entry notices that a call has faulted, and tells the host. */
final class FaultReport {
  private static final int RECORD_INTS = 16;
  private static final int INDICES = 3;

  /** The parameters for the host's fault records, and the work-item's own state. */
  private record State(Expr records, Expr slot, Stmt.Declare fault) {}

  private final EntryBuilder entry;
  private final Effects effects;
  private final @Nullable State state;

  /** Adds the parameters for faults and prints, if a function that the entry calls can fault. */
  FaultReport(EntryBuilder entry, Plan plan, Program callees, List<Function> called) {
    this.entry = entry;
    effects = Effects.of(callees);
    state = called.stream().anyMatch(effects::canFault) ? state(entry, plan, callees) : null;
  }

  private static State state(EntryBuilder entry, Plan plan, Program callees) {
    ArrayType ints = Origin.Memory.GLOBAL.of(Primitive.INT);
    Expr records = entry.parameter("faults", ints, "faults");
    Expr slot = entry.parameter("slot", Primitive.INT, "slot");
    boolean prints =
        plan.linked().total(part -> part.any(Stmt.Print.class::isInstance) ? 1 : 0) > 0;
    Expr output = prints ? entry.parameter("output", ints, "output") : Expr.Constant.of(0);
    Expr clean =
        callees.uses(b -> b.isCheckpoint() || b == Builtin.LAUNCH_HAS_FAULTED)
            ? entry.intrinsic(
                Builtin.NO_FAULT,
                DeviceTypes.FAULT,
                output,
                entry.offset(records, op(slot, MULTIPLY, RECORD_INTS)))
            : entry.intrinsic(Builtin.NO_FAULT, DeviceTypes.FAULT, output);
    return new State(
        records, slot, new Stmt.Declare(entry.locals.variable("fault", DeviceTypes.FAULT), clean));
  }

  /** Declares the state of a work-item that has not faulted. It comes before any call. */
  void declare(List<Stmt> out) {
    if (state != null) {
      out.add(state.fault());
    }
  }

  boolean canFault(Node node) {
    return state != null && Nodes.any(node, effects::faults);
  }

  /** Adds a statement after which the entry goes on, whether or not a call in it faults. */
  void attempt(Stmt statement, List<Stmt> out) {
    out.add(
        canFault(statement)
            ? new Stmt.Catch(entry.locals.label("call"), List.of(statement))
            : statement);
  }

  /** Adds what reports a fault, if there is one by now, and then runs {@code exit}. */
  void report(List<Expr> indices, List<Stmt> exit, List<Stmt> out) {
    if (state == null) {
      return;
    }
    List<Expr> operands =
        new ArrayList<>(
            List.of(state.records(), state.slot(), new Expr.Read(state.fault().variable())));
    operands.addAll(indices);
    operands.addAll(Collections.nCopies(INDICES - indices.size(), Expr.Constant.of(0)));
    List<Stmt> body = new ArrayList<>();
    body.add(entry.perform(Builtin.REPORT, operands.toArray(Expr[]::new)));
    body.addAll(exit);
    out.add(when(entry.intrinsic(Builtin.HAS_FAULTED, Primitive.BOOLEAN), body));
  }

  /** Makes a call without a result, and runs {@code exit} if it faults. */
  List<Stmt> step(Expr call, List<Expr> indices, List<Stmt> exit) {
    List<Stmt> out = new ArrayList<>();
    attempt(new Stmt.Evaluate(call), out);
    report(indices, exit, out);
    return out;
  }
}
