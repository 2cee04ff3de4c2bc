package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Expr.BuildValue.DEPTH;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.GREATER;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MAX;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.Distribution;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Piece;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loop over a segment of some arrays, as over a row of a sparse matrix, whose terms depend on the
 * counter alone. The segments of a group's indices mostly follow each other. So the group computes
 * the terms for all of them in chunks, and each index takes its own in Java's order.
 *
 * <p>All teams that are in the loop give up if a check fails, or if the segments lie far apart.
 */
final class SegmentLoop extends TeamLoop {
  /** A segment counts as no longer, so that the sum for a group is an {@code int}. */
  private static final int LONGEST = 1 << 22;

  private static final Expr CHUNK = op(DEPTH, MULTIPLY, Schedule.GROUP);

  /** What a group finds out together, as places in local memory. */
  private enum Fact {
    FIRST(Integer.MAX_VALUE),
    LAST(Integer.MIN_VALUE),
    ROUNDS(0),
    FAILED(0);

    final int initial;

    Fact(int initial) {
      this.initial = initial;
    }

    @SuppressWarnings("EnumOrdinal") // Any numbering would do.
    Expr place() {
      return Expr.Constant.of(ordinal());
    }
  }

  private final Distribution parts;
  private final Map<Variable, Expr> slots;
  private final Expr item;
  private final Expr facts;

  SegmentLoop(SharedLoop loop, Team team) {
    super(loop, team, (code, turn) -> code);
    parts = requireNonNull(loop.parts());
    slots = loop.slots(team.staging);
    item = op(op(team.number, MULTIPLY, WIDTH), ADD, team.lane);
    facts =
        team.memory.add(
            locals.variable("facts", Origin.Memory.LOCAL.of(Primitive.INT)),
            Expr.Constant.of(Fact.values().length));
  }

  /** Returns the loop in the parts that this needs, or null if it does not suit. */
  static @Nullable SharedLoop of(SharedLoop loop, LoopNest nest) {
    // A round between two segments is none of Java's, and only its checks keep it in bounds.
    SharedLoop ordered =
        loop.iterations().rounds() == null && loop.canFault() && nest.plan().spec().checked()
            ? loop.inOrder()
            : null;
    Distribution parts = ordered == null ? null : ordered.parts();
    if (parts == null
        || !parts.after().isEmpty()
        || !ArrayUse.stored(parts.before()).isEmpty()
        || !Collections.disjoint(ArrayUse.loaded(parts.before()), nest.plan().use().written())) {
      return null;
    }
    Set<Variable> known = new HashSet<>(nest.kernel().parameters());
    known.remove(nest.index());
    known.add(loop.counter());
    Nodes.find(Stmt.Declare.class, parts.before()).forEach(s -> known.add(s.variable()));
    return Nodes.any(
            parts.before(), node -> node instanceof Expr.Read e && !known.contains(e.variable()))
        ? null
        : ordered;
  }

  @Override
  Expr write(Expr.Read isOn, Expr.Read rounds, List<Stmt> out) {
    Expr start = Piece.wide(new Expr.Read(loop.counter()));
    span(start, rounds, out);
    Expr first = locals.hold("first", Piece.wide(get(Fact.FIRST)), out);
    Expr end = locals.hold("end", op(Piece.wide(get(Fact.LAST)), ADD, 1), out);
    Expr sum = Piece.wide(get(Fact.ROUNDS));
    Expr isSparse =
        Exprs.and(
            op(op(end, SUBTRACT, first), GREATER, op(sum, MULTIPLY, 2)), op(sum, LESS, LONGEST));
    Expr.Read hasFailed = locals.hold("failed", isSparse, out);

    Expr.Read base = team.variable("base", Primitive.LONG);
    List<Stmt> chunk = new ArrayList<>();
    Expr next = locals.hold("next", op(op(base, ADD, Piece.wide(CHUNK)), MIN, end), chunk);
    Turns.Chunk all =
        new Turns.Chunk(
            locals.hold("first", narrow(base), chunk),
            locals.hold("count", narrow(op(next, SUBTRACT, base)), chunk));
    Turns turns = new Turns(team, loop, all, item, Expr.Constant.of(Schedule.GROUP));
    turns.write(parts.before(slots, turns.place()), List.of(set(Fact.FAILED, 1)), chunk);
    chunk.add(team.barrier());
    chunk.add(assign(hasFailed, op(get(Fact.FAILED), NOT_EQUAL, 0)));
    List<Stmt> own = new ArrayList<>();
    Expr from =
        locals.hold("from", narrow(op(op(op(start, MAX, base), MIN, next), SUBTRACT, base)), own);
    Expr to =
        locals.hold(
            "to",
            narrow(op(op(op(op(start, ADD, rounds), MAX, base), MIN, next), SUBTRACT, base)),
            own);
    Expr.Read place = team.variable("place", Primitive.INT);
    own.add(
        counting(
            locals,
            place,
            from,
            to,
            Expr.Constant.of(1),
            loop.at(op(all.first(), ADD, place), parts.inOrder(slots, place))));
    chunk.add(when(Exprs.and(isOn, Exprs.not(hasFailed)), own));
    chunk.add(team.barrier());

    out.add(new Stmt.Declare(base.variable(), first));
    Expr goesOn = Exprs.and(Exprs.not(hasFailed), op(base, LESS, end));
    out.add(
        new Stmt.Loop(
            locals.label("loop"), true, goesOn, chunk, List.of(advance(base, Piece.wide(CHUNK)))));
    return Exprs.and(isOn, hasFailed);
  }

  /** Finds the least and the greatest counter of the group, and about how many rounds it has. */
  private void span(Expr start, Expr rounds, List<Stmt> out) {
    out.add(
        when(
            op(item, EQUAL, 0),
            Stream.of(Fact.values()).map(fact -> set(fact, fact.initial)).toList()));
    out.add(team.barrier());
    List<Stmt> own =
        List.of(
            update(Builtin.MIN, Fact.FIRST, start),
            update(Builtin.MAX, Fact.LAST, op(op(start, ADD, rounds), SUBTRACT, 1)),
            update(Builtin.ADD, Fact.ROUNDS, op(rounds, MIN, LONGEST)));
    out.add(when(Exprs.and(op(team.lane, EQUAL, 0), op(rounds, GREATER, 0)), own));
    out.add(team.barrier());
  }

  private Expr get(Fact fact) {
    return load(facts, fact.place());
  }

  private Stmt set(Fact fact, int value) {
    return store(facts, fact.place(), Expr.Constant.of(value));
  }

  private Stmt update(Builtin operation, Fact fact, Expr value) {
    return new Stmt.Evaluate(team.atomic(operation, facts, fact.place(), narrow(value)));
  }

  private static Expr narrow(Expr value) {
    return Exprs.convert(value, Primitive.INT);
  }
}
