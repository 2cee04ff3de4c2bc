package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Expr.BuildValue.DEPTH;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.REMAINDER;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.CountedLoop;
import dev.kilncl.processor.loop.Linear;
import dev.kilncl.processor.nest.Memory;
import dev.kilncl.processor.prove.Schedule;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The elements that one load of a loop reads for a block's rows or columns, in {@code DEPTH}
 * rounds. The group fetches the next panel into registers while it works on one, and local memory
 * has room for two, so that one barrier does for each.
 */
final class Panel {
  /** Keeps the rounds out of each other's banks, and aligned to vectors. */
  private static final int PADDING = 4;

  /**
   * One axis of a block.
   *
   * @param index is the block's first
   * @param place how far from that a lane's is
   */
  record Side(Variable index, Expr.Read last, Expr length, Expr place) {}

  /**
   * The rounds of a loop.
   *
   * @param counter gives the counter's value in a round
   * @param isGuarded whether an address may be one that Java never uses, and outside its array
   */
  record Rounds(CountedLoop loop, Expr count, UnaryOperator<Expr> counter, boolean isGuarded) {}

  final Expr.Load load;

  private final Side side;
  private final Rounds rounds;
  private final Expr item;
  private final Locals locals;
  private final Expr turns;
  private final Expr pitch;
  private final Expr registers;
  private final Expr local;

  /**
   * Whether the load's neighbours in memory are those of later rounds, and not of later indices.
   */
  private final boolean isAlongRounds;

  Panel(Expr.Load load, Side side, Rounds rounds, Expr item, Locals locals, Memory memory) {
    this.load = load;
    this.side = side;
    this.rounds = rounds;
    this.item = item;
    this.locals = locals;
    turns = op(op(DEPTH, MULTIPLY, side.length), DIVIDE, Schedule.GROUP);
    pitch = op(side.length, ADD, PADDING);
    registers =
        memory.add(locals.variable("fetched", Origin.Memory.PRIVATE.of(load.type())), turns);
    local =
        memory.add(
            locals.variable("panel", Origin.Memory.LOCAL.of(load.type())),
            op(op(DEPTH, MULTIPLY, 2), MULTIPLY, pitch));
    Linear index = rounds.loop.linear(load.index());
    isAlongRounds = index != null && !index.isFixed() && index.slope() instanceof Expr.Constant;
  }

  /** Loads this work-item's share of the panel from a round on, which may be known to be whole. */
  Stmt fetch(Expr base, boolean isWhole) {
    Expr.Read turn = new Expr.Read(locals.variable("turn", Primitive.INT));
    Expr round = op(base, ADD, step(turn));
    Expr index = op(op(new Expr.Read(side.index), ADD, place(turn)), MIN, side.last);
    Expr element =
        new Substitution(
                Map.of(
                    side.index, index, rounds.loop.counter.variable(), rounds.counter.apply(round)))
            .expression(load);
    Expr isWanted = isWhole ? Expr.Constant.TRUE : op(round, LESS, rounds.count);
    if (rounds.isGuarded) {
      element = new Wrapping().expression(element);
      isWanted = Exprs.and(isWanted, isWithin((Expr.Load) element));
    }
    Expr nothing = Exprs.zero(load.type());
    return counting(
        locals,
        turn,
        turns,
        List.of(store(registers, turn, Exprs.conditional(isWanted, element, nothing))));
  }

  private static Expr isWithin(Expr.Load access) {
    Expr own =
        Exprs.and(
            op(access.index(), GREATER_OR_EQUAL, 0),
            op(access.index(), LESS, new Expr.Length(access.array())));
    return access.array() instanceof Expr.Load row ? Exprs.and(isWithin(row), own) : own;
  }

  /** Moves that share to local memory. */
  Stmt stash(Expr base) {
    Expr.Read turn = new Expr.Read(locals.variable("turn", Primitive.INT));
    return counting(
        locals,
        turn,
        turns,
        List.of(store(local, at(base, step(turn), place(turn)), Shorthand.load(registers, turn))));
  }

  /** What a lane loads, so many rounds after the panel's first. */
  Expr element(Expr base, Expr step) {
    return Shorthand.load(local, at(base, step, side.place));
  }

  private Expr at(Expr base, Expr step, Expr place) {
    return op(op(op(op(base, Operator.AND, DEPTH), ADD, step), MULTIPLY, pitch), ADD, place);
  }

  private Expr step(Expr turn) {
    return isAlongRounds ? op(item, REMAINDER, DEPTH) : far(turn, side.length);
  }

  private Expr place(Expr turn) {
    return isAlongRounds ? far(turn, DEPTH) : op(item, REMAINDER, side.length);
  }

  /** Neighbouring work-items fetch a line of so many elements. This is the line's number. */
  private Expr far(Expr turn, Expr line) {
    return op(
        op(item, DIVIDE, line),
        ADD,
        op(turn, MULTIPLY, op(Expr.Constant.of(Schedule.GROUP), DIVIDE, line)));
  }

  /** Drops what was proved about overflow only for the addresses that Java uses. */
  private static final class Wrapping extends Rewriter {
    @Override
    public Expr expression(Expr node) {
      Expr copy = super.expression(node);
      return copy instanceof Expr.Operation e && !e.operator().divides()
          ? new Expr.Operation(e.operator(), e.type(), e.operands(), false)
          : copy;
    }
  }
}
