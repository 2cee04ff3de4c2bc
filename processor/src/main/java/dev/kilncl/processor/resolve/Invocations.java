package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.read.Rectangle;
import dev.kilncl.processor.read.StandIns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a call runs, for each class that its receiver can have. */
final class Invocations {
  private static final String GIVES_STRING = ")Ljava/lang/String;";

  private final Body body;
  private final Unions unions;

  Invocations(Body body) {
    this.body = body;
    unions = new Unions(body);
  }

  private static String owner(String id) {
    return id.substring(0, id.indexOf('#'));
  }

  /** Also takes the call of one constructor by another. */
  Expr callStatic(String id, List<Expr> arguments, Position at) {
    String owner = owner(id);
    if (id.equals("java.lang.Object#<init>()V")) {
      return Body.after(arguments, Constant.NOTHING);
    } else if (Classes.isBox(owner)
        && id.contains("#valueOf(")
        && arguments.size() == 1
        && arguments.get(0).type() instanceof Primitive) {
      return box(arguments.get(0));
    } else if (id.endsWith("#values()[" + Classes.descriptor(owner))
        && body.classes.type(Classes.descriptor(owner), at) instanceof EnumType type) {
      return constants(type, at);
    } else if (id.equals("java.lang.String#valueOf(Ljava/lang/Object;)Ljava/lang/String;")) {
      return new Strings(body).concatenate(arguments, at);
    } else if (!id.endsWith(GIVES_STRING)
        || (Body.holdMutable(arguments) && !body.classes.isJdk(owner, at))) {
      return body.call(id, arguments, at);
    }
    // Text is mostly for an exception, for which the host can make what a device cannot.
    boolean wasRefused = body.isRefused;
    body.isRefused = false;
    boolean formats =
        body.classes.isJdk(owner, at) || id.endsWith("[Ljava/lang/Object;" + GIVES_STRING);
    Expr text = formats ? null : body.attempt(() -> body.call(id, arguments, at));
    boolean isDeferred = text == null || body.isRefused;
    body.isRefused = wasRefused;
    return isDeferred ? new Strings(body).deferred(id, arguments, false, at) : requireNonNull(text);
  }

  static Expr box(Expr value) {
    Primitive type = (Primitive) value.type();
    return new Expr.Construct(
        new RecordType(Classes.box(type), List.of(new RecordType.Component("value", type))),
        List.of(value));
  }

  /**
   * Calls the one method of an interface of {@code java.util.function}, which the first operand
   * has.
   */
  Expr callFunction(List<Expr> operands, Position at) {
    return unions.onObject(
        operands,
        "The function is null",
        at,
        type -> type,
        own ->
            invoke(
                body.classes.functionMethod(
                    body.className(own.get(0).type()),
                    own.stream().skip(1).map(Expr::type).toList(),
                    at),
                own,
                at));
  }

  private Expr constants(EnumType type, Position at) {
    List<Expr> all =
        IntStream.range(0, type.constants().size())
            .<Expr>mapToObj(ordinal -> new Expr.View(type, Constant.of(ordinal), at))
            .toList();
    String id = type.name() + "#values";
    CallPath place = body.path.to(id, at, body.findings);
    return body.choices.isInSlots(id)
        ? new NewArrays(body, new Rewriter())
            .listed("[" + Classes.descriptor(type.name()), id + place.number, all, at)
        : new Expr.NewArray(
            new Rectangle(type, List.of(all.size()), all).typed(id + "@" + place.number, false),
            all,
            at);
  }

  Expr dispatch(ObjectOp.Dispatch call, List<Expr> operands, Position at) {
    String failure = "Cannot invoke \"" + call.owner() + "." + call.name() + "()\"";
    return unions.onObject(
        operands, failure, at, type -> group(call, type, at), own -> invoke(call, own, at));
  }

  /** The user's objects that run one function share a call. */
  private Object group(ObjectOp.Dispatch call, Type type, Position at) {
    boolean isPlain =
        !StandIns.standsFor(call.owner())
            && (type instanceof ObjectType
                || (type instanceof RecordType && body.findings.recipes.of(type) == null));
    String id =
        isPlain && !body.className(type).startsWith("[")
            ? target(call, body.className(type), at)
            : null;
    return id == null || id.startsWith("java.lang.Object#") ? type : id;
  }

  private @Nullable String target(ObjectOp.Dispatch call, String className, Position at) {
    return call.target() != null
        ? call.target()
        : body.classes.select(className, call.method(), at);
  }

