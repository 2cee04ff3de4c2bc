package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.List;

/** Finds a work-item's part of the memory that local arrays spill to. */
final class SpillMemory {
  private SpillMemory() {}

  /**
   * Returns the last arguments of the kernel's function. On a GPU the work-items' elements
   * alternate, so that their accesses coalesce.
   */
  static List<Expr> arguments(EntryBuilder entry, Plan plan, Plan.Version version) {
    Expr items = Expr.Constant.of(1);
    Expr item = Expr.Constant.of(0);
    for (int d = 0; d < plan.spec().indexCount(); d++) {
      Expr id = entry.query(Builtin.GET_GLOBAL_ID, Primitive.INT, d);
      Expr size = entry.query(Builtin.GET_GLOBAL_SIZE, Primitive.INT, d);
      item = d == 0 ? id : op(item, ADD, op(id, MULTIPLY, items));
      items = d == 0 ? size : op(items, MULTIPLY, size);
    }
    Terms terms = plan.terms();
    List<Expr> lengths = version.schedule().memory();
    List<Variable> parameters = version.program().kernel().parameters();
    List<Variable> arrays =
        parameters.subList(parameters.size() - lengths.size(), parameters.size());
    List<Term> starts = new ArrayList<>(List.of(terms.constant(0)));
    for (int i = 0; i < arrays.size(); i++) {
      Term length =
          lengths.get(i) instanceof Expr.HostValue value
              ? terms.of(value)
              : terms.constant(((Expr.Constant) lengths.get(i)).bits());
      Term bytes =
          terms.mul(length, terms.constant(((ArrayType) arrays.get(i).type()).element().bytes()));
      Term units =
          terms.div(
              terms.add(bytes, DeviceTypes.UNIT_BYTES - 1), terms.constant(DeviceTypes.UNIT_BYTES));
      starts.add(terms.add(starts.get(i), units));
    }
    Expr memory =
        entry.parameter(
            "spill",
            Origin.Memory.GLOBAL.of(DeviceTypes.UNIT),
            new Binding.Computed("spill", starts.get(arrays.size())));
    Expr isCpu = entry.intrinsic(Builtin.STRETCHES, Primitive.BOOLEAN);
    List<Expr> arguments =
        new ArrayList<>(List.of(Exprs.conditional(isCpu, Expr.Constant.of(1), items)));
    for (int i = 0; i < arrays.size(); i++) {
      Expr start = entry.offset(memory, op(terms.passed(starts.get(i), "start"), MULTIPLY, items));
      Expr own = Exprs.conditional(isCpu, op(item, MULTIPLY, lengths.get(i)), item);
      arguments.add(entry.offset(entry.view(arrays.get(i).type(), start), own));
    }
    return arguments;
  }
}
