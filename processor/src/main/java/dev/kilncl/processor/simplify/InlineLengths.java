package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Inlines the likes of {@code int size() { return array.length; }}, so that guards are seen. */
final class InlineLengths extends Rewriter {
  private final Map<String, Expr.Length> lengths = new HashMap<>();

  private InlineLengths() {}

  static Program run(Program program) {
    InlineLengths pass = new InlineLengths();
    for (Function function : program.functions().values()) {
      List<Stmt> code =
          function.body().stream().filter(each -> !(each instanceof Stmt.Line)).limit(2).toList();
      if (function.parameters().size() == 1
          && code.size() == 1
          && code.get(0) instanceof Stmt.Return s
          && s.value() instanceof Expr.Length length) {
        pass.lengths.put(function.id(), length);
      }
    }
    return pass.lengths.isEmpty() ? program : program.map(pass::rewrite);
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (copy instanceof Expr.Call call && lengths.containsKey(call.function())) {
      Expr array = of(lengths.get(call.function()).array(), call.arguments().get(0));
      return array == null ? copy : new Expr.Length(array);
    }
    return copy;
  }

  /** Puts an argument in the parameter's place, if only components lead from that. */
  private static @Nullable Expr of(Expr path, Expr argument) {
    if (path instanceof Expr.Field field) {
      Expr whole = of(field.record(), argument);
      return whole == null ? null : new Expr.Field(field.type(), whole, field.index());
    }
    return path instanceof Expr.Read && Exprs.isLeaf(argument) ? argument : null;
  }
}
