package dev.kilncl.processor.host;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Interpreter;

/** Adds an {@link Instruction} for each of the JVM's that does more than move values. */
@SuppressWarnings("NullAway") // ASM takes null for a variable that is not set.
final class Operations extends Interpreter<Instruction> {
  /** Knows each instruction's type. */
  private static final BasicInterpreter TYPES =
      new BasicInterpreter(Opcodes.ASM9) {
        @Override
        public BasicValue newValue(Type type) {
          return type.getSort() >= Type.ARRAY ? new BasicValue(type) : super.newValue(type);
        }
      };

  /** Where the next ones go. */
  Cursor cursor;

  Operations() {
    super(Opcodes.ASM9);
  }

  private Instruction add(
      AbstractInsnNode node, @Nullable BasicValue typed, List<? extends Instruction> operands) {
    Type type = typed == null ? Type.VOID_TYPE : typed.getType();
    return cursor.keep(new Instruction(node, type, List.copyOf(operands), cursor.place()));
  }

  @Override
  public Instruction newValue(Type type) {
    return null;
  }

  @Override
  public Instruction newOperation(AbstractInsnNode node) throws AnalyzerException {
    int opcode = node.getOpcode();
    if (opcode == Opcodes.JSR) {
      throw new AnalyzerException(node, "jsr");
    } else if (node instanceof IntInsnNode number) {
      return cursor.constant(number.operand);
    } else if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
      return cursor.constant(opcode - Opcodes.ICONST_0);
    } else if (opcode == Opcodes.LCONST_0 || opcode == Opcodes.LCONST_1) {
      return cursor.constant((long) (opcode - Opcodes.LCONST_0));
    } else if (opcode >= Opcodes.FCONST_0 && opcode <= Opcodes.FCONST_2) {
      return cursor.constant((float) (opcode - Opcodes.FCONST_0));
    } else if (opcode == Opcodes.DCONST_0 || opcode == Opcodes.DCONST_1) {
      return cursor.constant((double) (opcode - Opcodes.DCONST_0));
    }
    return add(node, TYPES.newOperation(node), List.of());
  }

  @Override
  public Instruction copyOperation(AbstractInsnNode node, Instruction value) {
    return value;
  }

  @Override
  public Instruction unaryOperation(AbstractInsnNode node, Instruction value)
      throws AnalyzerException {
    if (node instanceof IincInsnNode step) {
      return cursor.add(Opcodes.IADD, Type.INT_TYPE, value, cursor.constant(step.incr));
    }
    BasicValue typed = TYPES.unaryOperation(node, null);
    boolean makesArray =
        node.getOpcode() == Opcodes.NEWARRAY || node.getOpcode() == Opcodes.ANEWARRAY;
    return makesArray
        ? cursor.newArray(Cursor.component(typed.getType()), value)
        : add(node, typed, List.of(value));
  }

  @Override
  public Instruction binaryOperation(AbstractInsnNode node, Instruction a, Instruction b)
      throws AnalyzerException {
    return add(node, TYPES.binaryOperation(node, null, null), List.of(a, b));
  }

  @Override
  public Instruction ternaryOperation(
      AbstractInsnNode node, Instruction a, Instruction b, Instruction c) {
    return add(node, null, List.of(a, b, c));
  }

  @Override
  public Instruction naryOperation(AbstractInsnNode node, List<? extends Instruction> values)
      throws AnalyzerException {
    return add(node, TYPES.naryOperation(node, List.of()), values);
  }

  @Override
  public void returnOperation(AbstractInsnNode node, Instruction value, Instruction expected) {}

  @Override
  public Instruction merge(Instruction a, Instruction b) {
    throw new UnsupportedOperationException("blocks have parameters");
  }
}
