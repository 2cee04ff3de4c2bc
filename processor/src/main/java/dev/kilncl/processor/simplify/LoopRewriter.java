package dev.kilncl.processor.simplify;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Variable;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rewrites loops, the inner ones first, and knows what is around the loop at hand. */
abstract class LoopRewriter extends Rewriter {
  protected final Locals locals;

  /** When each loop ends, in a walk through the function. */
  private final IdentityHashMap<Stmt, Integer> ends = new IdentityHashMap<>();

  private final Map<Variable, Integer> lastReads = new HashMap<>();

  /** For each variable, how many loops are around its declaration. */
  private final Map<Variable, Integer> depths = new HashMap<>();

  private int clock;
  private int depth;
  private int end;

  LoopRewriter(Function function) {
    locals = new Locals(function);
    for (Stmt statement : function.body()) {
      measure(statement, 0);
    }
  }

  private void measure(Node node, int loops) {
    clock++;
    if (node instanceof Expr.Read read) {
      lastReads.put(read.variable(), clock);
    } else if (node instanceof Stmt.Declare s) {
      depths.put(s.variable(), loops);
    }
    for (Node child : Nodes.children(node)) {
      measure(child, node instanceof Stmt.Loop ? loops + 1 : loops);
    }
    if (node instanceof Stmt.Loop loop) {
      ends.put(loop, clock);
    }
  }

  /** Adds what stands for a loop, after the statements before it. */
  protected abstract void loop(Stmt.Loop loop, List<Stmt> out);

  @Override
  protected final void append(Stmt node, List<Stmt> out) {
    if (node instanceof Stmt.Block s
        && s.body().size() == 2
        && s.body().get(1) instanceof Stmt.Loop) {
      // Such a block is the scope of a counter, and what is put before that goes before the block.
      List<Stmt> body = statements(s.body());
      boolean isStillLast =
          s.body().get(0) instanceof Stmt.Declare counter
              && body.get(body.size() - 2) instanceof Stmt.Declare last
              && last.variable().equals(counter.variable());
      int start = isStillLast ? body.size() - 2 : 0;
      out.addAll(body.subList(0, start));
      out.add(new Stmt.Block(s.label(), body.subList(start, body.size())));
      return;
    } else if (!(node instanceof Stmt.Loop)) {
      super.append(node, out);
      return;
    }
    depth++;
    Stmt.Loop copy = (Stmt.Loop) statement(node);
    depth--;
    end = requireNonNull(ends.get(node));
    loop(copy, out);
  }

  /** Whether nothing reads the value that the loop at hand leaves in a variable. */
  protected final boolean isDeadAfter(Variable variable) {
    return lastReads.getOrDefault(variable, Integer.MAX_VALUE) <= end
        && depths.getOrDefault(variable, 0) == depth;
  }

  /** The constant that the last statement before a loop gives a variable. */
  protected static @Nullable Constant first(Variable variable, List<Stmt> before) {
    int last = before.size() - 1;
    last -= last > 0 && before.get(last) instanceof Stmt.Line ? 1 : 0;
    return last >= 0
            && before.get(last) instanceof Stmt.Declare s
            && s.variable().equals(variable)
            && s.value() instanceof Constant value
        ? value
        : null;
  }

  /** Adds a statement before a loop, and before the declaration of its counter if it can. */
  protected static void addBefore(Stmt statement, List<Stmt> out) {
    int last = out.size() - 1;
    boolean passes =
        last >= 0
            && out.get(last) instanceof Stmt.Declare counter
            && !Nodes.reads(List.of(statement), counter.variable())
            && (counter.value() == null || Exprs.isWhollyPure(counter.value()));
    out.add(passes ? last : last + 1, statement);
  }

  /** Copies statements, with another variable read in the place of one. */
  protected static List<Stmt> substitute(List<Stmt> statements, Variable old, Expr value) {
    return new Substitution(Map.of(old, value)).statements(statements);
  }
}
