package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.UnionType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Tests which alternative a reference has, and runs the code for that. */
final class Unions {
  private final Body body;

  Unions(Body body) {
    this.body = body;
  }

  static boolean mayBeNull(Type type) {
    return type.alternatives().contains(Literal.NULL);
  }

  static Type only(Type type, Predicate<Type> test) {
    return UnionType.of(type.alternatives().stream().filter(test).toList());
  }

  /** Whether a value that may be used twice has one of the alternatives of a type. */
  Expr isAmong(Expr value, Type some) {
    List<Type> all = value.type().alternatives();
    List<Type> chosen = some.alternatives();
    if (chosen.isEmpty() || chosen.size() == all.size()) {
      return Constant.of(!chosen.isEmpty());
    } else if (2 * chosen.size() > all.size()) {
      return Exprs.not(isAmong(value, only(value.type(), type -> !chosen.contains(type))));
    }
    Expr test = Constant.FALSE;
    for (Type alternative : chosen) {
      Expr tag = Constant.of(body.findings.tags.of(alternative));
      test =
          Exprs.or(
              test, Exprs.apply(EQUAL, body.apply(ObjectOp.Plain.TAG, Primitive.INT, value), tag));
    }
    return test;
  }

  /** Applies an action to a value as each of its alternatives. */
  Expr choose(Expr value, UnaryOperator<Expr> action) {
    return choose(value, type -> type, action);
  }

  /** The same, with one action for the alternatives that have the same key. */
  Expr choose(
      Expr value, java.util.function.Function<Type, Object> key, UnaryOperator<Expr> action) {
    if (!(value.type() instanceof UnionType)) {
      return value.type() == OpenType.UNKNOWN ? value : action.apply(value);
    }
    body.copies.link.effort.spend(value.type().alternatives().size());
    Map<Object, Type> groups = new LinkedHashMap<>();
    value.type().alternatives().forEach(type -> groups.merge(key.apply(type), type, Type::join));
    if (groups.size() == 1) {
      return action.apply(value);
    }
    List<Stmt> first = new ArrayList<>();
    Expr held = body.hold(value, first);
    Expr result = null;
    for (Type group : groups.values()) {
      Expr own = body.attempt(() -> action.apply(new Expr.View(group, held, body.line)));
      result = result == null ? own : body.conditional(isAmong(held, group), own, result);
    }
    return Exprs.after(first, requireNonNull(result));
  }

  /**
   * Applies an action to the operands of an instruction that throws if the first is null, after all
   * have been evaluated. The action gets the first as each of its alternatives.
   */
  Expr onObject(
      List<Expr> operands,
      String failure,
      Position at,
      java.util.function.Function<Type, Object> key,
      java.util.function.Function<List<Expr>, Expr> action) {
    Type type = operands.get(0).type();
    if (!(type instanceof UnionType) && !mayBeNull(type)) {
      return action.apply(operands);
    }
    List<Stmt> first = new ArrayList<>();
    List<Expr> held = body.hold(operands, first);
    Expr object = checked(held.get(0), failure, at, first);
    Expr result =
        choose(
            object,
            key,
            one -> {
              List<Expr> own = new ArrayList<>(held);
              own.set(0, one);
              return action.apply(own);
            });
    return Exprs.after(first, result);
  }

  /** Gives a value that is not null, and else throws. */
  Expr nonNull(Expr value, String failure, Position at) {
    if (!mayBeNull(value.type())) {
      return value;
    }
    List<Stmt> first = new ArrayList<>();
    Expr object = checked(body.hold(value, first), failure, at, first);
    return Exprs.after(first, object);
  }

  private Expr checked(Expr value, String failure, Position at, List<Stmt> out) {
    Type rest = only(value.type(), type -> !type.equals(Literal.NULL));
    if (mayBeNull(value.type())) {
      Site site = Site.thrown(body.shown(at), NullPointerException.class, failure);
      Expr tag =
          rest == OpenType.UNKNOWN
              ? Constant.of(0)
              : body.apply(ObjectOp.Plain.TAG, Primitive.INT, value);
      out.add(new Stmt.Evaluate(new Throws(body).nonZero(tag, site)));
    }
    return rest == OpenType.UNKNOWN ? Body.never(List.of()) : Exprs.view(value, rest, at);
  }
}
