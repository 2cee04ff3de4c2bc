package dev.kilncl.processor.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a block of a function's body. */
public final class Returns extends Rewriter {
  private final Label end;
  private final @Nullable Variable result;

  private Returns(Label end, @Nullable Variable result) {
    this.end = end;
    this.result = result;
  }

  /**
   * Each return sets the result, or only evaluates its value if there is none, and leaves the
   * block.
   */
  public static Stmt.Block asBreaks(Label end, List<Stmt> body, @Nullable Variable result) {
    List<Stmt> code = new Returns(end, result).statements(body);
    boolean endsWithBreak =
        !code.isEmpty() && code.get(code.size() - 1).equals(new Stmt.Break(end));
    return new Stmt.Block(end, endsWithBreak ? code.subList(0, code.size() - 1) : code);
  }

  @Override
  public Expr expression(Expr node) {
    return node;
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (!(node instanceof Stmt.Return leave)) {
      super.append(node, out);
      return;
    }
    Expr value = leave.value();
    if (value != null) {
      out.add(result == null ? new Stmt.Evaluate(value) : new Stmt.Assign(result, value));
    }
    out.add(new Stmt.Break(end));
  }
}
