package dev.kilncl.processor.lower;

import dev.kilncl.processor.c.CExpr;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Position;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.List;
import java.util.Map;

/** A reduction in C: the type of its values, the function that folds two, and the identity. */
record Fold(Type type, String function, CExpr identity) {
  static Fold of(Reducer reducer, Type type, ProgramBuilder program) {
    Locals locals = new Locals();
    Variable a = locals.variable("a", type);
    Variable b = locals.variable("b", type);
    Position position = new Position("Reduction", reducer + "_" + type, "", 0);
    Stmt result = new Stmt.Return(reducer.fold(new Expr.Read(a), new Expr.Read(b)));
    Function fold = new Function("fold", position, List.of(a, b), type, List.of(result));
    return new Fold(
        type,
        program.define(new Program(Map.of(fold.id(), fold))),
        program.types.literal((Expr.Constant) reducer.identity((Primitive) type)));
  }

  CExpr apply(CExpr a, CExpr b) {
    return CExpr.call(function, a, b);
  }
}
