package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import org.objectweb.asm.tree.MethodInsnNode;

/** Translates {@code System.out.print}, {@code println} and {@code printf}. The host formats. */
final class Prints {
  private static final String FORMATTING = "(Ljava/lang/String;[Ljava/lang/Object;)";

  private final Texts texts;
  private final Position at;

  Prints(Texts texts, Position at) {
    this.texts = texts;
    this.at = at;
  }

  Stmt translate(Operand.Stream stream, MethodInsnNode call, List<? extends Operand> arguments) {
    boolean isOut = stream.name().equals("out");
    if (isOut && call.desc.startsWith(FORMATTING)) {
      return format(arguments.get(0), arguments.get(1));
    } else if (!isOut || !(call.name.equals("print") || call.name.equals("println"))) {
      throw refusal("Device code cannot call System." + stream.name() + "." + call.name + " here");
    }
    List<Object> parts = new ArrayList<>();
    if (!arguments.isEmpty()) {
      texts.add(arguments.get(0), Types.parameters(call.desc).get(0), at, parts);
    }
    StringBuilder format = new StringBuilder();
    List<Expr> values = new ArrayList<>();
    for (Object part : parts) {
      if (part instanceof Expr value) {
        values.add(value);
      }
      format.append(part instanceof String text ? text.replace("%", "%%") : "%s");
    }
    return new Stmt.Print(format + (call.name.equals("println") ? "%n" : ""), List.copyOf(values));
  }

  private Stmt format(Operand text, Operand packed) {
    String format = Texts.constant(text);
    if (format == null) {
      throw refusal("The format is not constant");
    }
    if (!(packed instanceof Operand.Initialiser arguments)
        || arguments.elements().size() != arguments.length()) {
      throw refusal("printf's arguments are no primitives");
    }
    List<Expr> values = new ArrayList<>();
    List<Object> samples = new ArrayList<>();
    for (Operand.Initialiser.Element element : arguments.elements()) {
      if (element.value() instanceof Operand.Refused) {
        throw Refusal.alreadyReported();
      } else if (!(element.value() instanceof Operand.Boxed boxed)) {
        throw refusal("printf's argument " + (element.index() + 1) + " is no primitive");
      } else {
        values.add(boxed.value());
        samples.add(Texts.boxed(new Constant(boxed.value().primitive(), 0)));
      }
    }
    try (Formatter formatter = new Formatter(Locale.ROOT)) {
      formatter.format(format, samples.toArray());
    } catch (IllegalFormatException e) {
      throw refusal("The format does not fit its arguments: " + e.getMessage());
    }
    return new Stmt.Print(format, List.copyOf(values));
  }

  private Refusal refusal(String text) {
    return new Refusal(Code.PRINT, text, at);
  }
}
