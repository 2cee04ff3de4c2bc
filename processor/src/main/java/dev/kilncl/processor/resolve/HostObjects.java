package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.AND;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.OR;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.op;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.read.StaticField;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads static fields, and the objects that they lead to, from what the runtime passes. It copies
 * those into one array of words, in which a reference is a place and null is 0.
 */
final class HostObjects {
  private final Body body;
  private final HostInputs inputs;

  HostObjects(Body body) {
    this.body = body;
    inputs = body.copies.host;
  }

  Expr staticField(FieldName field, Position at) {
    StaticField known = body.copies.link.staticField(field, at);
    boolean isJdk = body.classes.isJdk(field.owner(), at);
    Primitive primitive = Classes.primitive(field.descriptor());
    Expr value = known.value();
    if (isJdk && field.owner().equals("java.lang.Boolean") && !field.name().equals("TYPE")) {
      return new Invocations(body)
          .callStatic(
              "java.lang.Boolean#valueOf(Z)Ljava/lang/Boolean;",
              List.of(Constant.of(field.name().equals("TRUE"))),
              at);
    } else if (value != null
        && (isJdk || !(value instanceof Expr.Table && body.choices.readsTables))) {
      if (!isJdk && !(primitive != null && value instanceof Constant zero && zero.bits() == 0)) {
        inputs.assumeSet(field);
      }
      if (value instanceof Constant && primitive == null) {
        return new Expr.View(body.classes.type(field.descriptor(), at), value, at);
      }
      return value instanceof Expr.Construct lambda
          ? new NewObjects(body).construct(lambda.type(), List.of())
          : primitive == null ? value : Elements.narrow(value, primitive);
    } else if (isJdk && !known.isPublic()) {
      throw new Refusal(Code.FIELD, "Only the JDK can read its field " + field.name(), at);
    } else if (primitive != null) {
      return inputs.scalar("value", field, primitive, at);
    }
    String made = known.className();
    if (made != null) {
      inputs.assumeSet(field);
    }
    Primitive element =
        field.descriptor().startsWith("[")
            ? Classes.primitive(field.descriptor().substring(1))
            : null;
    if (element != null) {
      Expr array = inputs.array(field, element, at);
      return made != null
          ? array
          : orNull(inputs.scalar("present", field, Primitive.INT, at), array);
    }
    if (made == null) {
      Expr place = inputs.scalar("object", field, Primitive.INT, at);
      return reference(place, field.descriptor(), field, known.isFinal(), at);
    }
    return made.startsWith("[")
            || body.choices.isInSlots(made)
            || !body.classes.isImmutable(made, at)
            || body.classes.isJdk(made, at)
        ? object(field, made, at)
        : copy(field, made, known.components(), at);
  }

  private Expr object(FieldName root, String className, Position at) {
    Expr place = inputs.scalar("object", root, Primitive.INT, at);
    return new Expr.View(new HostType(className, true, root, true, true), place, at);
  }

  /** Makes a value, so that it can meet those that the kernel makes without a union. */
  private Expr copy(FieldName root, String className, List<Constant> known, Position at) {
    List<RecordType.Component> components = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (FieldName field : body.classes.fields(className, at)) {
      Expr value =
          known.isEmpty()
              ? field(object(root, className, at), field, at)
              : Elements.narrow(
                  known.get(values.size()), requireNonNull(Classes.primitive(field.descriptor())));
      values.add(value);
      components.add(new RecordType.Component(field.name(), value.type()));
    }
    return new Expr.Construct(
        new RecordType(className, List.copyOf(components)), List.copyOf(values));
  }

  private Expr orNull(Expr isPresent, Expr value) {
    return body.apply(ObjectOp.Plain.OR_NULL, value.type().join(Literal.NULL), isPresent, value);
  }

  /** The word of a reference whose declared type is an enum is its ordinal and one. */
  private Expr reference(
      Expr word, String descriptor, FieldName root, boolean isRoot, Position at) {
    List<Stmt> first = new ArrayList<>();
    Expr held = body.hold(word, first);
    String className = Classes.name(descriptor);
    Expr value =
        body.classes.type(descriptor, at) instanceof EnumType constants
            ? new Expr.View(constants, Exprs.apply(SUBTRACT, held, Constant.of(1)), at)
            : new Expr.View(
                new HostType(className, body.classes.isFinal(className, at), root, isRoot),
                held,
                at);
    return Exprs.after(first, orNull(Exprs.apply(MIN, held, Constant.of(1)), value));
  }

