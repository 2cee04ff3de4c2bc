package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.UnionType;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Says how the host is to make an exception that leaves a kernel, and which numbers it needs. */
final class Messages {
  /** A fault's record has room for so many. */
  private static final int MAX_DETAILS = 50;

  private static final Set<String> WITH_MESSAGE =
      Set.of("(Ljava/lang/String;)V", "(Ljava/lang/Object;)V");

  private final Body body;
  private final List<String> words = new ArrayList<>();
  private final List<Expr> details = new ArrayList<>();

  Messages(Body body) {
    this.body = body;
  }

  /** Takes an exception of one class, and adds what must run before the fault. */
  Stmt fault(Expr given, Position at, List<Stmt> out) {
    Expr exception =
        given instanceof Expr.Construct
                && Nodes.children(given).stream().allMatch(part -> Exprs.isConstant((Expr) part))
            ? given
            : body.hold(given, out);
    Recipe recipe = body.findings.recipes.of(exception.type());
    List<Type> types = exception.type() instanceof RecordType record ? record.types() : List.of();
    ObjectOp.New made = recipe == null ? null : recipe.exception();
    if (recipe != null && recipe.fault() != null) {
      return new Stmt.Fault(recipe.fault(), parts(exception));
    } else if (recipe != null && made != null && made.descriptor().equals("()V")) {
      return new Stmt.Fault(
          new Site.Thrown(recipe.position(), made.className(), null, null), List.of());
    } else if (recipe != null
        && made != null
        && WITH_MESSAGE.contains(made.descriptor())
        && types.get(0) instanceof Literal text
        && text.sort() == Literal.Sort.TEXT) {
      String parameter =
          Classes.name(made.descriptor().substring(1, made.descriptor().length() - 2));
      return new Stmt.Fault(
          new Site.Thrown(recipe.position(), made.className(), parameter, text.value()), List.of());
    }
    add(exception, at);
    if (details.size() > MAX_DETAILS) {
      throw new Refusal(
          Code.THROW,
          "This exception is made from over " + MAX_DETAILS * Integer.BYTES + " bytes",
          at);
    }
    return new Stmt.Fault(
        new Site.Made(recipe == null ? body.shown(at) : recipe.position(), List.copyOf(words)),
        List.copyOf(details));
  }

  private static List<Expr> parts(Expr value) {
    List<Expr> parts = new ArrayList<>();
    ((RecordType) value.type())
        .types()
        .forEach(type -> parts.add(new Expr.Field(type, value, parts.size())));
    return parts;
  }

  private void add(Expr value, Position at) {
    Type type = value.type();
    if (type instanceof Primitive primitive) {
      words.add(primitive.toString());
      addBits(value, primitive);
    } else if (type instanceof UnionType union) {
      words.addAll(List.of("choice", Integer.toString(union.alternatives().size())));
      details.add(body.apply(ObjectOp.Plain.TAG, Primitive.INT, value));
      for (Type alternative : union.alternatives()) {
        words.add(Integer.toString(body.findings.tags.of(alternative)));
        add(new Expr.View(alternative, value, at), at);
      }
    } else if (type instanceof Literal literal && literal.sort() != Literal.Sort.STREAM) {
      words.add(literal.sort().name().toLowerCase(Locale.ROOT));
      words.addAll(literal.equals(Literal.NULL) ? List.of() : List.of(literal.value()));
    } else if (type instanceof EnumType constants) {
      words.addAll(List.of("enum", constants.name()));
      details.add(new Expr.View(Primitive.INT, value, at));
    } else if (type instanceof HostType host && host.isRoot()) {
      words.addAll(List.of("static", host.root().owner(), host.root().name()));
    } else if (type instanceof RecordType record && !record.isLambda()) {
      addObject(value, record, at);
    } else {
      throw unsendable(type, at);
    }
  }

  private void addObject(Expr value, RecordType record, Position at) {
    Recipe recipe = body.findings.recipes.of(record);
    if (recipe != null && recipe.fault() != null) {
      addFault(recipe.className(), recipe.fault());
    } else if (body.findings.recipes.isPart(record)) {
      throw unsendable(record, at);
    } else if (recipe != null) {
      words.addAll(recipe.words());
    } else if (body.classes.isRecord(record.name(), at)) {
      StringBuilder descriptor = new StringBuilder("(");
      body.classes
          .fields(record.name(), at)
          .forEach(field -> descriptor.append(field.descriptor()));
      words.addAll(List.of("new", record.name(), descriptor + ")V"));
    } else if (!Classes.isBox(record.name())) {
      throw unsendable(record, at);
    }
    List<Expr> parts = parts(value);
    boolean hasFields =
        recipe != null
            && recipe.exception() != null
            && body.choices.isConstructed(recipe.className());
    parts.subList(0, parts.size() - (hasFields ? 1 : 0)).forEach(part -> add(part, at));
  }

  /** For a failed check that is the cause of another exception. */
  private void addFault(String className, Site site) {
    words.addAll(List.of("new", className, "(Ljava/lang/String;)V"));
    if (site instanceof Site.BadIndex) {
      words.addAll(
          List.of(
              "call",
              Recipe.STRING,
              "format",
              "(Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;"));
      words.addAll(
          List.of(
              "text", "Index %s out of bounds for length %s", "array", "[Ljava/lang/Object;", "2"));
    } else {
      words.addAll(
          List.of(
              "text",
              site instanceof Site.Thrown thrown ? String.valueOf(thrown.message()) : "/ by zero"));
    }
  }

  private void addBits(Expr value, Primitive type) {
    Primitive whole = type.bytes() == Long.BYTES ? Primitive.LONG : Primitive.INT;
    Expr bits =
        type.isFloating()
            ? Exprs.apply(Operator.TO_RAW_BITS, whole, List.of(value))
            : Exprs.promote(value);
    details.add(Exprs.convert(bits, Primitive.INT));
    if (whole == Primitive.LONG) {
      details.add(
          Exprs.convert(
              Exprs.apply(Operator.SHIFT_RIGHT, bits, Constant.of(Integer.SIZE)), Primitive.INT));
    }
  }

  private Refusal unsendable(Type type, Position at) {
    return new Refusal(
        Code.THROW,
        "This exception needs "
            + Classes.indefinite(body.className(type), false)
            + ", which cannot go from a device to the host",
        at);
  }
}
