package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.heap.ObjectLayout;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Makes objects. One that never changes, and whose identity nothing asks for, is a value that can
 * be copied. Any other gets a slot.
 */
final class NewObjects {
  /**
   * A value may hold another of its class so deep, as composed functions do, or be so large then.
   */
  private static final int MAX_NESTING = 3;

  private static final int MAX_NESTED_PARTS = 64;

  private static final List<String> UNBOUNDED =
      List.of("java.util.Collection", "java.util.Map", "java.lang.CharSequence");

  private final Body body;
  private final Fields fields;

  NewObjects(Body body) {
    this.body = body;
    fields = new Fields(body);
  }

  Expr create(ObjectOp.New made, List<Expr> arguments, Position at) {
    String className = made.className();
    if (body.classes.isSubtype(className, "java.lang.Throwable", at)) {
      return new NewExceptions(body).create(made, arguments, at);
    } else if (body.classes.isJdk(className, at)
        && UNBOUNDED.stream().anyMatch(type -> body.classes.isSubtype(className, type, at))) {
      throw new Refusal(
          Code.OBJECT,
          Classes.indefinite(className, true) + " has no bounded form on a device",
          at);
    }
    Function maker = body.choices.isInSlots(className) ? null : body.copies.maker(made, at);
    if (maker != null) {
      return body.copies.call(body, maker, arguments, at);
    }
    // Two objects of a class are then never of different forms.
    body.choices.putInSlots(List.of(className));
    List<Stmt> first = new ArrayList<>();
    List<Expr> all = new ArrayList<>(body.hold(arguments, first));
    ObjectLayout layout = new ObjectLayout(at);
    for (FieldName field : body.classes.fields(className, at)) {
      layout.add(field.name(), zeroType(field.descriptor()));
    }
    Expr object = allocate(new ObjectType(body.site(made.id()), className), layout, first);
    all.add(0, object);
    first.add(new Stmt.Evaluate(body.call(made.constructor(), all, at)));
    return new Expr.Sequence(first, object);
  }

  /** The type of a field's or an element's first value. */
  static Type zeroType(String descriptor) {
    return Objects.<Type>requireNonNullElse(Classes.primitive(descriptor), Literal.NULL);
  }

  /** The layout counts if the site is new. */
  Expr allocate(ObjectType type, ObjectLayout layout, List<Stmt> out, Expr... length) {
    body.findings.layouts.putIfAbsent(type, layout);
    String name = type.className().startsWith("[") ? "array" : "object";
    return body.locals.hold(name, body.apply(ObjectOp.Plain.ALLOCATE, type, length), out);
  }

  /** Makes a lambda, or an object whose constructor has run. */
  Expr construct(RecordType declared, List<Expr> components) {
    if (declared.isLambda() && body.choices.isInSlots(declared.name())) {
      List<Stmt> first = new ArrayList<>();
      List<Expr> held = body.hold(components, first);
      ObjectLayout layout = new ObjectLayout(body.line);
      for (int i = 0; i < held.size(); i++) {
        Type type = held.get(i).type();
        layout.add(
            declared.components().get(i).name(), type instanceof Primitive ? type : Literal.NULL);
      }
      Expr lambda =
          allocate(new ObjectType(body.site(declared.name()), declared.name()), layout, first);
      for (int i = 0; i < held.size(); i++) {
        first.add(new Stmt.Evaluate(fields.set(lambda, i, held.get(i))));
      }
      return new Expr.Sequence(first, lambda);
    }
    RecordType type = declared.with(components.stream().map(Expr::type).toList());
    if (isEndless(type)) {
      body.choices.putInSlots(List.of(type.name()));
    }
    return new Expr.Construct(type, components);
  }

  /** Whether a value seems to be a link of a chain that has no end. */
  static boolean isEndless(RecordType type) {
    int nesting = nesting(type, type.name());
    return nesting > MAX_NESTING
        || (nesting > 1 && type.parts().limit(MAX_NESTED_PARTS).count() == MAX_NESTED_PARTS);
  }

  private static int nesting(Type type, String name) {
    int deepest = 0;
    for (Type alternative : type.alternatives()) {
      if (alternative instanceof RecordType record) {
        int own = record.name().equals(name) ? 1 : 0;
        deepest = Math.max(deepest, own);
        for (RecordType.Component component : record.components()) {
          deepest = Math.max(deepest, own + nesting(component.type(), name));
        }
      }
    }
    return deepest;
  }
}
