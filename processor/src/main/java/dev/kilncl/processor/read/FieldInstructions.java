package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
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
  private final OperandStack stack;

  FieldInstructions(Scope scope, Values values, OperandStack stack) {
    this.scope = scope;
    this.values = values;
    this.stack = stack;
  }

  /** Returns null for a store. */
  @Nullable Operand read(FieldInsnNode instruction, List<? extends Operand> operands) {
    boolean isStatic = instruction.getOpcode() <= Opcodes.PUTSTATIC;
    Position at = isStatic ? scope.locator.at(instruction) : scope.locator.frame(instruction);
    if (instruction.owner.equals("java/lang/System") && !instruction.name.equals("in")) {
      return new Operand.Value(new Literal(Literal.Sort.STREAM, instruction.name).at(at));
    }
    ClassFile named = scope.classFile(instruction.owner, at);
    ClassFile owner =
        named.field(instruction.name) != null
            ? named
            : scope.hierarchy(at).fieldOwner(instruction.owner, instruction.name);
    FieldName field = new FieldName(owner.binaryName(), instruction.name, instruction.desc);
    if (instruction.getOpcode() == Opcodes.GETSTATIC) {
      return staticValue(owner, field, at);
    } else if (isStatic) {
      String name = ClassFile.display(field.owner(), field.name());
      throw new Refusal(Code.FIELD, "Device code cannot set the static field " + name, at);
    }
    Expr object = values.of(operands.get(0));
    if (instruction.getOpcode() == Opcodes.GETFIELD) {
      Type type = scope.type(field.descriptor(), at);
      return Values.push(Values.apply(new ObjectOp.GetField(field), type, at, object));
    }
    Expr value = values.as(field.descriptor(), operands.get(1));
    stack.emit(
        new Stmt.Evaluate(
            Values.apply(new ObjectOp.PutField(field), Primitive.VOID, at, object, value)));
    return null;
  }

  private Operand staticValue(ClassFile owner, FieldName name, Position at) {
    FieldNode field = requireNonNull(owner.field(name.name()));
    boolean isSynthetic = ClassFile.has(field.access, Opcodes.ACC_SYNTHETIC);
    if (isSynthetic && field.name.equals("$assertionsDisabled")) {
      return Values.push(Exprs.not(new Expr.Asserting(assertingClass(owner))));
    } else if (isSynthetic && field.name.startsWith("$SwitchMap$")) {
      return EnumSwitches.table(scope, owner, field.name, at);
    }
    Type type = scope.type(field.desc, at);
    if (type instanceof EnumType constants && ClassFile.has(field.access, Opcodes.ACC_ENUM)) {
      Constant ordinal = Constant.of(constants.constants().indexOf(field.name));
      return new Operand.Value(new Expr.View(type, ordinal, at));
    }
    return Values.push(Values.apply(new ObjectOp.GetStatic(name), type, at));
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
