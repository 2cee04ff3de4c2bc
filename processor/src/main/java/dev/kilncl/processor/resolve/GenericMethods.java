package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MAX;
import static dev.kilncl.processor.ir.Operator.MIN;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.List;
import java.util.Objects;

/** Translates the methods of {@code jdk.Generic}, whose operands may be primitives. */
final class GenericMethods {
  private final Body body;

  GenericMethods(Body body) {
    this.body = body;
  }

  Expr resolve(String name, List<Expr> operands, Position at) {
    Expr first = operands.get(0);
    return switch (name) {
      case "elements", "of" -> first;
      case "toInt" -> Exprs.convert(first, Primitive.INT);
      case "toLong" -> Exprs.convert(first, Primitive.LONG);
      case "toDouble" -> Exprs.convert(first, Primitive.DOUBLE);
      case "box" -> Invocations.box(first);
      case "kind" ->
          Body.after(
              operands,
              Constant.of(
                  first.type() instanceof Primitive
                      ? (int) body.descriptor(first.type()).charAt(0)
                      : 'L'));
      case "bytes" -> Body.after(operands, Constant.of(first.type().bytes()));
      case "toBits" -> toBits(first);
      case "fromBits" -> fromBits((Primitive) first.type(), operands.get(1));
      case "isInMemory" -> Body.after(operands, Constant.of(isInMemory(first.type())));
      case "load", "store" -> access(operands, at);
      case "add" -> Exprs.apply(ADD, first, operands.get(1));
      case "min" -> Exprs.apply(MIN, first, operands.get(1));
      case "max" -> Exprs.apply(MAX, first, operands.get(1));
      case "isLess" -> Exprs.apply(LESS, first, operands.get(1));
      case "call", "test", "run" -> new Invocations(body).callFunction(operands, at);
      case "isPrimitive" -> Body.after(operands, Constant.of(first.type() instanceof Primitive));
      case "holdsPrimitives" ->
          new Unions(body)
              .choose(
                  first,
                  array ->
                      Body.after(
                          List.of(array), Constant.of(Classes.primitive(element(array)) != null)));
      case "compare" -> compare(first, operands.get(1));
      case "hash" -> hash(first);
      case "newLike" -> newLike(operands, at);
      case "elementName" ->
          new Unions(body)
              .choose(
                  first,
                  array ->
                      Body.after(
                          List.of(array),
                          Literal.text(
                                  Objects.toString(
                                      Classes.primitive(element(array)), "object array"))
                              .at(at)));
      default -> throw new IllegalStateException(name);
    };
  }

  private static boolean isInMemory(Type type) {
    return type instanceof ArrayType array
        && array.origins().stream().noneMatch(Origin.Fixed.class::isInstance);
  }

  /** The operands are plain variables. */
  private Expr access(List<Expr> operands, Position at) {
    int bytes = operands.get(2).type().bytes();
    Primitive bits = bytes == Short.BYTES ? Primitive.SHORT : bitsOf(operands.get(2).type());
    Expr array = operands.get(0);
    Expr index = new Expr.Within(array, operands.get(1), bytes, body.shown(at));
    if (operands.size() == 3) {
      return Exprs.convert(
          new Expr.Intrinsic(Builtin.LOAD, bits, List.of(array, index), body.shown(at)),
          Primitive.LONG);
    }
    new Elements(body).requireWritable(array.type(), at);
    List<Expr> all = List.of(array, index, Exprs.convert(operands.get(3), bits));
    return new Expr.Intrinsic(Builtin.STORE, Primitive.VOID, all, body.shown(at));
  }

  private static Primitive bitsOf(Type type) {
    return type.bytes() == Long.BYTES ? Primitive.LONG : Primitive.INT;
  }

  private static Expr toBits(Expr value) {
    boolean isFloating = ((Primitive) value.type()).isFloating();
    return Exprs.convert(
        isFloating
            ? Exprs.apply(Operator.TO_RAW_BITS, bitsOf(value.type()), List.of(value))
            : value,
        Primitive.LONG);
  }

  private static Expr fromBits(Primitive type, Expr bits) {
    return type.isFloating()
        ? Exprs.apply(Operator.FROM_BITS, type, List.of(Exprs.convert(bits, bitsOf(type))))
        : Exprs.convert(bits, type);
  }

  private String element(Expr array) {
    String className = array.type().equals(Literal.NULL) ? "" : body.className(array.type());
    return className.startsWith("[") ? className.substring(1) : "L";
  }

  private static Expr compare(Expr a, Expr b) {
    List<Expr> both = List.of(Exprs.promote(a), Exprs.promote(b));
    return Exprs.apply(Operator.COMPARE, Primitive.INT, both);
  }

  private static Expr hash(Expr value) {
    if (value.type() == Primitive.BOOLEAN) {
      return Exprs.conditional(
          value, Constant.of(Boolean.hashCode(true)), Constant.of(Boolean.hashCode(false)));
    }
    return Exprs.apply(Operator.HASH_CODE, Primitive.INT, List.of(Exprs.promote(value)));
  }

  /** Each caller of the stand-in is a place of its own, which may need a form of its own. */
  private Expr newLike(List<Expr> operands, Position at) {
    Position user = body.shown(at);
    String id = user.className() + "#" + user.method() + ":" + user.line();
    return new Unions(body)
        .onObject(
            operands,
            "Cannot read the array length",
            at,
            body::className,
            own -> {
              String descriptor = body.className(own.get(0).type().alternatives().get(0));
              return Body.after(
                  own.subList(0, 1),
                  new NewArrays(body, new Rewriter())
                      .sized(descriptor, id + descriptor, own.subList(1, 2), user));
            });
  }
}
