package dev.kilncl.processor.read;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.structure.BasicBlock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the stack from block to block. Where blocks meet with different values, they set one
 * temporary.
 */
final class Edges {
  private record Arrival(BasicBlock from, List<Operand> operands) {}

  private static final class Target {
    final BasicBlock block;
    final List<Arrival> arrivals = new ArrayList<>();

    /** The stack that it started with, once it has been read. */
    @Nullable List<Operand> operands;

    Target(BasicBlock block) {
      this.block = block;
    }
  }

  private final Scope scope;
  private final OperandStack stack;
  private final Values values;
  private final Map<Bytecode.Block, Target> targets = new HashMap<>();
  private final Set<Bytecode.Block> passed = new HashSet<>();

  Edges(Scope scope, OperandStack stack, Values values) {
    this.scope = scope;
    this.stack = stack;
    this.values = values;
  }

  /** Notes a way to some code, and returns the block that it is read into. */
  BasicBlock add(BasicBlock from, Bytecode.Block to, List<Operand> operands) {
    Target target = targets.get(to);
    if (target == null) {
      target = new Target(new BasicBlock(to.start, scope.locator.statement(to.last())));
      targets.put(to, target);
    }
    List<Arrival> arrivals = target.arrivals;
    if (passed.contains(to) && !same(target.operands, operands)) {
      throw Values.unusual(scope.locator.at(to.instructions.get(0)));
    } else if (arrivals.isEmpty() || arrivals.get(arrivals.size() - 1).from() != from) {
      arrivals.add(new Arrival(from, operands));
    }
    return target.block;
  }

  /** No compiler changes what waits on the stack around a loop. */
  private static boolean same(@Nullable List<Operand> first, List<Operand> second) {
    return first != null
        && first.size() == second.size()
        && IntStream.range(0, first.size()).allMatch(i -> first.get(i) == second.get(i));
  }

  /** Starts on some code, after all that leads to it. Returns null if nothing does. */
  @Nullable BasicBlock enter(Bytecode.Block code) {
    passed.add(code);
    Target target = targets.get(code);
    if (target == null) {
      return null;
    }
    List<Operand> operands = new ArrayList<>(target.arrivals.get(0).operands());
    List<BasicBlock> edges = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      for (Arrival arrival : target.arrivals) {
        if (arrival.operands().get(i) != operands.get(i)) {
          operands.set(i, merge(target, i, edges));
          break;
        }
      }
    }
    target.operands = operands;
    stack.enter(target.block, operands);
    return target.block;
  }

  private Operand merge(Target target, int place, List<BasicBlock> edges) {
    List<Expr> choices = new ArrayList<>();
    for (Arrival arrival : target.arrivals) {
      choices.add(values.of(arrival.operands().get(place)));
    }
    Variable chosen = stack.temporary("value", choices.get(0).type());
    for (int i = 0; i < choices.size(); i++) {
      if (i == edges.size()) {
        edges.add(target.arrivals.get(i).from().edgeTo(target.block));
      }
      edges.get(i).addAtEnd(new Stmt.Assign(chosen, choices.get(i)));
    }
    return new Operand.Value(new Expr.Read(chosen));
  }
}
