package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Translates {@code System.out.print}, {@code println} and {@code printf}. The host formats. */
final class Prints {
  private static final String FORMATTING = "(Ljava/lang/String;[Ljava/lang/Object;)";

  /** Each way to choose among a print's strings is a print of its own. */
  private static final int MOST_VARIANTS = 64;

  private final Body body;
  private final Position at;
  private int variants;

  Prints(Body body, Position at) {
    this.body = body;
    this.at = at;
  }

  /** The operands start with the stream. */
  Expr translate(ObjectOp.Dispatch call, List<Expr> given) {
    Literal stream = (Literal) given.get(0).type();
    boolean formats = call.method().startsWith(FORMATTING, call.name().length());
    if (!stream.value().equals("out")
        || !(formats || call.name().equals("print") || call.name().equals("println"))) {
      throw refusal(
          "Device code cannot call System." + stream.value() + "." + call.name() + " here");
    }
    List<Stmt> out = new ArrayList<>();
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : given.subList(1, given.size())) {
      operands.add(held(operand, out));
    }
    if (formats) {
      out.add(format(operands.get(0).type(), operands.get(1)));
      return new Expr.Sequence(out, stream.at(at));
    }
    out.add(
        Elements.statement(
            join("", List.of(), operands, call.name().equals("println") ? "%n" : "")));
    return new Expr.Sequence(out, Constant.NOTHING);
  }

  /** Keeps a string that is made in place from needing a struct. */
  private Expr held(Expr value, List<Stmt> out) {
    return value instanceof Expr.Construct made
        ? new Expr.Construct(
            made.type(), made.components().stream().map(part -> held(part, out)).toList())
        : body.hold(value, out);
  }

  private static List<Expr> parts(Expr value) {
    List<Expr> parts = new ArrayList<>();
    for (Type type : ((RecordType) value.type()).types()) {
      parts.add(
          value instanceof Expr.Construct made
              ? made.components().get(parts.size())
              : new Expr.Field(type, value, parts.size()));
    }
    return parts;
  }

  /** Prints a format with its values, and then further parts. */
  private Expr join(String format, List<Expr> values, List<Expr> parts, String end) {
    if (parts.isEmpty()) {
      if (++variants > MOST_VARIANTS) {
        throw refusal("This print has over " + MOST_VARIANTS + " ways to choose its strings");
      }
      return new Expr.Sequence(List.of(new Stmt.Print(format + end, values)), Constant.NOTHING);
    }
    List<Expr> rest = parts.subList(1, parts.size());
    return new Unions(body)
        .choose(
            parts.get(0),
            part -> {
              Recipe recipe = body.findings.recipes.of(part.type());
              if (part instanceof Constant constant) {
                return join(format + Strings.text(constant).replace("%", "%%"), values, rest, end);
              } else if (part.type() instanceof Primitive) {
                return join(
                    format + "%s",
                    Stream.concat(values.stream(), Stream.of(part)).toList(),
                    rest,
                    end);
              } else if (part.type() instanceof Literal text
                  && text.sort().compareTo(Literal.Sort.TEXT) <= 0) {
                String shown = text.equals(Literal.NULL) ? "null" : text.value();
                return join(format + shown.replace("%", "%%"), values, rest, end);
              } else if (isBox(part.type())
                  || (recipe != null && recipe.words().indexOf("concat") == 0)) {
                return join(
                    format,
                    values,
                    Stream.concat(parts(part).stream(), rest.stream()).toList(),
                    end);
              }
              throw refusal("A print can hold only constant strings and primitives");
            });
  }

  private static boolean isBox(Type type) {
    return type instanceof RecordType record && Classes.isBox(record.name());
  }

  private Stmt format(Type text, Expr packed) {
    if (!(text instanceof Literal format) || format.sort() != Literal.Sort.TEXT) {
      throw refusal("The format is not constant");
    } else if (body.findings.recipes.of(packed.type()) == null) {
      throw refusal("printf's arguments are no primitives");
    }
    List<Expr> values = new ArrayList<>();
    List<Object> samples = new ArrayList<>();
    for (Expr element : parts(packed)) {
      if (!isBox(element.type())) {
        throw refusal("printf's argument " + (values.size() + 1) + " is no primitive");
      }
      Expr value = parts(element).get(0);
      values.add(value);
      samples.add(Strings.boxed(new Constant(value.primitive(), 0)));
    }
    try (Formatter formatter = new Formatter(Locale.ROOT)) {
      formatter.format(format.value(), samples.toArray());
    } catch (IllegalFormatException e) {
      throw refusal("The format does not fit its arguments: " + e.getMessage());
    }
    return new Stmt.Print(format.value(), List.copyOf(values));
  }

  private Refusal refusal(String text) {
    return new Refusal(Code.PRINT, text, at);
  }
}
