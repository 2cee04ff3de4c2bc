package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.ObjectOp;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;

/** Undoes the table through which javac switches on an enum. */
final class EnumSwitches {
  private EnumSwitches() {}

  /** Reads the stores {@code table[CONSTANT.ordinal()] = key} of a static initialiser. */
  static Operand table(Scope scope, ClassFile owner, String name, Position use) {
    Map<Integer, Integer> ordinals = new HashMap<>();
    for (AbstractInsnNode instruction : owner.initialiser()) {
      if (instruction instanceof FieldInsnNode table
          && table.getOpcode() == Opcodes.GETSTATIC
          && table.name.equals(name)) {
        AbstractInsnNode next = Bytecode.next(table);
        Integer key = Bytecode.constant(Bytecode.next(Bytecode.next(next)));
        if (key == null
            || !(next instanceof FieldInsnNode constant)
            || !(scope.type(constant.desc, use) instanceof EnumType type)) {
          throw Values.unusual(use);
        }
        ordinals.put(key, type.constants().indexOf(constant.name));
      }
    }
    return new Operand.SwitchMap(ordinals);
  }

  /** Replaces a table's keys by ordinals. A constant that the enum has lost has no case. */
  static <T> Map<Integer, T> byOrdinal(Map<Integer, T> cases, Operand.SwitchMap table) {
    Map<Integer, T> changed = new TreeMap<>();
    for (Map.Entry<Integer, T> entry : cases.entrySet()) {
      int ordinal = table.ordinals().getOrDefault(entry.getKey(), -1);
      if (ordinal >= 0) {
        changed.put(ordinal, entry.getValue());
      }
    }
    return changed;
  }

  /**
   * Whether a switch has a case for each constant. javac then adds a default that throws if the
   * enum has grown, but a kernel refuses to run with a changed enum.
   */
  static boolean isExhaustive(Scope scope, Expr selector, Set<Integer> keys) {
    return selector instanceof Expr.OnObjects e
        && e.op() instanceof ObjectOp.Dispatch call
        && call.method().equals("ordinal()I")
        && scope.type(Classes.descriptor(call.owner()), e.position()) instanceof EnumType type
        && !keys.isEmpty()
        && IntStream.range(0, type.constants().size()).allMatch(keys::contains);
  }
}
