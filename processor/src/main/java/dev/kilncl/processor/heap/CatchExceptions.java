package dev.kilncl.processor.heap;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Makes each throw that a handler of the function takes an assignment and a jump. */
final class CatchExceptions extends Rewriter {
  private final Deque<Stmt.Catch> handlers = new ArrayDeque<>();

  private CatchExceptions() {}

  /** Throws and handlers must be statements outside any sequence. */
  static Function run(Function function) {
    return new CatchExceptions().rewrite(function);
  }

  @Override
  public Expr expression(Expr node) {
    return node;
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (node instanceof Stmt.Catch s) {
      handlers.push(s);
      // Its first statement says that nothing was thrown. At the end, no call has to keep that.
      List<Stmt> body = new ArrayList<>(statements(s.body().subList(1, s.body().size())));
      body.add(s.body().get(0));
      out.add(new Stmt.Block(s.label(), List.copyOf(body)));
      handlers.pop();
      return;
    } else if (node instanceof Stmt.Evaluate s
        && s.value() instanceof Expr.OnObjects e
        && e.op() == ObjectOp.Plain.THROW) {
      String kind = e.operand(0).type().kind();
      for (Stmt.Catch handler : handlers) {
        Variable thrown = ((Stmt.Assign) handler.body().get(0)).variable();
        if (thrown.type().alternatives().stream().anyMatch(type -> type.kind().equals(kind))) {
          out.add(
              new Stmt.Assign(thrown, new Expr.View(thrown.type(), e.operand(0), e.position())));
          out.add(new Stmt.Break(handler.label()));
          return;
        }
      }
    }
    super.append(node, out);
  }
}
