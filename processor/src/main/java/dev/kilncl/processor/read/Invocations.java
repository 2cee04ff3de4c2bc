package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Reads the instructions that call methods and make objects, and hands each to what knows it. */
final class Invocations {
  private final Scope scope;
  private final Values values;
  private final OperandStack stack;
  private final Texts texts;

  Invocations(Scope scope, Values values, OperandStack stack) {
    this.scope = scope;
    this.values = values;
    this.stack = stack;
    this.texts = new Texts(values);
  }

  /** Returns null if the method has no result. */
  @Nullable Operand call(MethodInsnNode call, List<? extends Operand> operands) {
    Position at = scope.locator.frame(call);
    Operand first = operands.isEmpty() ? null : operands.get(0);
    if (first instanceof Operand.Uninitialised object) {
      construct(object, call, operands.subList(1, operands.size()), at);
      return null;
    }
    Operand built =
        first instanceof Operand.Builder builder && Texts.isBuilder(call.owner)
            ? texts.build(builder, call, operands)
            : null;
    if (built != null) {
      return built;
    }
    Expr result = new Calls(scope, values, at).call(call, operands);
    if (result.type() != Primitive.VOID) {
      return Values.push(result);
    }
    stack.emit(new Stmt.Evaluate(result));
    return null;
  }

  private void construct(
      Operand.Uninitialised object,
      MethodInsnNode call,
      List<? extends Operand> arguments,
      Position at) {
    if (stack.size() == 0 || stack.peek(0) != object) {
      throw Values.unusual(at);
    }
    stack.pop();
    stack.push(
        Texts.isBuilder(call.owner)
            ? texts.start(call, arguments, at)
            : new Operand.Value(new Calls(scope, values, at).create(call, arguments)));
  }

  Operand dynamic(InvokeDynamicInsnNode instruction, List<? extends Operand> operands) {
    Position at = scope.locator.at(instruction);
    if (Lambdas.target(instruction) != null) {
      return new Operand.Value(new Lambdas(scope, instruction, at).create(values, operands));
    } else if (instruction.bsm.getOwner().equals("java/lang/invoke/StringConcatFactory")) {
      return texts.concatenate(instruction, operands, at);
    }
    List<Stmt> first = new ArrayList<>();
    List<Expr> held = new ArrayList<>();
    for (Operand operand : operands) {
      Expr value = values.of(operand);
      held.add(Exprs.isLeaf(value) ? value : scope.locals.hold("value", value, first));
    }
    Expr result =
        switch (instruction.bsm.getOwner()) {
          case "java/lang/runtime/SwitchBootstraps" ->
              new Patterns(scope, at).select(instruction, held.get(0), held.get(1));
          case "java/lang/runtime/ObjectMethods" ->
              new RecordMethods(scope, at).translate(instruction.name, held);
          default -> throw Values.unusual(at);
        };
    return Values.push(Exprs.after(first, result));
  }
}
