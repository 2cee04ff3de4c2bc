package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Translates what throws and catches. Its class is known wherever an exception is thrown, so one
 * that no handler takes is a fault at once, and costs no more than a check.
 */
final class Throws {
  private final Body body;

  Throws(Body body) {
    this.body = body;
  }

  boolean isCaught(String className) {
    return isAmong(className, body.caught);
  }

  private boolean isAmong(String className, List<String> classes) {
    for (String caught : classes) {
      if (body.classes.isSubtype(className, caught, body.line)) {
        return true;
      }
    }
    return false;
  }

  static String className(Site site) {
    return site instanceof Site.Thrown thrown
        ? thrown.exception()
        : (site instanceof Site.BadIndex
                ? ArrayIndexOutOfBoundsException.class
                : ArithmeticException.class)
            .getName();
  }

  /** Throws the exception of a check. */
  Stmt raise(Site given, List<Expr> details) {
    Site site =
        given instanceof Site.Thrown t
            ? new Site.Thrown(body.shown(t.position()), t.exception(), t.parameter(), t.message())
            : given;
    return isCaught(className(site))
        ? toHandler(body.findings.recipes.value(Recipe.fault(className(site), site), details))
        : new Stmt.Fault(site, details);
  }

  /** Throws an exception of the JDK with a computed message. */
  Stmt raise(Class<?> type, Expr message, Position at) {
    ObjectOp.New made = new ObjectOp.New(type.getName(), "(Ljava/lang/String;)V", "");
    Expr exception =
        body.findings.recipes.make(Recipe.exception(made, body.shown(at)), List.of(message), at);
    return Elements.statement(throwing(exception, at));
  }

  private Stmt toHandler(Expr exception) {
    body.addThrown(exception.type());
    return new Stmt.Evaluate(body.apply(ObjectOp.Plain.THROW, Primitive.VOID, exception));
  }

  /** Takes values that may be used twice. */
  Stmt checkIndex(Expr index, Expr length, Position at) {
    List<Expr> details = List.of(index, length);
    Expr isOutside = Exprs.apply(Operator.IS_OUTSIDE, Primitive.BOOLEAN, details);
    return when(isOutside, List.of(raise(new Site.BadIndex(body.shown(at)), details)));
  }

  Expr nonZero(Expr given, Site site) {
    if (!isCaught(className(site))) {
      return new Expr.NonZero(given, site);
    }
    List<Stmt> first = new ArrayList<>();
    // A variable, since no division by a constant zero may be left.
    Expr value = body.locals.hold("value", given, first);
    first.add(
        when(Exprs.apply(EQUAL, value, Exprs.zero(value.type())), List.of(raise(site, List.of()))));
    return new Expr.Sequence(first, value);
  }

  Expr throwing(Expr exception, Position at) {
    return new Unions(body)
        .onObject(
            List.of(exception),
            "Cannot throw exception",
            at,
            type -> type,
            one -> {
              List<Stmt> out = new ArrayList<>();
              Expr value = one.get(0);
              out.add(
                  isCaught(body.className(value.type()))
                      ? toHandler(value)
                      : new Messages(body).fault(value, at, out));
              return new Expr.Sequence(out, Constant.NOTHING);
            });
  }

  /**
   * Accounts for what a call throws. A recursion also throws what only handlers within it take, and
   * that becomes a fault here.
   */
  Expr from(Expr call, Type thrown, Position at) {
    if (thrown.alternatives().stream().allMatch(type -> isCaught(body.className(type)))) {
      body.addThrown(thrown);
      return call;
    }
    List<Stmt> out = new ArrayList<>();
    Expr.Read result =
        call.type() == Primitive.VOID
            ? null
            : body.locals.hold("result", new Expr.Undefined(call.type()), out);
    Expr attempted =
        attempt(
            new ObjectOp.Attempt(List.of(Throwable.class.getName())),
            () -> {
              body.addThrown(thrown);
              return List.of(
                  result == null ? new Stmt.Evaluate(call) : Shorthand.assign(result, call));
            });
    Expr exception = body.locals.hold("thrown", attempted, out);
    Stmt again = Elements.statement(throwing(new Expr.View(thrown, exception, at), at));
    out.add(when(new Unions(body).isAmong(exception, thrown), List.of(again)));
    return new Expr.Sequence(out, result == null ? Constant.NOTHING : result);
  }

  /** The first statement of the {@link Stmt.Catch} sets the variable that takes its exceptions. */
  Expr attempt(ObjectOp.Attempt attempt, Supplier<List<Stmt>> code) {
    Type outer = body.replaceThrown(OpenType.UNKNOWN);
    int depth = body.caught.size();
    body.caught.addAll(attempt.caught());
    List<Stmt> inside = new ArrayList<>(code.get());
    body.caught.subList(depth, body.caught.size()).clear();
    Type all = body.replaceThrown(outer);
    Predicate<Type> isTaken = type -> isAmong(body.className(type), attempt.caught());
    body.addThrown(Unions.only(all, isTaken.negate()));
    Type taken = Unions.only(all, isTaken);
    Expr none = Literal.NULL.at(body.line);
    if (taken == OpenType.UNKNOWN) {
      return Exprs.after(inside, none);
    }
    Variable thrown = body.locals.variable("thrown", taken.join(Literal.NULL));
    inside.add(0, new Stmt.Assign(thrown, Exprs.view(none, thrown.type(), body.line)));
    return new Expr.Sequence(
        List.of(new Stmt.Declare(thrown, null), new Stmt.Catch(body.locals.label("try"), inside)),
        new Expr.Read(thrown));
  }
}
