package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.GREATER;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/**
 * The elements of a pool of arrays whose lengths differ. Each new array follows the last, and a
 * collection moves those in use together.
 */
final class Space {
  private final Slots own;
  private final Expr starts;
  private final Locals locals;

  /** The slots that have elements, by where those are. */
  final Expr order;

  private final Expr.Read listed;
  private final Expr.Read end;

  /** Adds its declarations. */
  Space(Slots own, Expr starts, Locals locals, List<Stmt> out) {
    this.own = own;
    this.starts = starts;
    this.locals = locals;
    order = Slots.array("order", Primitive.INT, own.count, own.layout.position, locals, out);
    listed = locals.hold("listed", Constant.of(0), out);
    end = locals.hold("end", Constant.of(0), out);
  }

  Expr lacks(Expr length, Expr room) {
    return op(length, GREATER, op(room, SUBTRACT, end));
  }

  List<Stmt> append(Expr slot, Expr length) {
    return List.of(
        store(starts, slot, end),
        advance(end, length),
        store(order, listed, slot),
        advance(listed, Constant.of(1)));
  }

  void compact(Expr marks, List<Stmt> out) {
    Expr.Read count = locals.hold("count", listed, out);
    out.add(assign(listed, Constant.of(0)));
    out.add(assign(end, Constant.of(0)));
    Expr.Read place = new Expr.Read(locals.variable("place", Primitive.INT));
    Expr.Read index = new Expr.Read(locals.variable("index", Primitive.INT));
    List<Stmt> round = new ArrayList<>();
    Expr slot = locals.hold("slot", load(order, place), round);
    Stmt move =
        store(
            own.arrayOf(ObjectLayout.ELEMENTS),
            op(end, ADD, index),
            own.get(ObjectLayout.ELEMENTS, slot, index));
    List<Stmt> kept =
        new ArrayList<>(List.of(counting(locals, index, own.length(slot), List.of(move))));
    kept.addAll(append(slot, own.length(slot)));
    round.add(when(load(marks, slot), kept));
    out.add(counting(locals, place, count, round));
  }
}
