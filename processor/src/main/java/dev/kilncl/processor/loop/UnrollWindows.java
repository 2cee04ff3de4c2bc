package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.List;

/**
 * Writes out the rounds of short loops of constant length, such as those over a stencil's window.
 * Scopes go too, so that the rounds can share what they compute alike.
 */
public final class UnrollWindows extends Rewriter {
  private static final int MOST_ROUNDS = 9;
  private static final int MAX_SIZE = 1200;

  private final Locals locals;
  private final Constants constants;

  private UnrollWindows(Function function) {
    locals = new Locals(function);
    constants = new Constants(function);
  }

  public static Function run(Function function) {
    return new UnrollWindows(function).rewrite(function);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (node instanceof Stmt.Block s && !Labels.isTarget(s)) {
      s.body().forEach(statement -> append(statement, out));
      return;
    }
    Stmt copy = statement(node);
    List<Expr.Constant> counts =
        copy instanceof Stmt.Loop loop
                && !out.isEmpty()
                && out.get(out.size() - 1) instanceof Stmt.Declare counter
            ? UnrollLoops.counts(counter, loop, constants)
            : List.of();
    int rounds = counts.size() - 1;
    if (rounds < 1
        || rounds > MOST_ROUNDS
        || rounds * Nodes.find(Node.class, copy).size() > MAX_SIZE
        || Labels.endsEarly((Stmt.Loop) copy)) {
      out.add(copy);
      return;
    }
    Variable counter = ((Stmt.Declare) out.remove(out.size() - 1)).variable();
    for (Expr.Constant count : counts.subList(0, rounds)) {
      round((Stmt.Loop) copy, counter, count, out);
    }
    out.add(new Stmt.Declare(counter, counts.get(rounds)));
  }

  private void round(Stmt.Loop loop, Variable counter, Expr count, List<Stmt> out) {
    List<Stmt> body = List.of(new Stmt.Block(loop.label(), loop.body()));
    for (Stmt statement : Round.copy(loop, counter, count, body, locals)) {
      out.addAll(
          statement instanceof Stmt.Block s && !Labels.isTarget(s) ? s.body() : List.of(statement));
    }
  }
}
