package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Reads the instructions that make arrays and use their elements. */
final class ArrayInstructions {
  /** The descriptors of {@code newarray}'s element types, from {@code T_BOOLEAN} on. */
  private static final String PRIMITIVES = "ZCFDBSIJ";

  /** Likewise for the loads from {@code iaload} on, and the stores. */
  private static final String ELEMENTS = "IJFDLBCS";

  private final Scope scope;
  private final Values values;
  private final OperandStack stack;

  ArrayInstructions(Scope scope, Values values, OperandStack stack) {
    this.scope = scope;
    this.values = values;
    this.stack = stack;
  }

  Operand create(AbstractInsnNode instruction, List<? extends Operand> operands) {
    Position at = scope.locator.at(instruction);
    String descriptor = descriptor(instruction);
    List<Expr> lengths = operands.stream().map(values::of).toList();
    if (lengths.size() == 1
        && lengths.get(0) instanceof Constant length
        && (length.bits() == 0 || isListed(instruction, length.bits()))) {
      return new Operand.Initialiser(descriptor, (int) length.bits(), null, at);
    }
    ObjectOp op = new ObjectOp.NewArray(descriptor, scope.newId(), false);
    return new Operand.Value(new Expr.OnObjects(op, scope.type(descriptor, at), lengths, at));
  }

  private static String descriptor(AbstractInsnNode creation) {
    if (creation instanceof IntInsnNode primitive) {
      return "[" + PRIMITIVES.charAt(primitive.operand - Opcodes.T_BOOLEAN);
    }
    return creation instanceof TypeInsnNode named
        ? "[" + Types.descriptor(named.desc)
        : ((MultiANewArrayInsnNode) creation).desc;
  }

  /** Whether the store of an initialiser's element comes after an instruction. */
  private static boolean isListed(AbstractInsnNode instruction, long length) {
    AbstractInsnNode next = Bytecode.next(instruction);
    Integer index = Bytecode.constant(Bytecode.next(next));
    return next.getOpcode() == Opcodes.DUP && index != null && 0 <= index && index < length;
  }

  Operand load(AbstractInsnNode instruction, Operand array, Operand index) {
    if (array instanceof Operand.SwitchMap table) {
      return new Operand.SwitchKey(values.of(index), table);
    }
    return Values.push(
        new Expr.Load(
            array(array, instruction), values.of(index), scope.locator.frame(instruction)));
  }

  void store(AbstractInsnNode instruction, Operand array, Operand index, Operand value) {
    if (array == Operand.Marker.FILLING) {
      if (!(values.of(index) instanceof Constant place)) {
        throw Values.unusual(scope.locator.at(instruction));
      }
      stack.push(((Operand.Initialiser) stack.pop()).with((int) place.bits(), value));
      return;
    }
    Expr target = array(array, instruction);
    // In "a[i] += x" the check of the load also serves the store.
    boolean isChecked =
        array instanceof Operand.Value first
            && index instanceof Operand.Value second
            && first.access() != null
            && first.access() == second.access();
    stack.emit(
        new Stmt.Store(
            target,
            values.of(index),
            values.as(((ArrayType) target.type()).element(), value),
            isChecked ? null : scope.locator.frame(instruction)));
  }

  Operand length(AbstractInsnNode instruction, Operand array) {
    // The view says where a null would throw.
    Position at = scope.locator.frame(instruction);
    Expr whole = array(array, instruction);
    return new Operand.Value(new Expr.Length(new Expr.View(whole.type(), whole, at)));
  }

  private Expr array(Operand operand, AbstractInsnNode instruction) {
    Expr array = values.of(operand);
    int opcode = instruction.getOpcode();
    int sort = opcode - (Bytecode.loadsElement(opcode) ? Opcodes.IALOAD : Opcodes.IASTORE);
    Primitive wanted =
        opcode == Opcodes.ARRAYLENGTH ? null : Types.primitive(ELEMENTS.substring(sort, sort + 1));
    // A variable has the type of its first value, which may have been null or any other object.
    boolean fits =
        array.type() instanceof ArrayType type
            && (wanted == null
                ? opcode == Opcodes.ARRAYLENGTH || !(type.element() instanceof Primitive)
                : type.element() == wanted
                    || (wanted == Primitive.BYTE && type.element() == Primitive.BOOLEAN));
    Type type = new ArrayType(wanted == null ? OpenType.UNKNOWN : wanted);
    return fits ? array : new Expr.View(type, array, scope.locator.frame(instruction));
  }
}
