package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.LoopSpec;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The folds of a program's loop, whose results are the components of one record. */
final class Cells {
  private final List<LoopSpec.Fold> folds;
  private final RecordType type;

  Cells(Plan plan) {
    folds = plan.spec().folds();
    type = (RecordType) plan.linked().program().kernel().result();
  }

  int count() {
    return folds.size();
  }

  Combiner combiner() {
    Locals locals = new Locals();
    Expr.Read a = new Expr.Read(locals.variable("a", type));
    Expr.Read b = new Expr.Read(locals.variable("b", type));
    List<Stmt> body = new ArrayList<>();
    List<Expr> folded = new ArrayList<>();
    List<Expr> identity = new ArrayList<>();
    for (LoopSpec.Fold fold : folds) {
      int at = folded.size();
      if (fold.isCompensated()) {
        folded.addAll(twoSum(a, b, at, locals, body));
        identity.addAll(Collections.nCopies(2, Exprs.zero(Primitive.DOUBLE)));
      } else {
        folded.add(fold.reducer().fold(part(a, at), part(b, at)));
        identity.add(fold.reducer().identity(part(a, at).primitive()));
      }
    }
    body.add(new Stmt.Return(new Expr.Construct(type, folded)));
    Function function =
        new Function(
            "fold",
            new Position("Folds", "fold", "", 0),
            List.of(a.variable(), b.variable()),
            type,
            body);
    return new Combiner(
        new Program(Map.of(function.id(), function)),
        new Expr.Construct(type, identity),
        List.of());
  }

  /**
   * Knuth's sum without rounding: the rounded sum, and with the earlier errors what that has lost.
   */
  private List<Expr> twoSum(Expr a, Expr b, int at, Locals locals, List<Stmt> out) {
    Expr sum = locals.hold("sum", Exprs.apply(ADD, part(a, at), part(b, at)), out);
    Expr taken = locals.hold("taken", Exprs.apply(SUBTRACT, sum, part(a, at)), out);
    Expr lost =
        Exprs.apply(
            ADD,
            Exprs.apply(SUBTRACT, part(a, at), Exprs.apply(SUBTRACT, sum, taken)),
            Exprs.apply(SUBTRACT, part(b, at), taken));
    return List.of(sum, Exprs.apply(ADD, Exprs.apply(ADD, part(a, at + 1), part(b, at + 1)), lost));
  }

  private Expr part(Expr record, int index) {
    return new Expr.Field(type.types().get(index), record, index);
  }

  /** Stores the bits of each result in the first element of its cell. */
  List<Stmt> store(Expr.Read total, List<Expr> cells) {
    List<Stmt> stores = new ArrayList<>();
    int at = 0;
    for (LoopSpec.Fold fold : folds) {
      Expr value = part(total, at++);
      if (fold.isCompensated()) {
        // Beside an infinite sum the error is NaN.
        Expr error = part(total, at++);
        value =
            Exprs.conditional(
                Exprs.apply(EQUAL, error, error), Exprs.apply(ADD, value, error), value);
      }
      Expr bits =
          value.primitive().isFloating()
              ? Exprs.apply(Operator.TO_RAW_BITS, Primitive.LONG, List.of(value))
              : Exprs.convert(value, Primitive.LONG);
      stores.add(Shorthand.store(cells.get(stores.size()), Expr.Constant.of(0), bits));
    }
    return stores;
  }

  /** The kernel's own parameters for them. */
  List<Expr> in(KernelCall kernel) {
    return folds.stream().map(fold -> kernel.argument(fold.cell())).toList();
  }
}