  private Expr word(Expr place, Expr offset) {
    return new Expr.Load(inputs.objects(body.line), op(place, ADD, offset), null);
  }

  private static int words(String descriptor) {
    return descriptor.equals("J") || descriptor.equals("D") ? 2 : 1;
  }

  private Expr read(Expr object, Expr offset, String descriptor, Position at) {
    Primitive type = Classes.primitive(descriptor);
    Expr place = new Expr.View(Primitive.INT, object, at);
    if (type == null) {
      return reference(
          word(place, offset), descriptor, ((HostType) object.type()).root(), false, at);
    } else if (words(descriptor) == 1) {
      Expr bits = word(place, offset);
      return type == Primitive.FLOAT
          ? Exprs.apply(Operator.FROM_BITS, type, List.of(bits))
          : Elements.narrow(bits, type);
    }
    List<Stmt> first = new ArrayList<>();
    Expr start = body.locals.hold("place", Exprs.apply(ADD, place, offset), first);
    Expr low =
        Exprs.apply(
            AND,
            Exprs.convert(word(start, Constant.of(0)), Primitive.LONG),
            new Constant(Primitive.LONG, 0xffffffffL));
    Expr high =
        Exprs.apply(
            Operator.SHIFT_LEFT,
            Exprs.convert(word(start, Constant.of(1)), Primitive.LONG),
            Constant.of(Integer.SIZE));
    Expr bits = Exprs.apply(OR, high, low);
    return new Expr.Sequence(
        first,
        type == Primitive.LONG ? bits : Exprs.apply(Operator.FROM_BITS, type, List.of(bits)));
  }

  /** The host's object for an enum's constant. */
  Expr constant(Expr value, Position at) {
    String className = ((EnumType) value.type()).name();
    Expr place =
        word(
            inputs.constants(className, at),
            Exprs.apply(ADD, new Expr.View(Primitive.INT, value, at), Constant.of(1)));
    return new Expr.View(
        new HostType(className, false, new FieldName(className, "values()", ""), false), place, at);
  }

  Expr field(Expr object, FieldName field, Position at) {
    boolean isKnown =
        Classes.isBox(field.owner())
            || (field.owner().equals("java.lang.Enum") && field.name().equals("ordinal"));
    if (!isKnown && body.classes.isJdk(field.owner(), at)) {
      throw new Refusal(
          Code.FIELD,
          "A device cannot look into the host's " + Classes.display(field.owner()),
          "Keep its values in an array, or make a generator such as SplittableRandom in the kernel.",
          at);
    }
    int word = column("field", field.owner(), field.name(), words(field.descriptor()));
    return read(
        object.type() instanceof EnumType ? constant(object, at) : object,
        Constant.of(word),
        field.descriptor(),
        at);
  }

  private int column(String source, String className, String member, int words) {
    Position at = body.line;
    return inputs.column(
        source, className, member, words, other -> body.classes.areDisjoint(className, other, at));
  }

  Expr length(Expr array) {
    return read(array, Constant.of(0), "I", body.line);
  }

  /** Takes an index that has been checked. */
  Expr element(Expr array, Expr index, Position at) {
    String descriptor = ((HostType) array.type()).className().substring(1);
    Expr offset =
        Exprs.apply(
            ADD, Exprs.apply(MULTIPLY, index, Constant.of(words(descriptor))), Constant.of(1));
    return read(array, offset, descriptor, at);
  }

  Expr isInstance(Expr object, String className) {
    return ask("instance", object, className);
  }

  Expr isExactly(Expr object, String className) {
    return ask("exactly", object, className);
  }

  private Expr ask(String question, Expr object, String className) {
    String own = ((HostType) object.type()).className();
    if (own.startsWith("[") || className.startsWith("[")) {
      throw new Refusal(
          Code.DYNAMIC,
          "Cannot tell the class of this array, which a static field leads to",
          "Declare the field with the array's own type, and leave the cast out.",
          body.line);
    }
    return read(object, Constant.of(column(question, own, className, 1)), "Z", body.line);
  }

  /** The same object, once its class has been tested. */
  Expr as(Expr object, String className, boolean isExact, Position at) {
    HostType type = (HostType) object.type();
    Expr place = new Expr.View(Primitive.INT, object, at);
    if (body.classes.type(Classes.descriptor(className), at) instanceof EnumType constants) {
      return new Expr.View(
          constants, field(object, new FieldName("java.lang.Enum", "ordinal", "I"), at), at);
    }
    return new Expr.View(
        new HostType(
            className, isExact || body.classes.isFinal(className, at), type.root(), type.isRoot()),
        place,
        at);
  }
}
