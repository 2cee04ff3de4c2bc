package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.heap.ObjectLayout;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes the elements of every form of array. */
final class Elements {
  private final Body body;
  private final Unions unions;
  private final Throws exceptions;
  private final Parts parts;

  Elements(Body body) {
    this.body = body;
    unions = new Unions(body);
    exceptions = new Throws(body);
    parts = Parts.of(body);
  }

  /** The statement that evaluates something without a value. */
  static Stmt statement(Expr effect) {
    return effect instanceof Expr.Sequence e
            && e.value() instanceof Constant
            && e.statements().size() == 1
            && !(e.statements().get(0) instanceof Stmt.Declare)
        ? e.statements().get(0)
        : new Stmt.Evaluate(effect);
  }

  static Expr narrow(Expr value, Type type) {
    return type == Primitive.BOOLEAN && value.type() != type
        ? Exprs.apply(NOT_EQUAL, Exprs.promote(value), Constant.of(0))
        : Exprs.convert(value, type);
  }

  Expr length(Expr array, Position at) {
    return unions.onObject(
        List.of(array),
        "Cannot read the array length",
        at,
        type -> type,
        one -> lengthOf(one.get(0)));
  }

  private Expr lengthOf(Expr array) {
    if (parts.isPart(array.type())) {
      return parts.length(array);
    } else if (array.type() instanceof RecordType list) {
      return Body.after(List.of(array), Constant.of(list.components().size()));
    } else if (array.type() instanceof HostType) {
      return new HostObjects(body).length(array);
    } else if (array.type() instanceof ObjectType type) {
      int length = body.findings.layout(type).length();
      return length < 0
          ? body.apply(new ObjectOp.Get(ObjectLayout.LENGTH), Primitive.INT, array)
          : Body.after(List.of(array), Constant.of(length));
    }
    return new Expr.Length(array);
  }

  Expr load(Expr array, Expr index, Position at) {
    return unions.onObject(
        List.of(array, index),
        "Cannot load from the array",
        at,
        type -> type,
        one -> SealedValues.open(body, read(one.get(0), one.get(1), at)));
  }

  /** The checks of plain arrays stay as they are, for the proofs, unless a handler needs them. */
  private boolean keepsCheck(Expr array) {
    return array.type() instanceof ArrayType
        && !exceptions.isCaught(ArrayIndexOutOfBoundsException.class.getName());
  }

  private Expr read(Expr givenArray, Expr givenIndex, Position at) {
    if (keepsCheck(givenArray)) {
      return new Expr.Load(givenArray, givenIndex, body.shown(at));
    }
    List<Stmt> first = new ArrayList<>();
    Expr array = body.hold(givenArray, first);
    Expr index = body.hold(givenIndex, first);
    if (parts.isPart(array.type())) {
      Expr element = parts.element(array, index, at, first);
      return Exprs.after(first, element);
    }
    first.add(exceptions.checkIndex(index, lengthOf(array), at));
    Expr element;
    if (array.type() instanceof RecordType list) {
      element = listed(array, list, index);
    } else if (array.type() instanceof ObjectType type) {
      element =
          body.apply(
              new ObjectOp.Get(ObjectLayout.ELEMENTS),
              body.findings.layout(type).type(ObjectLayout.ELEMENTS),
              array,
              index);
    } else {
      element =
          array.type() instanceof HostType
              ? new HostObjects(body).element(array, index, at)
              : new Expr.Load(array, index, null);
    }
    return new Expr.Sequence(first, element);
  }

  private Expr listed(Expr array, RecordType list, Expr index) {
    Constant known = body.constants.of(index);
    Expr element = null;
    for (int i = 0; i < list.components().size(); i++) {
      if (known == null || known.bits() == i) {
        Expr own = new Expr.Field(list.types().get(i), array, i);
        element =
            element == null
                ? own
                : body.conditional(Exprs.apply(EQUAL, index, Constant.of(i)), own, element);
      }
    }
    return element == null ? Body.never(List.of()) : element;
  }

