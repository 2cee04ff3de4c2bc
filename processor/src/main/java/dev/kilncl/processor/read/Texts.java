package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import java.util.ArrayList;
import java.util.List;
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

  Operand concatenate(InvokeDynamicInsnNode call, List<? extends Operand> operands, Position at) {
    List<String> types = Types.parameters(call.desc);
    String recipe =
        call.bsmArgs.length > 0
            ? (String) call.bsmArgs[0]
            : String.valueOf(ARGUMENT).repeat(types.size());
    List<Expr> parts = new ArrayList<>();
    int arguments = 0;
    int constants = 0;
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < recipe.length(); i++) {
      char tag = recipe.charAt(i);
      if (tag == ARGUMENT) {
        parts.add(Literal.text(text.toString()).at(at));
        text.setLength(0);
        parts.add(values.as(types.get(arguments), operands.get(arguments++)));
      } else {
        text.append(tag == CONSTANT ? call.bsmArgs[++constants] : tag);
      }
    }
    parts.add(Literal.text(text.toString()).at(at));
    return joined(parts, at);
  }

  private static Operand joined(List<Expr> parts, Position at) {
    List<Expr> some =
        parts.stream()
            .filter(part -> !part.type().equals(Literal.text("")) || !Exprs.isConstant(part))
            .toList();
    return new Operand.Value(
        new Expr.OnObjects(ObjectOp.Plain.CONCATENATE, OpenType.UNKNOWN, some, at));
  }

  /** Reads a builder's constructor, whose argument may be a capacity. */
  Operand start(MethodInsnNode constructor, List<? extends Operand> arguments, Position at) {
    boolean hasText = constructor.desc.startsWith("(L");
    return new Operand.Builder(hasText ? List.of(values.of(arguments.get(0))) : List.of(), at);
  }

  /** Reads a call on a builder, which is the first operand. Returns null for most methods. */
  @Nullable Operand build(
      Operand.Builder builder, MethodInsnNode call, List<? extends Operand> operands) {
    if (call.name.equals("toString")) {
      return joined(builder.parts(), builder.position());
    } else if (!call.name.equals("append") || operands.size() != 2 || call.desc.startsWith("([")) {
      return null;
    }
    List<Expr> parts = new ArrayList<>(builder.parts());
    parts.add(values.as(Types.parameters(call.desc).get(0), operands.get(1)));
    return new Operand.Builder(parts, builder.position());
  }
}
