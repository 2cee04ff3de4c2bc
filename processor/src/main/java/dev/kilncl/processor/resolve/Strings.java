package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.read.Rectangle;
import dev.kilncl.processor.read.StandIns;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has the few methods that a device runs on constant strings, and leaves making strings to the
 * host.
 */
final class Strings {
  private final Body body;

  Strings(Body body) {
    this.body = body;
  }

  /** The string that the JVM makes of a constant. */
  static String text(Constant constant) {
    return String.valueOf(boxed(constant));
  }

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

  Expr concatenate(List<Expr> given, Position at) {
    List<Expr> parts = new ArrayList<>();
    for (Expr part : given) {
      parts.add(
          part instanceof Constant constant
              ? Literal.text(text(constant)).at(at)
              : printable(part, at));
    }
    return body.findings.recipes.make(
        Recipe.text(List.of("concat", Integer.toString(parts.size())), at), parts, at);
  }

  /** The host cannot ask an object that stays on the device for its string, so the device does. */
  private Expr printable(Expr part, Position at) {
    return new Unions(body)
        .choose(
            part,
            this::staysOnDevice,
            value -> {
              if (!staysOnDevice(value.type().alternatives().get(0))) {
                return value;
              }
              ObjectOp.Dispatch call =
                  new ObjectOp.Dispatch("java.lang.Object", "toString()Ljava/lang/String;", null);
              return new Invocations(body).dispatch(call, List.of(value), at);
            });
  }

  private boolean staysOnDevice(Type type) {
    return type instanceof ObjectType
        || (type instanceof RecordType record
            && body.findings.recipes.of(type) == null
            && !Classes.isBox(record.name()));
  }

  /** Leaves a call that gives a string to the host, which makes it only for an exception. */
  Expr deferred(String id, List<Expr> arguments, boolean hasReceiver, Position at) {
    int mark = id.indexOf('#');
    int open = id.indexOf('(');
    List<String> words =
        List.of(
            hasReceiver ? "invoke" : "call",
            id.substring(0, mark),
            id.substring(mark + 1, open),
            id.substring(open));
    return body.findings.recipes.make(Recipe.text(words, at), arguments, at);
  }

  /** Takes a string first. Returns null for a method that is not about its characters. */
  @Nullable Expr call(String method, List<Expr> operands, Position at) {
    if (method.endsWith(")Ljava/lang/String;")) {
      return method.startsWith("toString(") ? operands.get(0) : null;
    }
    if (!(operands.get(0).type() instanceof Literal literal)) {
      throw notConstant(at);
    }
    String text = literal.value();
    return switch (method) {
      case "length()I" -> Body.after(operands, Constant.of(text.length()));
      case "isEmpty()Z" -> Body.after(operands, Constant.of(text.isEmpty()));
      case "hashCode()I" -> Body.after(operands, Constant.of(text.hashCode()));
      case "equals(Ljava/lang/Object;)Z" -> equal(operands, at);
      case "charAt(I)C", "indexOf(I)I" -> {
        List<Expr> all =
            List.of(Body.after(operands.subList(0, 1), characters(text)), operands.get(1));
        yield body.call(
            StandIns.helper(
                method.substring(0, method.indexOf('(')),
                "([CI)" + method.charAt(method.length() - 1)),
            all,
            at);
      }
      case "toCharArray()[C" ->
          body.call(StandIns.cloning(), List.of(Body.after(operands, characters(text))), at);
      default ->
          throw new Refusal(
              Code.STRING,
              "Device code cannot call String." + method.substring(0, method.indexOf('(')),
              at);
    };
  }

  private Expr equal(List<Expr> operands, Position at) {
    for (Type other : operands.get(1).type().alternatives()) {
      if (!(other instanceof Literal)
          && body.classes.isSubtype(Recipe.STRING, body.className(other), at)) {
        throw notConstant(at);
      }
    }
    return new Identity(body).same(operands.get(0), operands.get(1), at);
  }

  private Expr characters(String text) {
    String id = "Text#" + body.findings.tags.of(Literal.text(text));
    ArrayType type =
        new Rectangle(Primitive.CHAR, List.of(text.length()), List.of()).typed(id, true);
    return new Expr.Table(
        type, text.chars().mapToObj(unit -> new Constant(Primitive.CHAR, unit)).toList());
  }

  private static Refusal notConstant(Position at) {
    return new Refusal(
        Code.STRING, "Only the host has the characters of this string, which is no constant", at);
  }
}
