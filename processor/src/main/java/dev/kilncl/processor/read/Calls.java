package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.intrinsic.ApiCall;
import dev.kilncl.processor.intrinsic.Intrinsics;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** Translates one call of a method or of a constructor. */
public final class Calls {
  private final Scope scope;
  private final Values values;
  private final Position at;

  Calls(Scope scope, Values values, Position at) {
    this.scope = scope;
    this.values = values;
    this.at = at;
  }

  /** Refuses a method by its name, and says what to write in place of those that people try. */
  public static Refusal noDeviceVersion(String className, String method, Position use) {
    String alternative =
        className.equals("java.lang.IO")
            ? ": use System.out"
            : method.equals("addSuppressed")
                ? ", and 'try' with a resource needs it if close() can throw: use 'finally'"
                : "";
    String text = ClassFile.display(className, method) + " has no device version" + alternative;
    return new Refusal(Code.UNSUPPORTED, text, use);
  }

  /** Makes an object, given the call of its constructor. */
  Expr create(MethodInsnNode constructor, List<? extends Operand> operands) {
    String className = ClassFile.binaryName(constructor.owner);
    List<Expr> arguments = arguments(constructor, operands);
    Intrinsics.Intrinsic intrinsic = Intrinsics.find(className, constructor.name, true);
    if (intrinsic != null) {
      return expand(
          intrinsic, constructor, scope.type(Types.descriptor(constructor.owner), at), arguments);
    }
    ObjectOp op = new ObjectOp.New(className, constructor.desc, scope.newId());
    return new Expr.OnObjects(op, OpenType.UNKNOWN, arguments, at);
  }

  /** The operands start with any receiver. */
  Expr call(MethodInsnNode call, List<? extends Operand> operands) {
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    String className = Types.name(call.owner);
    List<Expr> arguments = arguments(call, operands);
    Type result = scope.type(Types.result(call.desc), at);
    Intrinsics.Intrinsic intrinsic = Intrinsics.find(className, call.name, isStatic);
    if (intrinsic != null) {
      return intrinsic(intrinsic, call, result, arguments);
    } else if (StandIns.isGeneric(className)) {
      return new Expr.OnObjects(new ObjectOp.Generic(call.name), result, arguments, at);
    }
    String member = call.name + call.desc;
    Hierarchy.Method method =
        call.owner.startsWith("[") || call.owner.equals("java/lang/invoke/VarHandle")
            ? null
            : scope.hierarchy(at).method(call.owner, member);
    if (method != null && (isStatic || call.name.equals("<init>"))) {
      return new Expr.Call(method.id(), result, arguments, at);
    }
    String target = method != null && isDirect(call, method) ? method.id() : null;
    return new Expr.OnObjects(
        new ObjectOp.Dispatch(className, member, target), result, arguments, at);
  }

  private List<Expr> arguments(MethodInsnNode call, List<? extends Operand> operands) {
    List<String> parameters = Types.parameters(call.desc);
    List<Expr> arguments = new ArrayList<>();
    if (operands.size() > parameters.size()) {
      arguments.add(values.of(operands.get(0)));
    }
    for (String parameter : parameters) {
      arguments.add(values.as(parameter, operands.get(arguments.size())));
    }
    return List.copyOf(arguments);
  }

  /** An intrinsic looks at the types of its arguments, which a variable need not have. */
  private Expr intrinsic(
      Intrinsics.Intrinsic intrinsic, MethodInsnNode call, Type result, List<Expr> given) {
    if (call.name.equals("localRecords")) {
      return expand(intrinsic, call, records(given.get(1)), List.of(given.get(0), given.get(2)));
    }
    List<String> descriptors = new ArrayList<>(Types.parameters(call.desc));
    if (descriptors.size() < given.size()) {
      descriptors.add(0, Types.descriptor(call.owner));
    }
    List<Expr> arguments = new ArrayList<>();
    for (Expr value : given) {
      Type type = scope.type(descriptors.get(arguments.size()), at);
      boolean fits = type instanceof OpenType || type.kind().equals(value.type().kind());
      arguments.add(fits ? value : new Expr.View(type, value, at));
    }
    return expand(intrinsic, call, result, arguments);
  }

  private Expr expand(
      Intrinsics.Intrinsic intrinsic, MethodInsnNode call, Type result, List<Expr> arguments) {
    return intrinsic.expand(
        new ApiCall(call.name, result, arguments, at, scope.locals, scope::newId));
  }

  /** The type of the array that a group shares, given the class of its elements. */
  private Type records(Expr elements) {
    Type type =
        elements.type() instanceof Literal literal
                && Exprs.isConstant(elements)
                && literal.sort() == Literal.Sort.CLASS
            ? scope.type(Types.descriptor(literal.value().replace('.', '/')), at)
            : OpenType.UNKNOWN;
    if (type.parts()
        .anyMatch(p -> p instanceof OpenType || p instanceof ArrayType || Teams.isTeam(p))) {
      throw new Refusal(
          Code.ARRAY_CREATION,
          "This takes the class literal of a record of primitives, enums and such records",
          "Keep anything else in a shared array of its own.",
          at);
    }
    return new ArrayType(type);
  }

  /** Whether the method that runs does not depend on the receiver's own class. */
  private boolean isDirect(MethodInsnNode call, Hierarchy.Method method) {
    return call.getOpcode() == Opcodes.INVOKESPECIAL
        || method.is(Opcodes.ACC_FINAL | Opcodes.ACC_PRIVATE)
        || scope.classFile(call.owner, at).isFinal();
  }
}
