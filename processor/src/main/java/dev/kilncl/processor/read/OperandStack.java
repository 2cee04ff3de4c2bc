package dev.kilncl.processor.read;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.structure.BasicBlock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * The JVM's stack as expressions, and the block that statements go to.
 *
 * <p>An expression waits on the stack until something uses it. So before a statement runs, or a
 * block ends, what waits is put into temporaries, which keeps Java's order of evaluation. {@code
 * structure} later moves most of them back.
 */
final class OperandStack {
  private final Scope scope;
  private final Set<Variable> temporaries = new HashSet<>();

  /** The variables that are given only one value, and so can be read later just as well. */
  private final Set<Variable> settled = new HashSet<>();

  private Frame<Operand> frame;
  private BasicBlock block;
  private AbstractInsnNode instruction;

  OperandStack(Scope scope, int size, BasicBlock entry, AbstractInsnNode first) {
    this.scope = scope;
    this.frame = new Frame<>(0, size);
    this.block = entry;
    this.instruction = first;
  }

  Frame<Operand> frame() {
    return frame;
  }

  void enter(BasicBlock next, List<Operand> operands) {
    block = next;
    frame = new Frame<>(0, frame.getMaxStackSize());
    for (Operand operand : operands) {
      frame.push(operand);
    }
  }

  void moveTo(AbstractInsnNode next) {
    instruction = next;
  }

  int size() {
    return frame.getStackSize();
  }

  void push(Operand operand) {
    frame.push(operand);
  }

  Operand pop() {
    return frame.pop();
  }

  /** The operand so many places below the top. */
  Operand peek(int depth) {
    return frame.getStack(size() - 1 - depth);
  }

  Set<Variable> temporaries() {
    return temporaries;
  }

  Variable temporary(String name, Type type) {
    Variable variable = scope.locals.variable(name, type);
    temporaries.add(variable);
    settle(variable);
    return variable;
  }

  void settle(Variable variable) {
    settled.add(variable);
  }

  /** Runs a statement after all that waits. */
  void emit(Stmt statement) {
    if (size() > 0) {
      Variable set = statement instanceof Stmt.Assign assign ? assign.variable() : null;
      spill(variable -> variable.equals(set), "value");
    }
    block.add(scope.locator.statement(instruction), statement);
  }

  /** Evaluates all that waits, so that it can be used twice. */
  void evaluate(String name) {
    spill(variable -> false, name);
  }

  /** Ends the block, and returns what is left for the next. */
  List<Operand> leave() {
    spill(variable -> !settled.contains(variable), "value");
    List<Operand> operands = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      operands.add(frame.getStack(i));
    }
    return operands;
  }

  private void spill(Predicate<Variable> mayChange, String name) {
    for (int i = 0; i < size(); i++) {
      boolean[] isChanged = {false};
      Operand held =
          frame
              .getStack(i)
              .map(
                  value -> {
                    Expr result = hold(value, mayChange, name);
                    isChanged[0] |= result != value;
                    return result;
                  });
      // Where blocks meet, an operand that has not changed is known by its identity.
      if (isChanged[0]) {
        frame.setStack(i, held);
      }
    }
  }

  private Expr hold(Expr value, Predicate<Variable> mayChange, String name) {
    if (value instanceof Expr.Read read
        ? !mayChange.test(read.variable())
        : Exprs.isConstant(value)) {
      return value;
    }
    Variable held = temporary(value.type() instanceof ArrayType ? "array" : name, value.type());
    block.add(scope.locator.statement(instruction), new Stmt.Assign(held, value));
    return new Expr.Read(held);
  }
}
