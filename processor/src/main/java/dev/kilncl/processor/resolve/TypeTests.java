package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Translates casts and {@code instanceof}. */
final class TypeTests {
  private final Body body;
  private final Unions unions;

  TypeTests(Body body) {
    this.body = body;
    unions = new Unions(body);
  }

  private boolean isCertainly(Type type, String className, Position at) {
    return !type.equals(Literal.NULL)
        && !(type instanceof Primitive)
        && body.classes.isSubtype(body.className(type), className, at);
  }

  private boolean onlyHostKnows(Type type, String className, Position at) {
    return type instanceof HostType host && !host.isExact() && !isCertainly(type, className, at);
  }

  Expr isInstance(Expr given, String className, Position at) {
    List<Stmt> first = new ArrayList<>();
    Expr value = body.hold(given, first);
    Expr test =
        unions.isAmong(value, Unions.only(value.type(), type -> isCertainly(type, className, at)));
    for (Type type : value.type().alternatives()) {
      if (onlyHostKnows(type, className, at)) {
        Expr is = new HostObjects(body).isInstance(Exprs.view(value, type, at), className);
        test = Exprs.or(test, Exprs.and(unions.isAmong(value, type), is));
      }
    }
    return test instanceof Constant ? Body.after(List.of(given), test) : Exprs.after(first, test);
  }

  /** Takes a value that has passed the test for a class. */
  Expr known(Expr value, String className, Position at) {
    Type type =
        Unions.only(
            value.type(),
            own -> isCertainly(own, className, at) || onlyHostKnows(own, className, at));
    return type == OpenType.UNKNOWN
        ? ResolveOperations.never(List.of(value))
        : Exprs.view(value, type, at);
  }

  Expr cast(Expr value, String className, Position at) {
    return narrow(
        value,
        className,
        at,
        own ->
            Site.thrown(
                body.shown(at),
                ClassCastException.class,
                "class " + own + " cannot be cast to class " + className.replace('/', '.')));
  }

  /** Gives a value that is null or of a class, and else throws what goes with its own class. */
  Expr narrow(
      Expr given,
      String className,
      Position at,
      java.util.function.Function<String, Site> failure) {
    Predicate<Type> fits = type -> type.equals(Literal.NULL) || isCertainly(type, className, at);
    if (given.type() instanceof Primitive || given.type().alternatives().stream().allMatch(fits)) {
      return given;
    }
    return unions.choose(
        given,
        type ->
            fits.test(type)
                ? className
                : onlyHostKnows(type, className, at) ? type : List.of(body.className(type)),
        value -> {
          Type type = value.type().alternatives().get(0);
          if (fits.test(type)) {
            return value;
          }
          List<Stmt> out = new ArrayList<>();
          Expr held = body.hold(value, out);
          Stmt throwing =
              new Throws(body)
                  .raise(failure.apply(body.className(type).replace('/', '.')), List.of());
          if (!onlyHostKnows(type, className, at)) {
            out.add(throwing);
            return Body.never(out);
          }
          HostObjects host = new HostObjects(body);
          out.add(when(Exprs.not(host.isInstance(held, className)), List.of(throwing)));
          return new Expr.Sequence(out, host.as(held, className, false, at));
        });
  }
}
