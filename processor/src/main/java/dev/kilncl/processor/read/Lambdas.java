package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Translates a lambda or method reference to a record of the values that it captures, and a
 * function that takes that record first.
 */
final class Lambdas {
  private final Scope scope;
  private final InvokeDynamicInsnNode site;
  private final Handle target;
  private final Position at;
  private final String id;

  Lambdas(Scope scope, InvokeDynamicInsnNode site, Position at) {
    this.scope = scope;
    this.site = site;
    this.target = requireNonNull(target(site));
    this.at = at;
    this.id = scope.newId();
  }

  /** The method that runs, if an instruction makes a lambda or a method reference. */
  static @Nullable Handle target(AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode dynamic
            && dynamic.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
        ? (Handle) dynamic.bsmArgs[1]
        : null;
  }

  /** Whether javac has made a method for a lambda's body. */
  static boolean isBody(MethodNode method) {
    return ClassFile.has(method.access, Opcodes.ACC_SYNTHETIC) && method.name.startsWith("lambda$");
  }

  /** Makes the record, and hands the function to the library. */
  Expr create(Values values, List<? extends Operand> operands) {
    List<Expr> captured = new ArrayList<>();
    List<String> descriptors = Types.parameters(site.desc);
    for (Operand operand : operands) {
      captured.add(values.as(descriptors.get(captured.size()), operand));
    }
    // As it is used here, with its type arguments.
    String signature = site.bsmArgs[2].toString();
    MethodNode body =
        target.getOwner().equals(scope.owner.node.name)
            ? scope.owner.method(target.getName() + target.getDesc())
            : null;
    List<RecordType.Component> components = new ArrayList<>();
    Member member =
        body != null && isBody(body)
            ? body(body, captured, components)
            : reference(signature, captured, components);
    scope.library.addLambda(member, declared());
    return new Expr.Construct(new RecordType(id, List.copyOf(components)), List.copyOf(captured));
  }

  /** The body's method takes the captured values first. */
  private Member body(MethodNode method, List<Expr> captured, List<RecordType.Component> fields) {
    Locator locator =
        new Locator(scope.library.reporter, scope.owner, method, scope.locator.lambda(site));
    Scope inner = new Scope(scope.library, scope.owner, locator, id);
    Function read = MethodReader.method(inner, method);
    if (inner.isRefused()) {
      captured.forEach(value -> fields.add(new RecordType.Component("captured", value.type())));
      return inner.finish(read);
    }
    Variable self = inner.locals.variable("lambda", OpenType.UNKNOWN);
    List<Variable> parameters = new ArrayList<>(List.of(self));
    List<Stmt> statements = new ArrayList<>();
    for (Variable parameter : read.parameters()) {
      int index = fields.size();
      if (index < captured.size()) {
        Expr field = new Expr.Field(parameter.type(), new Expr.Read(self), index);
        statements.add(new Stmt.Declare(parameter, field));
        fields.add(new RecordType.Component(parameter.name(), captured.get(index).type()));
      } else {
        parameters.add(parameter);
      }
    }
    statements.addAll(read.body());
    return inner.finish(new Function(id, read.position(), parameters, read.result(), statements));
  }

  private Member reference(String signature, List<Expr> bound, List<RecordType.Component> fields) {
    Locator locator = scope.locator.fork();
    Scope inner = new Scope(scope.library, scope.owner, locator, id);
    Position place = locator.frame(site);
    Variable self = inner.locals.variable("lambda", OpenType.UNKNOWN);
    List<Variable> parameters = new ArrayList<>(List.of(self));
    List<Expr> arguments = new ArrayList<>();
    for (Expr value : bound) {
      arguments.add(new Expr.Field(value.type(), new Expr.Read(self), fields.size()));
      fields.add(new RecordType.Component("receiver", value.type()));
    }
    for (String descriptor : Types.parameters(signature)) {
      Variable parameter = inner.locals.variable("argument", inner.type(descriptor, at));
      parameters.add(parameter);
      arguments.add(new Expr.Read(parameter));
    }
    MethodInsnNode call =
        new MethodInsnNode(opcode(), target.getOwner(), target.getName(), target.getDesc());
    List<String> given = new ArrayList<>(Types.parameters(site.desc));
    given.addAll(Types.parameters(signature));
    List<String> wanted = Types.parameters(call.desc);
    Calls calls = new Calls(inner, new Values(inner), place);
    List<Operand> operands = new ArrayList<>();
    for (Expr argument : arguments) {
      int index = operands.size() - (arguments.size() - wanted.size());
      String from = given.get(operands.size());
      operands.add(
          Values.push(index < 0 ? argument : adapt(argument, from, wanted.get(index), calls)));
    }
    boolean creates = target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
    Expr value = creates ? calls.create(call, operands) : calls.call(call, operands);
    String made = creates ? Types.descriptor(call.owner) : Types.result(call.desc);
    Type result = inner.type(Types.result(signature), at);
    Stmt statement =
        result == Primitive.VOID
            ? new Stmt.Evaluate(value)
            : new Stmt.Return(adapt(value, made, Types.result(signature), calls));
    return inner.finish(new Function(id, place, parameters, result, List.of(statement)));
  }

  private int opcode() {
    return switch (target.getTag()) {
      case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
      case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
      case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
      default -> Opcodes.INVOKESPECIAL;
    };
  }

  /** Converts between the types of two descriptors, as {@code LambdaMetafactory} does. */
  private static Expr adapt(Expr value, String from, String to, Calls calls) {
    Primitive wanted = Types.primitive(to);
    List<Operand> operand = List.of(Values.push(value));
    if (value.type() instanceof Primitive && wanted == null) {
      String primitive = requireNonNullElse(Types.unboxed(to), from);
      String box = Types.box(primitive);
      String descriptor = "(" + primitive + ")" + Types.descriptor(box);
      return calls.call(
          new MethodInsnNode(Opcodes.INVOKESTATIC, box, "valueOf", descriptor), operand);
    } else if (wanted != null && !(value.type() instanceof Primitive)) {
      String primitive = requireNonNullElse(Types.unboxed(from), to);
      String name = Types.primitive(primitive) + "Value";
      MethodInsnNode unboxing =
          new MethodInsnNode(Opcodes.INVOKEVIRTUAL, Types.box(primitive), name, "()" + primitive);
      return Exprs.convert(calls.call(unboxing, operand), wanted);
    }
    return wanted == null ? value : Exprs.convert(value, wanted);
  }

  /** After its flags, {@code altMetafactory} lists further interfaces and further descriptors. */
  private LambdaClass declared() {
    List<String> interfaces = new ArrayList<>(List.of(Types.className(Types.result(site.desc))));
    if (site.bsmArgs.length > 3
        && site.bsmArgs[3] instanceof Integer flags
        && ClassFile.has(flags, LambdaMetafactory.FLAG_SERIALIZABLE)) {
      interfaces.add("java/io/Serializable");
    }
    Set<String> methods = new HashSet<>();
    for (int i = 0; i < site.bsmArgs.length; i++) {
      if (i != 2 && site.bsmArgs[i] instanceof org.objectweb.asm.Type type) {
        if (type.getSort() == org.objectweb.asm.Type.METHOD) {
          methods.add(site.name + type.getDescriptor());
        } else {
          interfaces.add(type.getInternalName());
        }
      }
    }
    return new LambdaClass(interfaces, methods);
  }
}