  /** Takes the array, the index and the value. Without a check, a load has just made it. */
  Expr store(List<Expr> operands, @Nullable Position check) {
    Position at = check == null ? body.line : check;
    return unions.onObject(
        operands,
        "Cannot store to the array",
        at,
        type -> type,
        one -> write(one, check != null, at));
  }

  private Expr write(List<Expr> given, boolean isChecked, Position at) {
    Type type = given.get(0).type();
    requireWritable(type, at);
    if (parts.isPart(type)) {
      return writePart(given, at);
    } else if (type instanceof RecordType list) {
      body.choices.putInSlots(List.of(requireNonNull(body.findings.recipes.of(list)).place()));
    } else if (type instanceof ArrayType array
        && (array.depth() > 1
            || !(array.element() instanceof Primitive
                || array.element().equals(given.get(2).type())))) {
      body.choices.putInSlots(NewArrays.places(type));
    }
    if (type instanceof ArrayType array && array.depth() > 1) {
      throw new Refusal(Code.ARRAY_ESCAPE, "The rows of a parameter cannot be replaced", at);
    } else if (keepsCheck(given.get(0)) || (!isChecked && type instanceof ArrayType)) {
      Stmt store =
          new Stmt.Store(
              given.get(0),
              given.get(1),
              stored(given.get(2), (ArrayType) type, at),
              isChecked ? body.shown(at) : null);
      return new Expr.Sequence(List.of(store), Constant.NOTHING);
    }
    List<Stmt> out = new ArrayList<>();
    List<Expr> operands = body.hold(given, out);
    Expr array = operands.get(0);
    Expr index = operands.get(1);
    if (isChecked) {
      out.add(exceptions.checkIndex(index, lengthOf(array), at));
    }
    if (type instanceof ArrayType plain) {
      out.add(new Stmt.Store(array, index, stored(operands.get(2), plain, at), null));
    } else {
      Expr value = admitted(operands.get(2), body.className(type).substring(1), at);
      out.add(
          new Stmt.Evaluate(
              value.type() == OpenType.UNKNOWN
                  ? value
                  : new Fields(body).set(array, ObjectLayout.ELEMENTS, index, value)));
    }
    return new Expr.Sequence(out, Constant.NOTHING);
  }

  private Expr writePart(List<Expr> given, Position at) {
    List<Stmt> out = new ArrayList<>();
    List<Expr> operands = body.hold(given, out);
    Expr column = parts.column(operands.get(0), at);
    if (column == null) {
      throw new Refusal(
          Code.ARRAY_ESCAPE,
          "A parameter's records that hold arrays cannot be replaced",
          "Write the elements of their arrays instead.",
          at);
    }
    Expr place = parts.locate(operands.get(0), operands.get(1), at, out).get(0);
    out.add(
        new Stmt.Store(
            column, place, stored(operands.get(2), (ArrayType) column.type(), at), null));
    return new Expr.Sequence(out, Constant.NOTHING);
  }

  private Expr stored(Expr value, ArrayType array, Position at) {
    return Exprs.view(new Fields(body).toValue(value, array.element(), at), array.element(), at);
  }

  private Expr admitted(Expr value, String element, Position at) {
    Primitive primitive = Classes.primitive(element);
    if (primitive != null) {
      return narrow(value, primitive);
    }
    return new TypeTests(body)
        .narrow(
            value,
            Classes.name(element),
            at,
            className -> Site.thrown(body.shown(at), ArrayStoreException.class, className));
  }

  void requireWritable(Type array, Position at) {
    boolean isStatic = array instanceof HostType;
    for (Origin origin : array instanceof ArrayType plain ? plain.origins() : List.<Origin>of()) {
      isStatic |=
          origin instanceof Origin.Argument argument
              ? body.copies.host.isStatic(argument.parameter())
              : origin instanceof Origin.Fixed fixed && fixed.isTable();
    }
    if (isStatic) {
      throw new Refusal(
          Code.FIELD, "Device code cannot write to an array that a static field leads to", at);
    }
  }
}
