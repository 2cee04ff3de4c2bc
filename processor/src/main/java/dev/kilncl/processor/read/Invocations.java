package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Reads the instructions that call methods and make objects, and hands each to what knows it. */
final class Invocations {
  private final Scope scope;
  private final Values values;
  private final OperandStack stack;
  private final @Nullable Construction construction;
  private final Texts texts;
  private final Exceptions exceptions;

  Invocations(Scope scope, Values values, OperandStack stack, @Nullable Construction construction) {
    this.scope = scope;
    this.values = values;
    this.stack = stack;
    this.construction = construction;
    this.texts = new Texts(values);
    this.exceptions = new Exceptions(scope);
  }

  Operand allocate(String className, Position at) {
    boolean isRecord = !Texts.isBuilder(className) && !exceptions.isThrowable(className, at);
    if (isRecord && !(scope.type(Types.descriptor(className), at) instanceof RecordType)) {
      throw Types.object(className, at);
    }
    return new Operand.Uninitialised(className, at);
  }

  /** Returns null if the method has no result. */
  @Nullable Operand call(MethodInsnNode call, List<? extends Operand> operands) {
    Position at = scope.locator.frame(call);
    Operand first = operands.isEmpty() ? null : operands.get(0);
    if (call.name.equals("<init>")) {
      construct(call, operands, at);
      return null;
    } else if (first instanceof Operand.Stream stream && call.owner.equals("java/io/PrintStream")) {
      stack.emit(
          new Prints(texts, at).translate(stream, call, operands.subList(1, operands.size())));
      return stream;
    } else if (first instanceof Operand.Text text && text.isBuilder()) {
      return texts.build(text, call, operands);
    } else if (first != null && isBoxing(call)) {
      Type type = scope.type(Types.parameters(call.desc).get(0), at);
      return new Operand.Boxed(values.as(type, first), call.owner, at);
    } else if (first != null && isNullCheck(call)) {
      return first;
    }
    Expr result = new Calls(scope, values, at).call(call, operands);
    if (result.type() != Primitive.VOID) {
      return Values.push(result);
    }
    stack.emit(new Stmt.Evaluate(result));
    return null;
  }

  private static boolean isBoxing(MethodInsnNode call) {
    return call.name.equals("valueOf")
        && Types.isBox(call.owner)
        && Types.primitive(Types.parameters(call.desc).get(0)) != null;
  }

  /** Nothing on a device is null. */
  private static boolean isNullCheck(MethodInsnNode call) {
    return (call.owner.equals("java/util/Objects")
            && (call.name + call.desc).startsWith("requireNonNull(Ljava/lang/Object;)"))
        || (call.name.equals("getClass") && Bytecode.next(call).getOpcode() == Opcodes.POP);
  }

  private void construct(MethodInsnNode call, List<? extends Operand> operands, Position at) {
    Operand target = operands.get(0);
    List<? extends Operand> arguments = operands.subList(1, operands.size());
    if (target == Operand.Marker.SELF) {
      if (call.owner.equals(scope.owner.node.name)) {
        requireNonNull(construction).delegate(new Calls(scope, values, at).call(call, arguments));
      }
      return;
    } else if (!(target instanceof Operand.Uninitialised object)) {
      throw target instanceof Operand.Refused ? Refusal.alreadyReported() : Values.unusual(at);
    } else if (stack.size() == 0 || stack.peek(0) != object) {
      throw Values.unusual(at);
    }
    stack.pop();
    Operand made = new Operand.Refused(1);
    try {
      if (Texts.isBuilder(call.owner)) {
        made = texts.start(call, arguments, at);
      } else if (exceptions.isThrowable(call.owner, at)) {
        made = exceptions.create(call, arguments, at);
      } else {
        made = new Operand.Value(new Calls(scope, values, at).call(call, arguments));
      }
    } finally {
      stack.push(made);
    }
  }

  Operand dynamic(InvokeDynamicInsnNode instruction, List<? extends Operand> operands) {
    Position at = scope.locator.at(instruction);
    if (Lambdas.target(instruction) != null) {
      return new Operand.Value(new Lambdas(scope, instruction, at).create(values, operands));
    }
    return switch (instruction.bsm.getOwner()) {
      case "java/lang/invoke/StringConcatFactory" -> texts.concatenate(instruction, operands, at);
      case "java/lang/runtime/SwitchBootstraps" ->
          throw new Refusal(Code.UNSUPPORTED, "Device code cannot match patterns", at);
      case "java/lang/runtime/ObjectMethods" ->
          throw Calls.noDeviceVersion(scope.owner.node.name, instruction.name, at);
      default -> throw Values.unusual(at);
    };
  }
}
