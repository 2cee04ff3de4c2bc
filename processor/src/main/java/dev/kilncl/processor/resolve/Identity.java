package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.EQUAL;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Translates {@code ==} between references. */
final class Identity {
  private final Body body;
  private final Unions unions;

  Identity(Body body) {
    this.body = body;
    unions = new Unions(body);
  }

  Expr same(Expr first, Expr second, Position at) {
    List<Stmt> out = new ArrayList<>();
    Expr a = body.hold(first, out);
    Expr b = body.hold(second, out);
    Expr test = Constant.FALSE;
    for (Type left : a.type().alternatives()) {
      for (Type right : b.type().alternatives()) {
        Expr equal = compare(Exprs.view(a, left, at), Exprs.view(b, right, at), at);
        if (!equal.equals(Constant.FALSE)) {
          Expr both = and(unions.isAmong(a, left), unions.isAmong(b, right));
          test = Exprs.or(test, and(both, equal));
        }
      }
    }
    return test instanceof Constant
        ? Body.after(List.of(first, second), test)
        : Exprs.after(out, test);
  }

  private static Expr and(Expr a, Expr b) {
    return b.equals(Constant.TRUE) ? a : Exprs.and(a, b);
  }

  private Expr compare(Expr a, Expr b, Position at) {
    Type left = a.type();
    Type right = b.type();
    if (left.equals(Literal.NULL) || right.equals(Literal.NULL)) {
      return Constant.of(left.equals(right));
    } else if (left instanceof HostType || right instanceof HostType) {
      return right instanceof HostType ? withHost(a, b, at) : withHost(b, a, at);
    } else if (!left.kind().equals(right.kind())) {
      return Constant.FALSE;
    } else if (left instanceof Literal) {
      return Constant.TRUE;
    } else if (left instanceof ArrayType one) {
      return arrays(one, (ArrayType) right, at);
    } else if (left instanceof RecordType record) {
      return values(a, b, record, at);
    }
    return numbers(a, b, at);
  }

  private static Expr numbers(Expr a, Expr b, Position at) {
    return Exprs.apply(
        EQUAL, new Expr.View(Primitive.INT, a, at), new Expr.View(Primitive.INT, b, at));
  }

  private Expr withHost(Expr other, Expr host, Position at) {
    Type type = other.type();
    if (type instanceof HostType own) {
      // The initialiser of each such field has made an object of its own.
      return own.isNew() && ((HostType) host.type()).isNew()
          ? Constant.of(own.equals(host.type()))
          : numbers(other, host, at);
    }
    String className = body.className(type);
    String hosts = body.className(host.type());
    if (type instanceof ObjectType || !body.classes.isSubtype(className, hosts, at)) {
      return Constant.FALSE;
    } else if (type instanceof EnumType) {
      return numbers(new HostObjects(body).constant(other, at), host, at);
    } else if (type instanceof RecordType record
        && body.findings.recipes.of(type) == null
        && !Classes.isBox(className)) {
      body.choices.putInSlots(List.of(record.name()));
    }
    throw unknown(className, at);
  }

  private Expr values(Expr a, Expr b, RecordType record, Position at) {
    Recipe recipe = body.findings.recipes.of(record);
    String className = body.className(record);
    if (className.equals("java.lang.Boolean") || className.equals("java.lang.Byte")) {
      // The JVM has only one box for each of their values.
      Fields fields = new Fields(body);
      return Exprs.apply(
          EQUAL, Exprs.promote(fields.component(a, 0)), Exprs.promote(fields.component(b, 0)));
    } else if (!Classes.isBox(className) && (recipe == null || className.startsWith("["))) {
      body.choices.putInSlots(List.of(recipe == null ? record.name() : recipe.place()));
    }
    throw unknown(className, at);
  }

  private Expr arrays(ArrayType a, ArrayType b, Position at) {
    if (!Collections.disjoint(NewArrays.places(a), NewArrays.places(b))) {
      body.choices.putInSlots(NewArrays.places(a));
    }
    if (Collections.disjoint(a.origins(), b.origins()) && !(hasArgument(a) && hasArgument(b))) {
      return Constant.FALSE;
    } else if (a.origins().size() == 1 && b.origins().size() == 1) {
      Origin left = a.origins().get(0);
      if (left instanceof Origin.Argument p
          && b.origins().get(0) instanceof Origin.Argument q
          && p.level() + q.level() == 0) {
        return p.equals(q)
            ? Constant.TRUE
            : body.copies.host.same(p.parameter(), q.parameter(), at);
      } else if (left instanceof Origin.Shared) {
        return Constant.TRUE;
      }
    }
    throw unknown(body.className(a), at);
  }

  private static boolean hasArgument(ArrayType type) {
    return type.origins().stream().anyMatch(Origin.Argument.class::isInstance);
  }

  private static Refusal unknown(String className, Position at) {
    return new Refusal(
        Code.IDENTITY,
        "A device cannot tell whether this is the same " + Classes.display(className),
        at);
  }
}
