package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.structure.TopologicalOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A stretch of instructions, cut into blocks that are entered only at their start. */
final class Bytecode {
  /** Instructions without labels and lines. */
  static final class Block {
    final int start;
    final List<AbstractInsnNode> instructions = new ArrayList<>();
    final List<Block> successors = new ArrayList<>();

    /** Where an exception of the last instruction goes, in the order of trying. */
    final List<Handler> handlers = new ArrayList<>();

    final List<Block> predecessors = new ArrayList<>();

    /** The block that comes next in the code. */
    @Nullable Block next;

    Block(int start) {
      this.start = start;
    }

    AbstractInsnNode last() {
      return instructions.get(instructions.size() - 1);
    }

    private List<Block> targets() {
      List<Block> all = handlers.isEmpty() ? successors : new ArrayList<>(successors);
      handlers.forEach(handler -> all.add(handler.block()));
      return all;
    }
  }

  /** A {@code catch} or a {@code finally}, with the internal name of the class that it takes. */
  record Handler(String className, Block block) {}

  /** Those that control can reach, each after all that lead to it. */
  final List<Block> blocks;

  private final IdentityHashMap<AbstractInsnNode, Block> starts = new IdentityHashMap<>();

  Bytecode(List<AbstractInsnNode> instructions, List<TryCatchBlockNode> ranges) {
    Set<AbstractInsnNode> targets = new HashSet<>();
    Map<AbstractInsnNode, List<TryCatchBlockNode>> guards = new HashMap<>();
    for (TryCatchBlockNode range : ranges) {
      targets.add(next(range.handler));
      for (AbstractInsnNode at = range.start; at != null && at != range.end; at = at.getNext()) {
        if (mayThrow(at.getOpcode())) {
          guards.computeIfAbsent(at, unused -> new ArrayList<>()).add(range);
        }
      }
    }
    for (AbstractInsnNode instruction : instructions) {
      for (LabelNode label : labels(instruction)) {
        targets.add(next(label));
      }
    }
    List<Block> all = new ArrayList<>();
    Block block = null;
    for (int i = 0; i < instructions.size(); i++) {
      AbstractInsnNode instruction = instructions.get(i);
      if (block == null
          || targets.contains(instruction)
          || endsBlock(block.last())
          || guards.containsKey(block.last())) {
        Block next = new Block(i);
        if (block != null) {
          block.next = next;
        }
        block = next;
        starts.put(instruction, block);
        all.add(block);
      }
      block.instructions.add(instruction);
    }
    for (Block each : all) {
      if (each.next != null && goesOn(each.last())) {
        each.successors.add(each.next);
      }
      for (LabelNode label : labels(each.last())) {
        each.successors.add(at(label));
      }
      for (TryCatchBlockNode range : guards.getOrDefault(each.last(), List.of())) {
        String caught = range.type == null ? "java/lang/Throwable" : range.type;
        each.handlers.add(new Handler(caught, at(range.handler)));
      }
    }
    blocks = TopologicalOrder.of(all.get(0), Block::targets, each -> each.start);
    for (Block each : blocks) {
      for (Block successor : each.targets()) {
        successor.predecessors.add(each);
      }
    }
  }

  Block at(LabelNode label) {
    return requireNonNull(starts.get(next(label)));
  }

  static List<AbstractInsnNode> instructions(MethodNode method) {
    List<AbstractInsnNode> instructions = new ArrayList<>(method.instructions.size());
    for (AbstractInsnNode node : method.instructions) {
      if (node.getOpcode() >= 0) {
        instructions.add(node);
      }
    }
    return instructions;
  }

  /** The instruction after another, or after a label. Past the last it is a {@code nop}. */
  static AbstractInsnNode next(AbstractInsnNode node) {
    AbstractInsnNode next = node.getNext();
    while (next != null && next.getOpcode() < 0) {
      next = next.getNext();
    }
    return next == null ? new InsnNode(Opcodes.NOP) : next;
  }

  /** Where an instruction may jump. */
  static List<LabelNode> labels(AbstractInsnNode instruction) {
    if (instruction instanceof JumpInsnNode jump) {
      return List.of(jump.label);
    }
    List<LabelNode> labels = List.of();
    if (instruction instanceof TableSwitchInsnNode table) {
      labels = new ArrayList<>(table.labels);
      labels.add(table.dflt);
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      labels = new ArrayList<>(lookup.labels);
      labels.add(lookup.dflt);
    }
    return labels;
  }

  static boolean isReturn(int opcode) {
    return Opcodes.IRETURN <= opcode && opcode <= Opcodes.RETURN;
  }

  static boolean isLoad(int opcode) {
    return Opcodes.ILOAD <= opcode && opcode <= Opcodes.ALOAD;
  }

  static boolean isStore(int opcode) {
    return Opcodes.ISTORE <= opcode && opcode <= Opcodes.ASTORE;
  }

  static boolean loadsElement(int opcode) {
    return Opcodes.IALOAD <= opcode && opcode <= Opcodes.SALOAD;
  }

  static boolean storesElement(int opcode) {
    return Opcodes.IASTORE <= opcode && opcode <= Opcodes.SASTORE;
  }

  /** The {@code int} that an instruction pushes, if it is such a constant. */
  static @Nullable Integer constant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (Opcodes.ICONST_M1 <= opcode && opcode <= Opcodes.ICONST_5) {
      return opcode - Opcodes.ICONST_0;
    } else if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH) {
      return ((IntInsnNode) instruction).operand;
    }
    return instruction instanceof LdcInsnNode ldc && ldc.cst instanceof Integer n ? n : null;
  }

  private static boolean mayThrow(int opcode) {
    return loadsElement(opcode)
        || storesElement(opcode)
        || (Opcodes.GETFIELD <= opcode && opcode <= Opcodes.CHECKCAST && opcode != Opcodes.NEW)
        || opcode == Opcodes.MULTIANEWARRAY
        || opcode == Opcodes.IDIV
        || opcode == Opcodes.LDIV
        || opcode == Opcodes.IREM
        || opcode == Opcodes.LREM;
  }

  private static boolean endsBlock(AbstractInsnNode instruction) {
    return instruction instanceof JumpInsnNode || !goesOn(instruction);
  }

  private static boolean goesOn(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    return !isReturn(opcode)
        && opcode != Opcodes.GOTO
        && opcode != Opcodes.ATHROW
        && opcode != Opcodes.RET
        && opcode != Opcodes.TABLESWITCH
        && opcode != Opcodes.LOOKUPSWITCH;
  }
}
