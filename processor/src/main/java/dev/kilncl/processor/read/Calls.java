package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.intrinsic.ApiCall;
import dev.kilncl.processor.intrinsic.Intrinsics;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** Translates one call of a method or of a record's constructor. */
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
        switch (ClassFile.binaryName(className)) {
          case "java.lang.StrictMath" -> ": use Math";
          case "java.util.Arrays" -> ": use a loop";
          case "java.lang.IO" -> ": use System.out";
          default ->
              switch (method) {
                case "arraycopy" -> ": use a loop";
                case "equals", "compareTo" -> ": compare components or ordinals";
                case "values" -> ": list the constants in a local array";
                default -> "";
              };
        };
    String text = ClassFile.display(className, method) + " has no device version" + alternative;
    return new Refusal(Code.UNSUPPORTED, text, use);
  }

  /** Refuses {@code ==} between what are no enums. */
  public static Refusal noIdentity(Position use) {
    return new Refusal(
        Code.UNSUPPORTED,
        "Device code cannot compare references: compare elements or components",
        use);
  }

  /** Casts a reference. Specialisation sees to it that this cannot fail. */
  static Expr cast(Scope scope, Expr value, String className, Position at) {
    Type type = scope.type(Types.descriptor(className), at);
    if (!(type instanceof OpenType)) {
      return type.equals(value.type()) ? value : new Expr.View(type, value, at);
    }
    return className.equals("java/lang/Object")
        ? value
        : new Expr.Cast(ClassFile.binaryName(className), value, at);
  }

  /** The operands start with any receiver. A constructor has none, and gives its record. */
  Expr call(MethodInsnNode call, List<? extends Operand> operands) {
    boolean isConstructor = call.name.equals("<init>");
    boolean hasReceiver = call.getOpcode() != Opcodes.INVOKESTATIC && !isConstructor;
    List<Expr> arguments = new ArrayList<>();
    if (hasReceiver) {
      arguments.add(values.of(operands.get(0)));
    }
    if (call.owner.startsWith("[")
        || (hasReceiver && arguments.get(0).type() instanceof ArrayType)) {
      String text = "Device code cannot call " + call.name + " on an array: use a loop";
      throw new Refusal(Code.UNSUPPORTED, text, at);
    }
    String className = ClassFile.binaryName(call.owner);
    Intrinsics.Intrinsic intrinsic = Intrinsics.find(className, call.name, !hasReceiver);
    if (intrinsic != null && call.name.equals("localRecords")) {
      arguments.add(values.of(operands.get(2)));
      return expand(intrinsic, call, records(operands.get(1)), arguments);
    }
    Type result =
        scope.type(isConstructor ? Types.descriptor(call.owner) : Types.result(call.desc), at);
    Hierarchy.Method method = intrinsic == null ? resolve(call) : null;
    boolean isDirect = method != null && isDirect(call, method);
    if (method != null && isDirect && !isOrdinal(method)) {
      scope.refer(method.id(), at);
    }
    for (String parameter : Types.parameters(call.desc)) {
      Operand operand = operands.get(arguments.size());
      arguments.add(Values.narrow(values.of(operand), scope.type(parameter, at)));
    }
    if (method == null) {
      return expand(requireNonNull(intrinsic), call, result, arguments);
    } else if (isOrdinal(method)) {
      return new Expr.View(Primitive.INT, arguments.get(0), at);
    }
    return isDirect
        ? new Expr.Call(method.id(), result, List.copyOf(arguments), at)
        : new Expr.Dispatch(call.name + call.desc, result, List.copyOf(arguments), at);
  }

  private Expr expand(
      Intrinsics.Intrinsic intrinsic, MethodInsnNode call, Type result, List<Expr> arguments) {
    return intrinsic.expand(
        new ApiCall(call.name, result, arguments, at, scope.locals, scope::newId));
  }

  /** The type of the array that a group shares, given the class of its elements. */
  private Type records(Operand operand) {
    Type type =
        operand instanceof Operand.ClassLiteral literal
            ? scope.type(literal.descriptor(), at)
            : OpenType.UNKNOWN;
    if (type.parts()
        .anyMatch(p -> p instanceof OpenType || p instanceof ArrayType || Teams.isTeam(p))) {
      throw new Refusal(
          Code.ARRAY_CREATION,
          "This takes the class literal of a record of primitives, enums and such records",
          at);
    }
    return new ArrayType(type);
  }

  private Hierarchy.Method resolve(MethodInsnNode call) {
    Hierarchy.Method method = scope.hierarchy(at).method(call.owner, call.name + call.desc);
    if (method.owner().isEnum() && call.name.equals("values") && call.desc.startsWith("()[")) {
      throw noDeviceVersion(call.owner, call.name, at);
    }
    return method;
  }

  private static boolean isOrdinal(Hierarchy.Method method) {
    return method.owner().node.name.equals("java/lang/Enum")
        && method.node().name.equals("ordinal");
  }

  /** Whether the method that runs does not depend on the receiver's own class. */
  private boolean isDirect(MethodInsnNode call, Hierarchy.Method method) {
    return call.getOpcode() == Opcodes.INVOKESTATIC
        || call.getOpcode() == Opcodes.INVOKESPECIAL
        || method.is(Opcodes.ACC_FINAL | Opcodes.ACC_PRIVATE)
        || scope.classFile(call.owner, at).isFinal();
  }
}
