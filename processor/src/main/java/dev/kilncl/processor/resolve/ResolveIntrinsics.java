package dev.kilncl.processor.resolve;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.List;

/** Gives the methods of Kiln's own API the plain arrays and records that they work on. */
final class ResolveIntrinsics {
  private final Body body;

  ResolveIntrinsics(Body body) {
    this.body = body;
  }

  /** Takes an intrinsic, the check of its index, or a shared array. */
  Expr resolve(Expr node, List<Expr> given) {
    ResolveTeams teams = new ResolveTeams(body.copies.link.spec(), body.constants, body.locals);
    if (node instanceof Expr.Allocate e) {
      return teams.array(new Expr.Allocate(e.type(), e.id(), given.get(0), e.position()));
    } else if (node instanceof Expr.Within e) {
      List<Stmt> first = new ArrayList<>();
      Parts parts = Parts.of(body);
      boolean isRow = parts.column(given.get(0), e.check()) != null;
      Expr array = isRow ? given.get(0) : plain(given.get(0), e.check());
      array = Exprs.isLeaf(array) ? array : body.locals.hold("array", array, first);
      Throws exceptions = new Throws(body);
      if (!isRow && !exceptions.isCaught(ArrayIndexOutOfBoundsException.class.getName())) {
        return Exprs.after(
            first, new Expr.Within(array, given.get(1), e.span(), body.shown(e.check())));
      }
      Expr index = body.hold(given.get(1), first);
      Expr length = body.hold(new Elements(body).length(array, e.check()), first);
      first.add(exceptions.checkIndex(index, length, e.check()));
      Expr last = Exprs.apply(ADD, index, Constant.of(e.span() - 1));
      first.add(
          when(
              Exprs.apply(Operator.IS_OUTSIDE, Primitive.BOOLEAN, List.of(last, length)),
              List.of(exceptions.checkIndex(length, length, e.check()))));
      Expr place = isRow ? parts.locate(array, index, e.check(), first).get(0) : index;
      return Exprs.after(first, place);
    }
    Expr.Intrinsic e = (Expr.Intrinsic) node;
    List<Expr> values = new ArrayList<>(given);
    if (e.builtin().kind() == Builtin.Kind.ATOMIC || e.builtin().kind() == Builtin.Kind.VECTOR) {
      // For a row of a jagged array, the check of the index has made that a place in its column.
      Expr column = Parts.of(body).column(given.get(0), e.position());
      values.set(0, column == null ? given.get(0) : Body.after(given.subList(0, 1), column));
    }
    List<Expr> operands = values.stream().map(operand -> plain(operand, e.position())).toList();
    if (e.builtin().writesArray()) {
      new Elements(body).requireWritable(operands.get(0).type(), e.position());
    }
    return teams.intrinsic(new Expr.Intrinsic(e.builtin(), e.type(), operands, e.position()));
  }

  private Expr plain(Expr value, Position at) {
    Expr object = new Unions(body).nonNull(value, "The argument is null", at);
    Type type = object.type();
    if (type instanceof Primitive
        || type instanceof ArrayType
        || (type instanceof RecordType && !Parts.of(body).isPart(type))) {
      return object;
    }
    String className = type == OpenType.UNKNOWN ? "" : body.className(type.alternatives().get(0));
    if (Teams.named(className).isPresent()) {
      throw new Refusal(
          Code.COLLECTIVE, "This call needs one team, and can get a work-item or a sub-group", at);
    } else if (className.startsWith("[") || className.isEmpty()) {
      throw new Refusal(
          Code.ARRAY_CREATION,
          "This call needs an array that is a parameter, or that has a constant size and one owner",
          "Make it with a constant size, and keep it in one variable that is set once.",
          at);
    }
    return new Fields(body)
        .toValue(object, body.classes.type(Classes.descriptor(className), at), at);
  }
}
