package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.structure.BasicBlock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Reads the instructions that end a block. */
final class Exits {
  private final Scope scope;
  private final Bytecode code;
  private final OperandStack stack;
  private final Values values;
  private final Type result;

  Exits(Scope scope, Bytecode code, OperandStack stack, Values values, Type result) {
    this.scope = scope;
    this.code = code;
    this.stack = stack;
    this.values = values;
    this.result = result;
  }

  /** Whether a block's last instruction is one for this class. */
  boolean reads(Bytecode.Block block) {
    return block.successors.isEmpty() || !Bytecode.labels(block.last()).isEmpty();
  }

  void end(Bytecode.Block block, BasicBlock read, Edges edges) {
    AbstractInsnNode last = block.last();
    int opcode = last.getOpcode();
    Way way = new Way(read, scope.locator.statement(last), edges);
    if (block.successors.isEmpty()) {
      leave(last);
    } else if (opcode == Opcodes.GOTO || !reads(block)) {
      way.jump(block.successors.get(0));
    } else if (opcode == Opcodes.JSR) {
      throw Values.unusual(scope.locator.at(last));
    } else if (last instanceof JumpInsnNode) {
      branch(block, way);
    } else {
      select(last, way);
    }
  }

  /** Also takes the store that ends a part of a static initialiser. */
  void leave(AbstractInsnNode last) {
    Expr value = last.getOpcode() == Opcodes.RETURN ? null : values.of(stack.pop());
    if (value != null && last.getOpcode() == Opcodes.ATHROW) {
      Position at = scope.locator.frame(last);
      stack.emit(new Stmt.Evaluate(Values.apply(ObjectOp.Plain.THROW, Primitive.VOID, at, value)));
    } else {
      stack.emit(new Stmt.Return(value == null ? null : Values.narrow(value, result)));
    }
  }

  private void branch(Bytecode.Block block, Way way) {
    List<Operand> operands = new ArrayList<>(List.of(stack.pop()));
    if (block.last().getOpcode() >= Opcodes.IF_ICMPEQ
        && block.last().getOpcode() <= Opcodes.IF_ACMPNE) {
      operands.add(0, stack.pop());
    }
    Expr condition = new Arithmetic(scope, values).fallsThrough(block.last(), operands);
    if (condition instanceof Constant known) {
      way.jump(block.successors.get(known.bits() != 0 ? 0 : 1));
    } else {
      way.end(
          new BasicBlock.Branch(
              condition, way.to(block.successors.get(0)), way.to(block.successors.get(1))));
    }
  }

  private void select(AbstractInsnNode instruction, Way way) {
    List<LabelNode> labels = Bytecode.labels(instruction);
    Bytecode.Block otherwise = code.at(labels.get(labels.size() - 1));
    Map<Integer, Bytecode.Block> cases = new TreeMap<>();
    for (int i = 0; i < labels.size() - 1; i++) {
      int key =
          instruction instanceof LookupSwitchInsnNode lookup
              ? lookup.keys.get(i)
              : ((TableSwitchInsnNode) instruction).min + i;
      if (code.at(labels.get(i)) != otherwise) {
        cases.put(key, code.at(labels.get(i)));
      }
    }
    Operand operand = stack.pop();
    Expr selector = operand instanceof Operand.SwitchKey key ? key.ordinal() : values.of(operand);
    if (operand instanceof Operand.SwitchKey key) {
      cases = EnumSwitches.byOrdinal(cases, key.table());
    }
    if (EnumSwitches.isExhaustive(scope, selector, cases.keySet())) {
      otherwise = Collections.max(cases.values(), Comparator.comparingInt(block -> block.start));
    }
    Map<Integer, BasicBlock> targets = new LinkedHashMap<>();
    cases.forEach((key, block) -> targets.put(key, way.to(block)));
    way.end(new BasicBlock.Select(selector, targets, way.to(otherwise)));
  }

  /** The ways out of one block. */
  private final class Way {
    private final BasicBlock from;
    private final Position line;
    private final Edges edges;

    Way(BasicBlock from, Position line, Edges edges) {
      this.from = from;
      this.line = line;
      this.edges = edges;
    }

    BasicBlock to(Bytecode.Block target) {
      return edges.add(from, target, stack.leave());
    }

    void jump(Bytecode.Block target) {
      end(new BasicBlock.Jump(to(target)));
    }

    void end(BasicBlock.Exit exit) {
      from.end(line, exit);
    }
  }
}
