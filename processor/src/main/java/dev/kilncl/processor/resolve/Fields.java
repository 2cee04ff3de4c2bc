package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.heap.ObjectLayout;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.List;

/** Reads and sets the fields of values, of objects in slots and of the host's objects. */
final class Fields {
  private final Body body;
  private final Unions unions;

  Fields(Body body) {
    this.body = body;
    unions = new Unions(body);
  }

  Expr get(Expr object, FieldName field, Position at) {
    String failure = "Cannot read field \"" + field.name() + "\"";
    return unions.onObject(
        List.of(object), failure, at, type -> type, one -> read(one.get(0), field, at));
  }

  private Expr read(Expr object, FieldName field, Position at) {
    Type type = object.type();
    Recipe recipe = body.findings.recipes.of(type);
    if (type instanceof HostType || type instanceof EnumType) {
      return new HostObjects(body).field(object, field, at);
    } else if (body.findings.recipes.isPart(type)) {
      return Parts.of(body).field(object, field, at);
    } else if (recipe != null
        && recipe.exception() != null
        && !body.classes.isJdk(field.owner(), at)) {
      return new NewExceptions(body).field(object, recipe.exception(), field, at);
    } else if (recipe != null || type instanceof Literal) {
      throw new Refusal(
          Code.OBJECT,
          "Only the host has the fields of " + Classes.display(body.className(type)),
          at);
    }
    return component(object, index(type, field, at));
  }

  private int index(Type type, FieldName field, Position at) {
    String className = body.className(type);
    int index =
        className.contains("#") || className.startsWith("[")
            ? -1
            : body.classes.fields(className, at).indexOf(field);
    if (index < 0) {
      throw new Refusal(Code.DYNAMIC, "This object has no field " + field.name(), at);
    }
    return index;
  }

  /** Reads a field, or what a lambda has captured, by its number. */
  Expr component(Expr object, int index) {
    if (Parts.of(body).isPart(object.type())) {
      return read(
          object,
          body.classes.fields(body.className(object.type()), body.line).get(index),
          body.line);
    } else if (object.type() instanceof RecordType record) {
      return new Expr.Field(record.components().get(index).type(), object, index);
    } else if (object.type() instanceof ObjectType type) {
      return body.apply(new ObjectOp.Get(index), body.findings.layout(type).type(index), object);
    } else if (object.type() instanceof HostType host) {
      return read(object, body.classes.fields(host.className(), body.line).get(index), body.line);
    }
    return unions.onObject(
        List.of(object),
        "The vector is null",
        body.line,
        type -> type,
        one -> component(one.get(0), index));
  }

  /** Takes the object and the value. */
  Expr put(List<Expr> operands, FieldName field, Position at) {
    String failure = "Cannot assign field \"" + field.name() + "\"";
    return unions.onObject(
        operands, failure, at, type -> type, one -> write(one.get(0), field, one.get(1), at));
  }

  private Expr write(Expr object, FieldName field, Expr value, Position at) {
    Type type = object.type();
    if (type instanceof ObjectType) {
      return set(object, index(type, field, at), value);
    } else if (type instanceof RecordType record && body.findings.recipes.of(type) == null) {
      body.choices.putInSlots(List.of(record.name()));
    }
    String what =
        type instanceof RecordType && body.findings.recipes.of(type) != null
            ? "an exception"
            : type instanceof HostType host
                ? "an object that "
                    + Classes.display(host.root().owner())
                    + "."
                    + host.root().name()
                    + " leads to"
                : "an object that a static field or an enum leads to";
    throw new Refusal(Code.FIELD, "Device code cannot set " + field.name() + " of " + what, at);
  }

  /** Sets a field of an object in a slot. For an array's element, the index precedes the value. */
  Expr set(Expr object, int index, Expr... rest) {
    ObjectLayout layout = body.findings.layout((ObjectType) object.type());
    Expr value = rest[rest.length - 1];
    layout.setType(index, body.findings.widen(layout.type(index), value.type()));
    List<Expr> operands = new ArrayList<>(List.of(rest));
    operands.add(0, object);
    operands.set(rest.length, Exprs.view(value, layout.type(index), body.line));
    return body.apply(new ObjectOp.Put(index), Primitive.VOID, operands.toArray(Expr[]::new));
  }

  /** Copies an object to the type of a record or an enum that crosses to the host. */
  Expr toValue(Expr object, Type wanted, Position at) {
    if (object.type().equals(wanted) || object.type() == OpenType.UNKNOWN) {
      return object;
    } else if (wanted instanceof Primitive) {
      return object.type() instanceof Primitive
          ? Elements.narrow(object, wanted)
          : mismatch(wanted, at);
    }
    return unions.onObject(
        List.of(object),
        "A null cannot go from a device to the host",
        at,
        type -> type,
        one -> copy(one.get(0), wanted, at));
  }

  private Expr copy(Expr object, Type wanted, Position at) {
    if (object.type().equals(wanted)) {
      return object;
    }
    if (wanted instanceof RecordType sealed && sealed.isSealed()) {
      Expr element = SealedValues.close(body, object, sealed, at);
      return element == null ? mismatch(wanted, at) : element;
    }
    if (!(wanted instanceof RecordType record)
        || !body.className(object.type()).equals(record.name())) {
      return mismatch(wanted, at);
    }
    List<Stmt> first = new ArrayList<>();
    Expr held = body.hold(object, first);
    List<Expr> components = new ArrayList<>();
    for (Type type : record.types()) {
      components.add(Exprs.view(toValue(component(held, components.size()), type, at), type, at));
    }
    return Exprs.after(first, new Expr.Construct(record, List.copyOf(components)));
  }

  private static Expr mismatch(Type wanted, Position at) {
    throw new Refusal(Code.DYNAMIC, "This may be no " + Classes.display(wanted.kind()), at);
  }
}
