package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Reads the instructions that get and set fields. */
final class FieldInstructions {
  private final Scope scope;
  private final Values values;
  private final @Nullable Construction construction;

  FieldInstructions(Scope scope, Values values, @Nullable Construction construction) {
    this.scope = scope;
    this.values = values;
    this.construction = construction;
  }

  static Refusal refusal(ClassFile owner, FieldNode field, Position use) {
    String why =
        ClassFile.has(field.access, Opcodes.ACC_FINAL)
            ? ", whose value is known only at run time"
            : ", which can change";
    String name = ClassFile.display(owner.node.name, field.name);
    return new Refusal(Code.FIELD, "Device code cannot use the field " + name + why, use);
  }

  /** Returns null for a store. */
  @Nullable Operand read(FieldInsnNode instruction, List<? extends Operand> operands) {
    Position at = scope.locator.at(instruction);
    if (instruction.owner.equals("java/lang/System") && !instruction.name.equals("in")) {
      return new Operand.Stream(instruction.name, at);
    }
    boolean isStatic =
        instruction.getOpcode() == Opcodes.GETSTATIC
            || instruction.getOpcode() == Opcodes.PUTSTATIC;
    if (!isStatic && operands.get(0) instanceof Operand.Refused) {
      throw Refusal.alreadyReported();
    }
    ClassFile named = scope.classFile(instruction.owner, at);
    ClassFile owner =
        named.field(instruction.name) != null
            ? named
            : scope.hierarchy(at).fieldOwner(instruction.owner, instruction.name);
    FieldNode field = requireNonNull(owner.field(instruction.name));
    if (instruction.getOpcode() == Opcodes.GETSTATIC) {
      return staticValue(owner, field, at);
    } else if (isStatic || !owner.isRecord()) {
      throw refusal(owner, field, at);
    }
    RecordType record = (RecordType) scope.type(Types.descriptor(owner.node.name), at);
    int index = 0;
    while (!record.components().get(index).name().equals(field.name)) {
      index++;
    }
    Type type = record.components().get(index).type();
    Construction own = operands.get(0) == Operand.Marker.SELF ? construction : null;
    if (instruction.getOpcode() == Opcodes.GETFIELD) {
      return Values.push(
          own != null ? own.get(index) : new Expr.Field(type, values.of(operands.get(0)), index));
    } else if (own == null) {
      throw refusal(owner, field, at);
    }
    own.set(index, values.as(type, operands.get(1)));
    return null;
  }

  private Operand staticValue(ClassFile owner, FieldNode field, Position at) {
    boolean isSynthetic = ClassFile.has(field.access, Opcodes.ACC_SYNTHETIC);
    if (isSynthetic && field.name.equals("$assertionsDisabled")) {
      return Values.push(Exprs.not(new Expr.Asserting(assertingClass(owner))));
    } else if (isSynthetic && field.name.startsWith("$SwitchMap$")) {
      return EnumSwitches.table(scope, owner, field.name, at);
    } else if (!ClassFile.has(field.access, Opcodes.ACC_FINAL)) {
      throw refusal(owner, field, at);
    }
    Type type = scope.type(field.desc, at);
    if (type instanceof EnumType constants && ClassFile.has(field.access, Opcodes.ACC_ENUM)) {
      Constant ordinal = Constant.of(constants.constants().indexOf(field.name));
      return new Operand.Value(new Expr.View(type, ordinal, at));
    }
    scope.dependOn(owner, field.name);
    Constant constant = Arithmetic.number(field.value);
    if (constant != null) {
      return new Operand.Value(constant);
    }
    scope.refer(owner.id(field.name), at);
    return Values.push(new Expr.Call(owner.id(field.name), type, List.of(), at));
  }

  /** The class whose status the static initialiser asks for: the top-level one. */
  private static String assertingClass(ClassFile owner) {
    for (AbstractInsnNode instruction : owner.initialiser()) {
      if (instruction instanceof LdcInsnNode ldc
          && ldc.cst instanceof org.objectweb.asm.Type type
          && Bytecode.next(ldc) instanceof MethodInsnNode call
          && call.name.equals("desiredAssertionStatus")) {
        return type.getClassName();
      }
    }
    return ClassFile.binaryName(owner.nestHost());
  }
}
