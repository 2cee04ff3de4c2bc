package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.structure.BasicBlock;
import java.util.List;

/** Reads an instruction that may throw inside a {@code try}, and the ways to its handlers. */
final class Handlers {
  private final Scope scope;
  private final OperandStack stack;
  private final Edges edges;

  Handlers(Scope scope, OperandStack stack, Edges edges) {
    this.scope = scope;
    this.stack = stack;
    this.edges = edges;
  }

  /** Evaluates all that waits, and returns the place where the instruction's statements start. */
  int begin(BasicBlock read) {
    stack.evaluate("value");
    return read.size();
  }

  /** Ends a block whose last instruction has been read. */
  void end(Bytecode.Block block, BasicBlock read, int start) {
    stack.evaluate("value");
    Position line = scope.locator.statement(block.last());
    List<String> caught = block.handlers.stream().map(h -> Types.name(h.className())).toList();
    Expr attempt =
        Values.apply(
            new ObjectOp.Attempt(caught),
            OpenType.UNKNOWN,
            line,
            new Expr.Sequence(read.cut(start), Constant.NOTHING));
    Expr.Read thrown = new Expr.Read(stack.temporary("thrown", OpenType.UNKNOWN));
    read.add(line, new Stmt.Assign(thrown.variable(), attempt));

    BasicBlock onward = new BasicBlock(block.start, line);
    if (block.successors.isEmpty()) {
      onward.add(
          line, new Stmt.Evaluate(Values.apply(ObjectOp.Plain.UNREACHABLE, Primitive.VOID, line)));
    } else {
      onward.end(
          line, new BasicBlock.Jump(edges.add(onward, block.successors.get(0), stack.leave())));
    }
    BasicBlock choice = new BasicBlock(block.start, line);
    read.end(line, new BasicBlock.Branch(Values.isNull(thrown, line), onward, choice));
    for (int i = 0; i < block.handlers.size(); i++) {
      Bytecode.Handler handler = block.handlers.get(i);
      Expr own = Values.apply(new ObjectOp.Caught(caught.get(i)), OpenType.UNKNOWN, line, thrown);
      BasicBlock target = edges.add(choice, handler.block(), List.of(new Operand.Value(own)));
      BasicBlock next = new BasicBlock(block.start, line);
      choice.end(
          line,
          i == block.handlers.size() - 1
              ? new BasicBlock.Jump(target)
              : new BasicBlock.Branch(
                  Patterns.isA(thrown, handler.className(), line), target, next));
      choice = next;
    }
  }
}
