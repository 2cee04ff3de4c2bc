package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Stmt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts accessors, plain constructors, bridges and constants in place, which reads better in C. */
final class Accessors {
  private Accessors() {}

  /** Returns null for a callee that does more. */
  static @Nullable Expr inPlace(Function callee, List<Expr> arguments, Position at) {
    Stmt only = null;
    for (Stmt statement : callee.body()) {
      if (!(statement instanceof Stmt.Line)) {
        if (only != null) {
          return null;
        }
        only = statement;
      }
    }
    List<Expr> parameters = callee.parameters().stream().<Expr>map(Expr.Read::new).toList();
    boolean isExact = true;
    for (int p = 0; p < arguments.size(); p++) {
      isExact &= arguments.get(p).type().equals(parameters.get(p).type());
    }
    Expr value = isExact && only instanceof Stmt.Return result ? result.value() : null;
    if (value instanceof Expr.Field e && parameters.equals(List.of(e.record()))) {
      return new Expr.Field(e.type(), arguments.get(0), e.index());
    } else if (value instanceof Expr.Construct e && parameters.equals(e.components())) {
      return new Expr.Construct(e.type(), arguments);
    } else if (value instanceof Expr.Call e
        && parameters.equals(e.arguments())
        && isBridge(callee, e)) {
      return new Expr.Call(e.function(), e.type(), arguments, at);
    }
    boolean isConstant = value != null && (Exprs.isConstant(value) || value instanceof Expr.Table);
    return isConstant && arguments.stream().allMatch(Exprs::isWhollyPure) ? value : null;
  }

  private static boolean isBridge(Function callee, Expr.Call call) {
    int end = callee.id().indexOf('(');
    return call.function().regionMatches(0, callee.id(), 0, end + 1)
        && !call.function().equals(callee.id());
  }
}
