package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Reads string concatenations, which prints and the messages of exceptions may hold. */
final class Texts {
  /** In the recipe of {@code StringConcatFactory}. */
  private static final char ARGUMENT = '\u0001';

  private static final char CONSTANT = '\u0002';

  private final Values values;

  Texts(Values values) {
    this.values = values;
  }

  /** Before Java 9, {@code +} was compiled to calls of these. */
  static boolean isBuilder(String className) {
    return className.equals("java/lang/StringBuilder")
        || className.equals("java/lang/StringBuffer");
  }

  /** The value that the JVM would box for a constant. */
  static Object boxed(Constant constant) {
    long bits = constant.bits();
    return switch (constant.type()) {
      case BOOLEAN -> bits != 0;
      case BYTE -> (byte) bits;
      case SHORT -> (short) bits;
      case CHAR -> (char) bits;
      case INT -> (int) bits;
      case FLOAT -> (float) constant.floatingValue();
      case DOUBLE -> constant.floatingValue();
      default -> bits;
    };
  }

  /** The whole of a text that has no values. */
  static @Nullable String constant(Operand operand) {
    return operand instanceof Operand.Text text
            && !text.isBuilder()
            && text.parts().stream().allMatch(String.class::isInstance)
        ? text.parts().stream().map(Object::toString).collect(Collectors.joining())
        : null;
  }

  /** Adds what an operand of some type gives when it is made a string. */
  void add(Operand operand, String descriptor, Position at, List<Object> parts) {
    Primitive type = Types.primitive(descriptor);
    if (type != null) {
      Expr value = values.as(type, operand);
      parts.add(value instanceof Constant constant ? boxed(constant).toString() : value);
    } else if (operand instanceof Operand.Text text && !text.isBuilder()) {
      parts.addAll(text.parts());
    } else {
      values.of(operand);
      throw new Refusal(Code.STRING, "Text can hold only constants and primitives", at);
    }
  }

  Operand concatenate(InvokeDynamicInsnNode call, List<? extends Operand> operands, Position at) {
    List<String> types = Types.parameters(call.desc);
    String recipe =
        call.bsmArgs.length > 0
            ? (String) call.bsmArgs[0]
            : String.valueOf(ARGUMENT).repeat(types.size());
    List<Object> parts = new ArrayList<>();
    int arguments = 0;
    int constants = 0;
    int start = 0;
    for (int i = 0; i < recipe.length(); i++) {
      char tag = recipe.charAt(i);
      if (tag == ARGUMENT || tag == CONSTANT) {
        parts.add(recipe.substring(start, i));
        start = i + 1;
      }
      if (tag == ARGUMENT) {
        add(operands.get(arguments), types.get(arguments++), at, parts);
      } else if (tag == CONSTANT) {
        parts.add(call.bsmArgs[++constants].toString());
      }
    }
    parts.add(recipe.substring(start));
    return new Operand.Text(parts, false, at);
  }

  /** Reads a builder's constructor. */
  Operand start(MethodInsnNode constructor, List<? extends Operand> arguments, Position at) {
    List<Object> parts = new ArrayList<>();
    if (!arguments.isEmpty()) {
      add(arguments.get(0), Types.descriptor(constructor.owner), at, parts);
    }
    return new Operand.Text(parts, true, at);
  }

  /** Reads a call on a builder, which is the first operand. */
  Operand build(Operand.Text builder, MethodInsnNode call, List<? extends Operand> operands) {
    List<Object> parts = new ArrayList<>(builder.parts());
    boolean appends = call.name.equals("append") && operands.size() == 2;
    if (!isBuilder(call.owner) || !(appends || call.name.equals("toString"))) {
      values.of(builder);
    } else if (appends) {
      add(operands.get(1), Types.parameters(call.desc).get(0), builder.position(), parts);
    }
    return new Operand.Text(parts, appends, builder.position());
  }
}
