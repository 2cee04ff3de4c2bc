package dev.kilncl.processor.structure;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.structure.BasicBlock.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves the value of a temporary that is read once to that place, where no one can tell. */
final class InlineTemporaries {
  private final Map<Variable, Integer> reads = new HashMap<>();
  private final Map<Variable, Integer> writes = new HashMap<>();
  private final Set<Variable> temporaries;

  InlineTemporaries(List<BasicBlock> blocks, Set<Variable> temporaries) {
    this.temporaries = temporaries;
    if (temporaries.isEmpty()) {
      return;
    }
    for (BasicBlock block : blocks) {
      for (Step step : block.steps) {
        count(step.statement());
      }
      Expr operand = block.operand();
      if (operand != null) {
        count(operand);
      }
    }
  }

  private void count(Node root) {
    for (Node node : Nodes.find(Node.class, root)) {
      if (node instanceof Expr.Read read && temporaries.contains(read.variable())) {
        reads.merge(read.variable(), 1, Integer::sum);
      } else if (node instanceof Stmt.Assign assign && temporaries.contains(assign.variable())) {
        writes.merge(assign.variable(), 1, Integer::sum);
      }
    }
  }

  boolean isTemporary(Variable variable) {
    return temporaries.contains(variable);
  }

  /** Notes that two assignments to a temporary have become one. */
  void mergeWrites(Variable temporary) {
    writes.merge(temporary, -1, Integer::sum);
  }

  /**
   * Adds steps to a block, and moves into each, and into the exit, what is computed just before.
   */
  void append(BasicBlock block, List<Step> steps) {
    for (Step step : steps) {
      Stmt statement = step.statement();
      for (Rewriter move = take(block, statement); move != null; move = take(block, statement)) {
        statement = move.statement(statement);
      }
      block.add(step.line(), statement);
    }
    for (Expr operand = block.operand(); operand != null; operand = block.operand()) {
      Rewriter move = take(block, operand);
      if (move == null) {
        return;
      }
      block.setOperand(move.expression(operand));
    }
  }

  /** Removes a block's last step if it can move into {@code user}, and returns what moves it. */
  private @Nullable Rewriter take(BasicBlock block, Node user) {
    int last = block.steps.size() - 1;
    if (last < 0
        || !(block.steps.get(last).statement() instanceof Stmt.Assign assign)
        || reads.getOrDefault(assign.variable(), 0) != 1
        || writes.getOrDefault(assign.variable(), 0) != 1
        || search(user, assign.variable()) != Search.FOUND) {
      return null;
    }
    block.steps.remove(last);
    return new Rewriter() {
      @Override
      public Expr expression(Expr node) {
        return node instanceof Expr.Read read && read.variable().equals(assign.variable())
            ? assign.value()
            : super.expression(node);
      }
    };
  }

  private enum Search {
    FOUND,
    /** All that has been evaluated so far is arithmetic on variables. */
    GO_ON,
    BLOCKED
  }

  /** Looks for a read that is certain to be evaluated, and before any effect, fault or load. */
  private static Search search(Node node, Variable variable) {
    if (node instanceof Expr.Read read) {
      return read.variable().equals(variable) ? Search.FOUND : Search.GO_ON;
    } else if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.Attempt) {
      return Search.BLOCKED;
    }
    boolean chooses = node instanceof Expr.Conditional || node instanceof Stmt.If;
    for (Node child : Nodes.children(node)) {
      Search result = search(child, variable);
      if (result != Search.GO_ON) {
        return result;
      } else if (chooses) {
        return Nodes.any(node, part -> !isArithmetic(part)) ? Search.BLOCKED : Search.GO_ON;
      }
    }
    return isArithmetic(node) ? Search.GO_ON : Search.BLOCKED;
  }

  private static boolean isArithmetic(Node node) {
    return Exprs.isPure(node) || node instanceof Stmt.Declare;
  }
}
