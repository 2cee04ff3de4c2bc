package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Drops what is never reached, and what is computed but can be seen by nothing. */
final class RemoveDeadCode extends Rewriter {
  private final Set<Variable> needed = new HashSet<>();

  private boolean hasSequences;

  private RemoveDeadCode() {}

  static Function run(Function function) {
    RemoveDeadCode pass = new RemoveDeadCode();
    pass.findNeeded(function.body());
    return pass.rewrite(function);
  }

  /** A variable is needed if anything reads it but the plain values of unneeded ones. */
  private void findNeeded(List<Stmt> body) {
    Map<Variable, List<Expr>> values = new HashMap<>();
    Deque<Node> pending = new ArrayDeque<>();
    for (Stmt statement : Nodes.find(Stmt.class, body)) {
      Variable target = target(statement);
      for (Node child : Nodes.children(statement)) {
        if (child instanceof Expr value && target != null && isRemovable(value)) {
          values.computeIfAbsent(target, unused -> new ArrayList<>()).add(value);
        } else if (child instanceof Expr) {
          pending.add(child);
        }
      }
    }
    Predicate<Node> noting =
        node -> {
          if (node instanceof Expr.Read read && needed.add(read.variable())) {
            pending.addAll(values.getOrDefault(read.variable(), List.of()));
          }
          hasSequences |= node instanceof Expr.Sequence;
          return false;
        };
    while (!pending.isEmpty()) {
      Nodes.any(pending.remove(), noting);
    }
  }

  private static @Nullable Variable target(Stmt statement) {
    return statement instanceof Stmt.Declare s
        ? s.variable()
        : statement instanceof Stmt.Assign s ? s.variable() : null;
  }

  private static boolean isRemovable(Expr value) {
    return !Nodes.any(
        value,
        node -> !Exprs.isPure(node) && !(node instanceof Expr.Load load && load.check() == null));
  }

  @Override
  public Expr expression(Expr node) {
    if (!hasSequences) {
      return node;
    }
    Expr copy = super.expression(node);
    return copy instanceof Expr.Sequence e && e.statements().isEmpty() ? e.value() : copy;
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    int last = out.size() - 1;
    if (last >= 0 && !completes(out.get(last))) {
      return;
    }
    Stmt copy = statement(node);
    Variable target = target(copy);
    if (target != null && !needed.contains(target)) {
      List<Node> value = Nodes.children(copy);
      copy = new Stmt.Evaluate(value.isEmpty() ? Constant.NOTHING : (Expr) value.get(0));
    }
    if (copy instanceof Stmt.Line && last >= 0 && out.get(last) instanceof Stmt.Line) {
      out.set(last, copy);
    } else if (!doesNothing(copy)) {
      out.add(copy);
    }
  }

  private static boolean completes(Stmt statement) {
    return statement instanceof Stmt.If s
        ? completes(s.whenTrue()) || completes(s.whenFalse())
        : !Labels.isJump(statement) && !(statement instanceof Stmt.Fault);
  }

  private static boolean completes(List<Stmt> statements) {
    return statements.isEmpty() || completes(statements.get(statements.size() - 1));
  }

  private static boolean doesNothing(Stmt statement) {
    if (statement instanceof Stmt.Evaluate s) {
      return isRemovable(s.value());
    } else if (statement instanceof Stmt.Assign s) {
      return Nodes.isRead(s.value(), s.variable());
    } else if (statement instanceof Stmt.If s) {
      return isEmpty(s.whenTrue()) && isEmpty(s.whenFalse()) && isRemovable(s.condition());
    } else if (statement instanceof Stmt.Loop s) {
      return s.testsFirst() && s.test() instanceof Constant test && test.bits() == 0;
    }
    return statement instanceof Stmt.Block s && isEmpty(s.body());
  }

  private static boolean isEmpty(List<Stmt> statements) {
    return statements.isEmpty()
        || (statements.size() == 1 && statements.get(0) instanceof Stmt.Line);
  }
}
