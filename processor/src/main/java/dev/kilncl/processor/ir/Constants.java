package dev.kilncl.processor.ir;

import dev.kilncl.processor.ir.Expr.Constant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the integers, booleans and ordinals of one function that are known while compiling. */
public final class Constants {
  private final Set<Integer> reassigned;
  private final Map<Integer, Constant> known = new HashMap<>();

  public Constants(Function function) {
    reassigned =
        Nodes.assigned(function.body()).stream().map(Variable::number).collect(Collectors.toSet());
  }

  /** Takes in a declaration. They come in the function's order. */
  public void note(Stmt.Declare declaration) {
    int number = declaration.variable().number();
    Expr value = declaration.value();
    known.compute(
        number, (key, old) -> value == null || reassigned.contains(number) ? null : of(value));
  }

  /** The value of an expression, if it is constant and has no effect. */
  public @Nullable Constant of(Expr expression) {
    return evaluate(
        expression,
        leaf -> leaf instanceof Expr.Read read ? known.get(read.variable().number()) : null);
  }

  /** What is known about the expressions that are no arithmetic. */
  public interface Leaves {
    @Nullable Constant of(Expr leaf);
  }

  public static @Nullable Constant evaluate(Expr node, Leaves leaves) {
    if (node instanceof Expr.View e
        && (e.type() instanceof EnumType || e.type() == Primitive.INT)) {
      return evaluate(e.operand(), leaves);
    }
    Type known = node.type() instanceof EnumType ? Primitive.INT : node.type();
    if (!(known instanceof Primitive type) || !type.isDiscrete()) {
      return null;
    } else if (node instanceof Constant constant) {
      return constant;
    } else if (node instanceof Expr.Convert e) {
      Constant operand = evaluate(e.operand(), leaves);
      return operand == null ? null : (Constant) Exprs.convert(operand, type);
    } else if (node instanceof Expr.NonZero e) {
      Constant divisor = evaluate(e.divisor(), leaves);
      return divisor != null && divisor.bits() != 0 ? divisor : null;
    } else if (node instanceof Expr.Conditional e) {
      Constant condition = evaluate(e.condition(), leaves);
      return condition == null
          ? null
          : evaluate(condition.bits() != 0 ? e.whenTrue() : e.whenFalse(), leaves);
    } else if (node instanceof Expr.Operation e) {
      return operate(e, leaves);
    } else if (node instanceof Expr.Length e && Exprs.isLeaf(e.array())) {
      List<Origin> origins = ((ArrayType) e.array().type()).origins();
      return origins.size() == 1 && origins.get(0) instanceof Origin.Sized only
          ? Constant.of(only.length())
          : null;
    }
    return leaves.of(node);
  }

  private static @Nullable Constant operate(Expr.Operation node, Leaves leaves) {
    List<Constant> operands = new ArrayList<>();
    for (Expr operand : node.operands()) {
      Constant value = evaluate(operand, leaves);
      if (value == null) {
        return null;
      }
      operands.add(value);
    }
    Constant a = operands.get(0);
    Constant b = operands.get(operands.size() - 1);
    Operator operator = node.operator();
    if (operator == Operator.MIN || operator == Operator.MAX || operator == Operator.OPAQUE) {
      return (a.bits() < b.bits()) == (operator == Operator.MIN) ? a : b;
    } else if (b.bits() == 0 && (operator == Operator.DIVIDE || operator == Operator.REMAINDER)) {
      return null;
    }
    return Exprs.apply(operator, node.type(), List.copyOf(operands)) instanceof Constant folded
        ? folded
        : null;
  }
}
