package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.GraphReader;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.read.MethodCode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Knows the folds that a device may do in any order. */
final class Folds {
  private static final Map<String, Reducer> METHODS =
      Map.of("sum", Reducer.SUM, "min", Reducer.MIN, "max", Reducer.MAX);
  private static final Map<Reducer, Integer> OPCODES =
      Map.of(
          Reducer.SUM, Opcodes.IADD,
          Reducer.PRODUCT, Opcodes.IMUL,
          Reducer.AND, Opcodes.IAND,
          Reducer.OR, Opcodes.IOR,
          Reducer.XOR, Opcodes.IXOR);

  private Folds() {}

  /** A stream's sum of doubles starts from the positive zero. */
  static Object identity(Reducer reducer, Type type, boolean isStreams) {
    Primitive primitive = Objects.requireNonNull(Classes.primitive(type.getDescriptor()));
    Expr.Constant identity = (Expr.Constant) reducer.identity(primitive);
    if (primitive == Primitive.DOUBLE) {
      return isStreams ? 0.0 : identity.floatingValue();
    }
    return primitive == Primitive.INT ? (Object) (int) identity.bits() : (Object) identity.bits();
  }

  /** Returns the fold that a lambda is, such as {@code Math::max} or {@code (a, b) -> a + b}. */
  static @Nullable Reducer of(Instruction function, Type type, Callees callees) {
    MethodInsnNode call = function.lambdaTarget() == null ? null : Captures.bodyOf(function);
    if (call == null || !function.operands.isEmpty() || type.getSort() >= Type.ARRAY) {
      return null;
    }
    MethodCode body = callees.exact(call);
    if (body == null) {
      return of(call, type);
    }
    List<Instruction> code = GraphReader.read(body, function.place).instructions();
    if (code.size() != 2 || !code.get(1).operands.equals(List.of(code.get(0)))) {
      return null;
    }
    return Set.copyOf(code.get(0).operands).stream()
                .filter(each -> each.kind == Instruction.Kind.PARAMETER)
                .count()
            == 2
        ? of(code.get(0).code, type)
        : null;
  }

  private static @Nullable Reducer of(AbstractInsnNode code, Type type) {
    if (code instanceof MethodInsnNode call) {
      return call.owner.matches("java/lang/(Math|Integer|Long|Double)")
              && call.desc.equals("(" + type + type + ")" + type)
          ? METHODS.get(call.name)
          : null;
    }
    for (Map.Entry<Reducer, Integer> each : OPCODES.entrySet()) {
      boolean isBitwise = each.getValue() >= Opcodes.IAND;
      if (!(isBitwise && type.equals(Type.DOUBLE_TYPE))
          && type.getOpcode(each.getValue()) == code.getOpcode()) {
        return each.getKey();
      }
    }
    return null;
  }

  /** Folds two values. */
  static Instruction apply(Cursor out, Reducer reducer, Instruction a, Instruction b) {
    Integer opcode = OPCODES.get(reducer);
    return opcode != null
        ? out.apply(opcode, a, b)
        : out.call(
            "java/lang/Math",
            reducer.name().toLowerCase(Locale.ROOT),
            "(" + a.type + a.type + ")" + a.type,
            a,
            b);
  }
}
