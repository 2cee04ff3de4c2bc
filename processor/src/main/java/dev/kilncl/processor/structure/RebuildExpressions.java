package dev.kilncl.processor.structure;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.structure.BasicBlock.Branch;
import dev.kilncl.processor.structure.BasicBlock.Jump;
import dev.kilncl.processor.structure.BasicBlock.Step;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Folds the blocks of {@code &&}, {@code ||} and {@code ?:} into one. */
final class RebuildExpressions {
  private final InlineTemporaries temporaries;
  private final boolean linesAreStatements;
  private final Map<BasicBlock, Integer> predecessors = new HashMap<>();
  private final Set<BasicBlock> loopHeaders = new HashSet<>();
  private final Set<BasicBlock> visited = new HashSet<>();

  /** How many of the remaining blocks start at each position. */
  private final NavigableMap<Integer, Integer> starts = new TreeMap<>();

  private RebuildExpressions(InlineTemporaries temporaries, boolean linesAreStatements) {
    this.temporaries = temporaries;
    this.linesAreStatements = linesAreStatements;
  }

  static void run(BasicBlock entry, Set<Variable> temporaries, boolean linesAreStatements) {
    List<BasicBlock> blocks = entry.reachable();
    RebuildExpressions pass =
        new RebuildExpressions(new InlineTemporaries(blocks, temporaries), linesAreStatements);
    pass.predecessors.put(entry, 1);
    Set<BasicBlock> earlier = new HashSet<>();
    for (BasicBlock block : blocks) {
      earlier.add(block);
      pass.starts.merge(block.start, 1, Integer::sum);
      for (BasicBlock successor : block.successors()) {
        pass.predecessors.merge(successor, 1, Integer::sum);
        if (earlier.contains(successor)) {
          pass.loopHeaders.add(successor);
        }
      }
      List<Step> steps = List.copyOf(block.steps);
      block.steps.clear();
      pass.temporaries.append(block, steps);
    }
    for (BasicBlock block : blocks) {
      pass.reduce(block);
    }
  }

  /** Lets a block take in its successors, which first do the same if it cannot take them yet. */
  private void reduce(BasicBlock block) {
    boolean changed = visited.add(block);
    while (changed) {
      changed = append(block) || shortCircuit(block) || chooseValue(block) || chooseTest(block);
      if (!changed) {
        for (BasicBlock successor : block.successors()) {
          if (hasOnePredecessor(successor) && !visited.contains(successor)) {
            reduce(successor);
            changed = true;
          }
        }
      }
    }
  }

  private boolean append(BasicBlock block) {
    if (!(block.exit instanceof Jump jump) || !hasOnePredecessor(jump.target())) {
      return false;
    }
    BasicBlock next = jump.target();
    if (next.start > block.end && !starts.subMap(block.end, false, next.start, false).isEmpty()) {
      // A "break" skips other code, and what comes after its loop must stay outside that.
      return false;
    }
    replaceExit(block, next.exit, List.of(next));
    block.exitLine = next.exitLine;
    temporaries.append(block, next.steps);
    return true;
  }

  /** {@code a && b} and {@code a || b}: a test, and a bare second one that shares a target. */
  private boolean shortCircuit(BasicBlock block) {
    if (!(block.exit instanceof Branch first)) {
      return false;
    }
    for (boolean onTrue : new boolean[] {true, false}) {
      BasicBlock next = onTrue ? first.whenTrue() : first.whenFalse();
      BasicBlock shared = onTrue ? first.whenFalse() : first.whenTrue();
      if (isBare(next)
          && next.exit instanceof Branch second
          && (second.whenTrue() == shared || second.whenFalse() == shared)
          && mayBeOneCondition(block, next)) {
        Expr goesOn = onTrue ? first.condition() : Exprs.not(first.condition());
        Expr condition =
            second.whenFalse() == shared
                ? Exprs.and(goesOn, second.condition())
                : Exprs.or(Exprs.not(goesOn), second.condition());
        replaceExit(
            block, new Branch(condition, second.whenTrue(), second.whenFalse()), List.of(next));
        return true;
      }
    }
    return false;
  }

