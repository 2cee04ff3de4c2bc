package dev.kilncl.processor.loop;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/** Copies a loop's code for one round. */
public final class Round extends Rename {
  private final Label loop;

  private Round(Locals locals, Label loop, Variable counter, List<Stmt> code) {
    super(locals, List.of(counter), code);
    this.loop = loop;
  }

  /** Where the code continues the loop, it must stand in a block with the loop's label. */
  public static List<Stmt> copy(
      Stmt.Loop loop, Variable counter, Expr value, List<Stmt> code, Locals locals) {
    Round copy = new Round(locals, loop.label(), counter, code);
    List<Stmt> out = new ArrayList<>(List.of(new Stmt.Declare(copy.variable(counter), value)));
    out.addAll(copy.statements(code));
    return out;
  }

  @Override
  public Stmt statement(Stmt node) {
    boolean ends = node instanceof Stmt.Continue s && s.label().equals(loop);
    return super.statement(ends ? new Stmt.Break(loop) : node);
  }
}
