package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Reads the making and throwing of exceptions, which are left to the host. */
final class Exceptions {
  private static final Set<String> MESSAGES =
      Set.of("(Ljava/lang/String;)V", "(Ljava/lang/Object;)V");

  private final Scope scope;

  Exceptions(Scope scope) {
    this.scope = scope;
  }

  static Refusal notInPlace(Position at) {
    return new Refusal(
        Code.THROW, "Device code can throw only an exception that it creates in place", at);
  }

  boolean isThrowable(String className, Position at) {
    return !scope.classFile(className, at).isRecord() && isA(className, "Throwable", at);
  }

  /** The host makes the exception from the class that it has, so no change in that matters. */
  private boolean isA(String className, String root, Position at) {
    return new Hierarchy(scope.library.classes, new HashSet<>(), at)
        .isSubtype(className, "java/lang/" + root);
  }

  Operand create(MethodInsnNode constructor, List<? extends Operand> arguments, Position at) {
    String className = constructor.owner;
    String simpleName = ClassFile.simpleName(className);
    if (!isA(className, "RuntimeException", at) && !isA(className, "Error", at)) {
      throw new Refusal(Code.THROW, simpleName + " is a checked exception", at);
    } else if (scope.classFile(className, at).isInner()) {
      throw new Refusal(Code.THROW, simpleName + " is an inner class", at);
    }
    String name = ClassFile.binaryName(className);
    if (arguments.isEmpty()) {
      return new Operand.Thrown(new Site.Thrown(at, name, null, null));
    }
    String parameter = Types.parameters(constructor.desc).get(0);
    Primitive primitive = Types.primitive(parameter);
    String message = Texts.constant(arguments.get(0));
    if (primitive != null && className.equals("java/lang/AssertionError")) {
      parameter = "Ljava/lang/Object;";
      message =
          arguments.get(0) instanceof Operand.Value value
                  && Values.narrow(value.expression(), primitive) instanceof Constant detail
              ? Texts.boxed(detail).toString()
              : null;
    } else if (!MESSAGES.contains(constructor.desc)) {
      throw new Refusal(Code.THROW, "This constructor takes more than a message", at);
    }
    if (message == null) {
      throw arguments.get(0) instanceof Operand.Refused
          ? Refusal.alreadyReported()
          : new Refusal(Code.THROW, "This message is not constant", at);
    }
    String type = ClassFile.binaryName(Types.className(parameter));
    return new Operand.Thrown(new Site.Thrown(at, name, type, message));
  }

  Stmt throwing(AbstractInsnNode instruction, Operand exception) {
    if (exception instanceof Operand.Thrown thrown) {
      return new Stmt.Fault(thrown.site(), List.of());
    }
    throw exception instanceof Operand.Refused
        ? Refusal.alreadyReported()
        : notInPlace(scope.locator.at(instruction));
  }
}
