package dev.kilncl.processor.lower;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.prove.Plan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reduction in C.
 *
 * @param function folds two values
 * @param identity null for a user's combiner, which has none
 */
record Fold(Type type, String function, boolean canFault, @Nullable CExpr identity) {
  /** Lowers a kernel's reduction, if it has one. */
  static @Nullable Fold of(Plan kernel, ProgramBuilder program) {
    Type type = kernel.linked().program().kernel().result();
    Program combiner = kernel.combiner();
    Reducer reducer = kernel.spec().reducer();
    if (combiner != null) {
      boolean canFault = Effects.of(combiner).canFault(combiner.kernel());
      return new Fold(type, program.define(combiner).name(), canFault, null);
    } else if (reducer == null) {
      return null;
    }
    Locals locals = new Locals();
    Variable a = locals.variable("a", type);
    Variable b = locals.variable("b", type);
    Position position = new Position("Reduction", reducer + "_" + type, "", 0);
    Stmt result = new Stmt.Return(reducer.fold(new Expr.Read(a), new Expr.Read(b)));
    Function fold = new Function("fold", position, List.of(a, b), type, List.of(result));
    return new Fold(
        type,
        program.define(new Program(Map.of(fold.id(), fold))).name(),
        false,
        identity(kernel, (Expr.Constant) reducer.identity((Primitive) type), program));
  }

  private static CExpr identity(Plan plan, Expr.Constant value, ProgramBuilder program) {
    return plan.spec().fastMath() || !value.type().isFloating()
        ? Literals.of(value)
        : CExpr.call(program.support.use("kiln_unfolded_" + value.type()), Literals.of(value));
  }
}