  /** A loop's test stays apart from a {@code break} that follows it, so that it counts plainly. */
  private boolean mayBeOneCondition(BasicBlock first, BasicBlock second) {
    return first.exitLine.line() == second.exitLine.line()
        || !(linesAreStatements || loopHeaders.contains(first));
  }

  /** {@code c ? x : y}: two blocks that only set the same temporary, and then meet. */
  private boolean chooseValue(BasicBlock block) {
    if (!(block.exit instanceof Branch branch)) {
      return false;
    }
    Stmt.Assign first = onlyAssignment(branch.whenTrue());
    Stmt.Assign second = onlyAssignment(branch.whenFalse());
    if (first == null
        || second == null
        || !first.variable().equals(second.variable())
        || !branch.whenTrue().exit.equals(branch.whenFalse().exit)) {
      return false;
    }
    Expr value = Exprs.conditional(branch.condition(), first.value(), second.value());
    replaceExit(block, branch.whenTrue().exit, block.successors());
    temporaries.mergeWrites(first.variable());
    temporaries.append(
        block, List.of(new Step(block.exitLine, new Stmt.Assign(first.variable(), value))));
    return true;
  }

  private Stmt.@Nullable Assign onlyAssignment(BasicBlock block) {
    return hasOnePredecessor(block)
            && block.exit instanceof Jump
            && block.steps.size() == 1
            && block.steps.get(0).statement() instanceof Stmt.Assign assign
            && temporaries.isTemporary(assign.variable())
        ? assign
        : null;
  }

  /** {@code if (c ? p : q)}: two bare tests with the same targets. */
  private boolean chooseTest(BasicBlock block) {
    if (!(block.exit instanceof Branch branch)
        || !isBare(branch.whenTrue())
        || !isBare(branch.whenFalse())
        || !(branch.whenTrue().exit instanceof Branch first)
        || !(branch.whenFalse().exit instanceof Branch second)
        || !mayBeOneCondition(block, branch.whenFalse())) {
      return false;
    }
    List<BasicBlock> targets =
        List.of(first.whenTrue().destination(), first.whenFalse().destination());
    BasicBlock whenTrue = second.whenTrue().destination();
    BasicBlock whenFalse = second.whenFalse().destination();
    boolean agrees = targets.equals(List.of(whenTrue, whenFalse));
    if (!agrees && !targets.equals(List.of(whenFalse, whenTrue))) {
      return false;
    }
    Expr condition =
        Exprs.conditional(
            branch.condition(),
            agrees ? first.condition() : Exprs.not(first.condition()),
            second.condition());
    replaceExit(
        block, new Branch(condition, second.whenTrue(), second.whenFalse()), block.successors());
    return true;
  }

  private boolean isBare(BasicBlock block) {
    return block.steps.isEmpty() && hasOnePredecessor(block);
  }

  private boolean hasOnePredecessor(BasicBlock block) {
    return predecessors.getOrDefault(block, 0) == 1;
  }

  private void replaceExit(BasicBlock block, BasicBlock.Exit exit, List<BasicBlock> absorbed) {
    List<BasicBlock> old = block.successors();
    block.exit = exit;
    for (BasicBlock successor : block.successors()) {
      predecessors.merge(successor, 1, Integer::sum);
    }
    for (BasicBlock successor : old) {
      unlink(successor);
    }
    for (BasicBlock part : absorbed) {
      block.end = Math.max(block.end, part.end);
    }
  }

  /** Takes away one way to a block, and with the last, the block. */
  private void unlink(BasicBlock block) {
    if (predecessors.merge(block, -1, Integer::sum) == 0) {
      visited.add(block);
      starts.merge(block.start, -1, (count, less) -> count == 1 ? null : count + less);
      for (BasicBlock successor : block.successors()) {
        unlink(successor);
      }
    }
  }
}
