package dev.kilncl.processor.structure;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Statements that run one after another, and where control goes then. */
public final class BasicBlock {
  /** A statement without any inside it, and the source statement that it is part of. */
  record Step(Position line, Stmt statement) {}

  /** How a block ends. */
  public sealed interface Exit {}

  /** The last statement has left the function. */
  public record Stop() implements Exit {}

  /** Goes on with one block. */
  public record Jump(BasicBlock target) implements Exit {}

  /** Goes on with one of two. The one that follows in the code is {@code whenTrue}. */
  public record Branch(Expr condition, BasicBlock whenTrue, BasicBlock whenFalse) implements Exit {}

  /** Goes on with the block for an {@code int}. */
  public record Select(Expr selector, Map<Integer, BasicBlock> cases, BasicBlock otherwise)
      implements Exit {}

  /** Where its code starts. Compilers keep the order of the source, and so does the result. */
  final int start;

  /** The start of the last block that has become part of this one. */
  int end;

  final List<Step> steps = new ArrayList<>();
  Exit exit = new Stop();
  Position exitLine;

  public BasicBlock(int start, Position line) {
    this.start = start;
    this.end = start;
    this.exitLine = line;
  }

  public void add(Position line, Stmt statement) {
    steps.add(new Step(line, statement));
  }

  /** Adds a statement on the line of the exit. */
  public void addAtEnd(Stmt statement) {
    add(exitLine, statement);
  }

  /** How many statements it has so far. */
  public int size() {
    return steps.size();
  }

  /** Removes the statements from one on, and returns them. */
  public List<Stmt> cut(int first) {
    List<Step> tail = steps.subList(first, steps.size());
    List<Stmt> statements = tail.stream().map(Step::statement).toList();
    tail.clear();
    return statements;
  }

  public void end(Position line, Exit way) {
    exitLine = line;
    exit = way;
  }

  /** Returns a block that runs just on the way from this one to a successor. */
  public BasicBlock edgeTo(BasicBlock successor) {
    if (exit instanceof Jump) {
      return this;
    }
    BasicBlock edge = new BasicBlock(start, exitLine);
    edge.exit = new Jump(successor);
    retarget(target -> target == successor ? edge : target);
    return edge;
  }

  /** Each once. */
  List<BasicBlock> successors() {
    if (exit instanceof Jump jump) {
      return List.of(jump.target());
    } else if (exit instanceof Branch branch) {
      return branch.whenTrue() == branch.whenFalse()
          ? List.of(branch.whenTrue())
          : List.of(branch.whenTrue(), branch.whenFalse());
    } else if (exit instanceof Select select) {
      Set<BasicBlock> targets = new LinkedHashSet<>(select.cases().values());
      targets.add(select.otherwise());
      return List.copyOf(targets);
    }
    return List.of();
  }

  void retarget(UnaryOperator<BasicBlock> target) {
    if (exit instanceof Jump jump) {
      exit = new Jump(target.apply(jump.target()));
    } else if (exit instanceof Branch branch) {
      exit =
          new Branch(
              branch.condition(),
              target.apply(branch.whenTrue()),
              target.apply(branch.whenFalse()));
    } else if (exit instanceof Select select) {
      Map<Integer, BasicBlock> cases = new LinkedHashMap<>(select.cases());
      cases.replaceAll((key, block) -> target.apply(block));
      exit = new Select(select.selector(), cases, target.apply(select.otherwise()));
    }
  }

  /** What the exit evaluates. */
  @Nullable Expr operand() {
    return exit instanceof Branch branch
        ? branch.condition()
        : exit instanceof Select select ? select.selector() : null;
  }

  void setOperand(Expr operand) {
    if (exit instanceof Branch branch) {
      exit = new Branch(operand, branch.whenTrue(), branch.whenFalse());
    } else if (exit instanceof Select select) {
      exit = new Select(operand, select.cases(), select.otherwise());
    }
  }

  /** This block, or if it only jumps, the one where that ends. */
  BasicBlock destination() {
    BasicBlock block = this;
    Set<BasicBlock> passed = new HashSet<>();
    while (block.steps.isEmpty() && block.exit instanceof Jump jump && passed.add(block)) {
      block = jump.target();
    }
    return block;
  }

  /** The blocks that this one reaches, in {@link TopologicalOrder}. */
  List<BasicBlock> reachable() {
    return TopologicalOrder.of(this, BasicBlock::successors, block -> block.start);
  }
}
