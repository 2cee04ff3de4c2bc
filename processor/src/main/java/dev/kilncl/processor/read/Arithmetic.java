package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.intrinsic.Intrinsics;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;

/** Reads the instructions that compute with numbers and compare them. */
final class Arithmetic {
  /** Each has four opcodes, from {@code iadd} on. */
  private static final List<Operator> NUMERIC =
      List.of(
          Operator.ADD,
          Operator.SUBTRACT,
          Operator.MULTIPLY,
          Operator.DIVIDE,
          Operator.REMAINDER,
          Operator.NEGATE);

  /** Each has two, from {@code ishl} on. */
  private static final List<Operator> BITWISE =
      List.of(
          Operator.SHIFT_LEFT,
          Operator.SHIFT_RIGHT,
          Operator.SHIFT_RIGHT_UNSIGNED,
          Operator.AND,
          Operator.OR,
          Operator.XOR);

  /** The descriptors of what the conversions give, from {@code i2l} on. */
  private static final String CONVERSIONS = "JFDIFDIJDIJFBCS";

  /** From {@code ifeq} on, and again from {@code if_icmpeq}. */
  private static final List<Operator> COMPARISONS =
      List.of(
          Operator.EQUAL,
          Operator.NOT_EQUAL,
          Operator.LESS,
          Operator.GREATER_OR_EQUAL,
          Operator.GREATER,
          Operator.LESS_OR_EQUAL);

  private final Scope scope;
  private final Values values;

  Arithmetic(Scope scope, Values values) {
    this.scope = scope;
    this.values = values;
  }

  static boolean reads(int opcode) {
    return Opcodes.IADD <= opcode && opcode <= Opcodes.DCMPG;
  }

  /** Returns null for any constant that is no number. */
  static @Nullable Constant constant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    return switch (opcode) {
      case Opcodes.LCONST_0, Opcodes.LCONST_1 -> number((long) opcode - Opcodes.LCONST_0);
      case Opcodes.FCONST_0, Opcodes.FCONST_1, Opcodes.FCONST_2 ->
          Constant.floating(Primitive.FLOAT, opcode - Opcodes.FCONST_0);
      case Opcodes.DCONST_0, Opcodes.DCONST_1 ->
          Constant.floating(Primitive.DOUBLE, opcode - Opcodes.DCONST_0);
      case Opcodes.LDC -> number(((LdcInsnNode) instruction).cst);
      default -> number(Bytecode.constant(instruction));
    };
  }

  static @Nullable Constant number(@Nullable Object value) {
    if (value instanceof Integer n) {
      return Constant.of(n);
    } else if (value instanceof Long n) {
      return new Constant(Primitive.LONG, n);
    } else if (value instanceof Float x) {
      return Constant.floating(Primitive.FLOAT, x);
    }
    return value instanceof Double x ? Constant.floating(Primitive.DOUBLE, x) : null;
  }

  /** {@code iinc} does not say whether the source adds or subtracts. */
  Operand increment(Operand old, int amount) {
    Operator operator = amount < 0 ? Operator.SUBTRACT : Operator.ADD;
    return Values.push(Exprs.apply(operator, values.of(old), Constant.of(Math.abs(amount))));
  }

  Operand compute(AbstractInsnNode instruction, List<? extends Operand> operands) {
    int opcode = instruction.getOpcode();
    Expr first = values.of(operands.get(0));
    if (Opcodes.I2L <= opcode && opcode <= Opcodes.I2S) {
      int at = opcode - Opcodes.I2L;
      Primitive type = requireNonNull(Types.primitive(CONVERSIONS.substring(at, at + 1)));
      return Values.push(Intrinsics.cast(first, type));
    } else if (operands.size() == 1) {
      return Values.push(Exprs.apply(Operator.NEGATE, first));
    }
    Expr second = values.of(operands.get(1));
    if (opcode >= Opcodes.LCMP) {
      int unordered = opcode == Opcodes.FCMPG || opcode == Opcodes.DCMPG ? 1 : -1;
      return new Operand.Comparison(first, second, unordered);
    }
    Operator operator =
        opcode < Opcodes.ISHL
            ? NUMERIC.get((opcode - Opcodes.IADD) / 4)
            : BITWISE.get((opcode - Opcodes.ISHL) / 2);
    if (operator == Operator.DIVIDE || operator == Operator.REMAINDER) {
      second = Exprs.divisor(second, scope.locator.frame(instruction));
    } else if (operator == Operator.XOR && second instanceof Constant mask && mask.bits() == -1) {
      return Values.push(Exprs.apply(Operator.NOT, first));
    }
    return Values.push(Exprs.apply(operator, first, second));
  }

  /** The condition under which a conditional jump is not taken. */
  Expr fallsThrough(AbstractInsnNode jump, List<? extends Operand> operands) {
    if (jump.getOpcode() >= Opcodes.IF_ACMPEQ) {
      Position at = scope.locator.at(jump);
      Expr other = operands.size() == 1 ? Literal.NULL.at(at) : values.of(operands.get(1));
      Expr same =
          Values.apply(
              ObjectOp.Plain.SAME, Primitive.BOOLEAN, at, values.of(operands.get(0)), other);
      boolean jumpsIfSame =
          jump.getOpcode() == Opcodes.IF_ACMPEQ || jump.getOpcode() == Opcodes.IFNULL;
      return jumpsIfSame ? Exprs.not(same) : same;
    }
    Operator holds =
        COMPARISONS.get((jump.getOpcode() - Opcodes.IFEQ) % COMPARISONS.size()).inverse();
    if (operands.get(0) instanceof Operand.Comparison compared && operands.size() == 1) {
      boolean holdsForNaN =
          Exprs.apply(holds, Constant.of(compared.unordered()), Constant.of(0))
              .equals(Constant.TRUE);
      return holdsForNaN && !holds.isEquality()
          ? Exprs.not(Exprs.apply(holds.inverse(), compared.left(), compared.right()))
          : Exprs.apply(holds, compared.left(), compared.right());
    }
    Expr left = values.of(operands.get(0));
    Expr right = operands.size() == 1 ? Constant.of(0) : values.of(operands.get(1));
    return Exprs.apply(holds, left, right);
  }
}