  private Expr invoke(ObjectOp.Dispatch call, List<Expr> operands, Position at) {
    Type type = operands.get(0).type().alternatives().get(0);
    String className = body.className(type);
    if (type instanceof Literal literal && literal.sort() == Literal.Sort.STREAM) {
      return new Prints(body, at).translate(call, operands);
    } else if (call.name().equals("getClass")
        && !(type instanceof HostType host && !host.isExact())) {
      return Body.after(operands, new Literal(Literal.Sort.CLASS, className).at(at));
    } else if (StandIns.isOne(className) && StandIns.standsFor(call.owner())) {
      return standIn(call, operands, at);
    } else if (className.startsWith("[") && call.name().equals("clone")) {
      return body.call(StandIns.cloning(), operands, at);
    } else if (className.equals(Recipe.STRING)) {
      Expr result = new Strings(body).call(call.method(), operands, at);
      if (result != null) {
        return result;
      }
    } else if (call.target() == null && type instanceof EnumType constants) {
      return byConstant(call, constants, operands, at);
    } else if (call.target() == null
        && type instanceof HostType host
        && !host.isExact()
        && !call.method().startsWith("toString()")) {
      return byHostClass(call, host, operands, at);
    }
    return run(call, className, operands, at);
  }

  private Expr standIn(ObjectOp.Dispatch call, List<Expr> operands, Position at) {
    StandIns.Method method = body.copies.link.standIn(call, at);
    return body.call(
        method.id(), Stream.concat(operands.stream(), method.more().stream()).toList(), at);
  }

  private Expr run(ObjectOp.Dispatch call, String className, List<Expr> operands, Position at) {
    String id = target(call, className, at);
    Type type = operands.get(0).type();
    if (id == null) {
      throw new Refusal(
          Code.DYNAMIC,
          Classes.display(className) + " has no method " + call.name() + " on a device",
          "Call it on a class of your own, or on the host.",
          at);
    } else if (id.endsWith(GIVES_STRING)
        && (type instanceof HostType || body.classes.isJdk(owner(id), at))) {
      return new Strings(body).deferred(call.owner() + "#" + call.method(), operands, true, at);
    } else if (id.equals("java.lang.Enum#ordinal()I") && type instanceof EnumType) {
      return new Expr.View(Primitive.INT, operands.get(0), at);
    }
    return body.call(id, operands, at);
  }

  /** An enum's constants may have bodies. */
  private Expr byConstant(ObjectOp.Dispatch call, EnumType type, List<Expr> given, Position at) {
    List<String> classes = body.classes.constantClasses(type, at);
    Constant known = body.constants.of(given.get(0));
    Map<Optional<String>, List<Integer>> ordinals = new LinkedHashMap<>();
    for (int ordinal = 0; ordinal < classes.size(); ordinal++) {
      if (known == null || known.bits() == ordinal) {
        ordinals
            .computeIfAbsent(
                Optional.ofNullable(target(call, classes.get(ordinal), at)),
                unused -> new ArrayList<>())
            .add(ordinal);
      }
    }
    List<Stmt> first = new ArrayList<>();
    List<Expr> operands = ordinals.size() > 1 ? body.hold(given, first) : given;
    Expr result = null;
    for (List<Integer> some : ordinals.values()) {
      Expr own = body.attempt(() -> run(call, classes.get(some.get(0)), operands, at));
      Expr test = Constant.FALSE;
      for (int ordinal : some) {
        test =
            Exprs.or(
                test,
                Exprs.apply(
                    EQUAL,
                    new Expr.View(Primitive.INT, operands.get(0), at),
                    Constant.of(ordinal)));
      }
      result = result == null ? own : body.conditional(test, own, result);
    }
    return result == null ? ResolveOperations.never(given) : Exprs.after(first, result);
  }

  private Expr byHostClass(ObjectOp.Dispatch call, HostType type, List<Expr> given, Position at) {
    HostObjects host = new HostObjects(body);
    List<String> classes = body.classes.likelyClasses(type.className(), type.root(), at);
    String field = Classes.display(type.root().owner()) + "." + type.root().name();
    if (classes.isEmpty()) {
      throw new Refusal(
          Code.DYNAMIC,
          "Cannot tell the class of the "
              + Classes.display(type.className())
              + " that "
              + field
              + " leads to",
          "Declare the field as a class of your own, a sealed interface or an array. Write a lambda in the kernel, or as the whole initialiser of a static final field.",
          at);
    }
    List<Stmt> first = new ArrayList<>();
    List<Expr> operands = body.hold(given, first);
    String text =
        field
            + " leads to a "
            + type.className()
            + " that a device has no code for. It has that of "
            + String.join(", ", classes);
    Expr result =
        Body.never(
            List.of(
                new Stmt.Fault(
                    Site.thrown(body.shown(at), UnsupportedOperationException.class, text),
                    List.of())));
    for (String className : classes) {
      List<Expr> own = new ArrayList<>(operands);
      own.set(0, host.as(operands.get(0), className, true, at));
      result =
          body.conditional(
              host.isExactly(operands.get(0), className),
              body.attempt(() -> run(call, className, own, at)),
              result);
    }
    return Exprs.after(first, result);
  }
}
