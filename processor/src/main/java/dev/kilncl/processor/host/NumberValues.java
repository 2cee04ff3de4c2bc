package dev.kilncl.processor.host;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;

/** Makes one value of the equal ones in a block, so that loops are seen to have the same arrays. */
public final class NumberValues {
  private final Predicate<Instruction> readsFixed;
  private final Map<List<Object>, Instruction> known = new HashMap<>();

  private NumberValues(Predicate<Instruction> readsFixed) {
    this.readsFixed = readsFixed;
  }

  /** Takes which loads of fields and elements always give the same. */
  public static void run(Graph graph, Predicate<Instruction> readsFixed) {
    graph.rewrite(new NumberValues(readsFixed)::number);
  }

  private void number(Instruction instruction, Cursor out) {
    if (out.out().isEmpty()) {
      known.clear();
    }
    Instruction same = simpler(instruction);
    if (same == null && isRepeatable(instruction)) {
      same =
          known.putIfAbsent(
              List.of(instruction.opcode(), detail(instruction), List.copyOf(instruction.operands)),
              instruction);
    }
    if (same == null) {
      out.keep(instruction);
    } else {
      instruction.replaceBy(same);
    }
  }

  private static @Nullable Instruction simpler(Instruction instruction) {
    if (instruction.opcode() == Opcodes.ARRAYLENGTH
        && instruction.operand(0).opcode() == Opcodes.MULTIANEWARRAY) {
      return instruction.operand(0).operand(0);
    }
    return instruction.opcode() == Opcodes.CHECKCAST
            && instruction.type.equals(instruction.operand(0).type)
        ? instruction.operand(0)
        : null;
  }

  private boolean isRepeatable(Instruction instruction) {
    return instruction.constant() != null
        || instruction.isArithmetic()
        || instruction.opcode() == Opcodes.ARRAYLENGTH
        || readsFixed.test(instruction);
  }

  private static Object detail(Instruction instruction) {
    return instruction.code instanceof FieldInsnNode field
        ? field.name
        : Objects.requireNonNullElse(instruction.constant(), instruction.method());
  }
}
