package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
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

  private final Scope scope;
  private final Values values;
  private final OperandStack stack;

  ArrayInstructions(Scope scope, Values values, OperandStack stack) {
    this.scope = scope;
    this.values = values;
    this.stack = stack;
  }

  static Expr local(
      String id, ArrayType declared, List<Integer> lengths, List<Expr> elements, Position at) {
    ArrayType type =
        ArrayType.of(
            declared.innermost(),
            declared.depth(),
            level -> new Origin.Fixed(id, false, lengths.get(level)));
    return new Expr.NewArray(type, List.copyOf(elements), at);
  }

  Operand create(AbstractInsnNode instruction, List<? extends Operand> operands) {
    Position at = scope.locator.at(instruction);
    String descriptor = descriptor(instruction);
    List<Expr> sizes = new ArrayList<>();
    List<Integer> lengths = new ArrayList<>();
    for (Operand operand : operands) {
      Expr size = values.of(operand);
      if (Nodes.any(size, e -> e instanceof Expr.Load || e instanceof Expr.Sequence)) {
        throw new Refusal(Code.ARRAY_CREATION, "This array's size is known only at run time", at);
      } else if (size instanceof Constant length && length.bits() < 0) {
        throw new Refusal(Code.ARRAY_CREATION, "This array's size is negative", at);
      } else if (size instanceof Constant length) {
        lengths.add((int) length.bits());
      }
      sizes.add(size);
    }
    if (sizes.size() == 1
        && lengths.size() == 1
        && (lengths.get(0) == 0 || isFilled(instruction))) {
      return new Operand.Initialiser(descriptor, lengths.get(0), null, at);
    }
    ArrayType type = (ArrayType) scope.type(descriptor, at);
    if (sizes.size() < type.depth() || !(type.innermost() instanceof Primitive)) {
      throw new Refusal(Code.ARRAY_CREATION, "This array would hold nulls", at);
    }
    return new Operand.Value(
        lengths.size() == sizes.size()
            ? local(scope.newId(), type, lengths, List.of(), at)
            : new Expr.Allocate(type, scope.newId(), false, List.copyOf(sizes), at));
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
  static boolean isFilled(AbstractInsnNode instruction) {
    AbstractInsnNode next = Bytecode.next(instruction);
    return next.getOpcode() == Opcodes.DUP && Bytecode.constant(Bytecode.next(next)) != null;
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
    return new Operand.Value(new Expr.Length(array(array, instruction)));
  }

  private Expr array(Operand operand, AbstractInsnNode instruction) {
    Expr array = values.of(operand);
    if (!(array.type() instanceof ArrayType)) {
      throw Values.unusual(scope.locator.at(instruction));
    }
    return array;
  }
}
