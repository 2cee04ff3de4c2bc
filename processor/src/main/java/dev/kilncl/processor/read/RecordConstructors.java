package dev.kilncl.processor.read;

import dev.kilncl.processor.ir.FieldName;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Tells the constructor that javac writes for a record from those that do more. */
final class RecordConstructors {
  /** Two instructions call the constructor of {@code Record}. */
  private static final int PROLOGUE = 2;

  private static final int PER_FIELD = 3;

  private RecordConstructors() {}

  /** Whether each field gets the argument in its own position, and nothing else happens. */
  static boolean onlyStores(ClassFile type, MethodNode constructor) {
    List<FieldName> fields = type.instanceFields();
    List<AbstractInsnNode> code = Bytecode.instructions(constructor);
    if (!Types.parameters(constructor.desc)
            .equals(fields.stream().map(FieldName::descriptor).toList())
        || code.size() != PROLOGUE + PER_FIELD * fields.size() + 1
        || !(code.get(1) instanceof MethodInsnNode call && call.owner.equals("java/lang/Record"))) {
      return false;
    }
    int at = PROLOGUE;
    int slot = 1;
    for (FieldName field : fields) {
      if (!loads(code.get(at), 0)
          || !loads(code.get(at + 1), slot)
          || !(code.get(at + 2) instanceof FieldInsnNode store
              && store.getOpcode() == Opcodes.PUTFIELD
              && store.name.equals(field.name()))) {
        return false;
      }
      at += PER_FIELD;
      slot += Types.slots(field.descriptor());
    }
    return true;
  }

  private static boolean loads(AbstractInsnNode instruction, int slot) {
    return instruction instanceof VarInsnNode variable
        && variable.getOpcode() <= Opcodes.ALOAD
        && variable.var == slot;
  }
}
