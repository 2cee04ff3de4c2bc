package dev.kilncl.processor.schedule;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Operator.XOR;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes the code with which a team, the work-items that run one index together, shares a loop. All
 * of a group's teams must run that code, since it has barriers.
 */
final class TeamLoops {

  /** The team's number in its group, the work-item's in its team, and how many that has. */
  final Expr.Read number;

  final Expr.Read lane;
  final Expr.Read size;

  final Staging memory;

  private final Locals locals;
  private final Terms terms;
  private final Position position;
  private final int depth;

  /** Takes how many rounds a work-item runs between two barriers. */
  TeamLoops(Locals locals, Terms terms, Position position, int depth) {
    this.locals = locals;
    this.terms = terms;
    this.position = position;
    this.depth = depth;
    memory = new Staging(Origin.Memory.LOCAL, locals);
    number = variable("team");
    lane = variable("lane");
    size = variable("lanes");
  }

  private Expr.Read variable(String name) {
    return new Expr.Read(locals.variable(name, Primitive.INT));
  }

  Stmt barrier() {
    return new Stmt.Evaluate(
        new Expr.Intrinsic(
            Builtin.BARRIER, Primitive.VOID, List.of(Expr.Constant.FALSE), position));
  }

  /**
   * Adds a loop that teams run where {@code isOn}, and after which all lanes agree on its
   * variables.
   */
  void share(SharedLoop loop, Expr isOn, List<Stmt> out) {
    Map<Variable, Expr> slots = memory.slots(loop.exchanged());
    Writer writer = new Writer(loop, isOn, slots);
    if (loop.parts() == null) {
      writer.folded(out);
    } else {
      writer.staged(loop.parts(), out);
    }
    out.add(when(isOn, List.of(new Stmt.Assign(loop.counter(), loop.counterAt(writer.rounds)))));
  }

  private final class Writer {
    final Expr rounds;
    private final SharedLoop loop;
    private final Expr isOn;
    private final Map<Variable, Expr> slots;
    private final Expr chunk = op(size, MULTIPLY, depth);

    Writer(SharedLoop loop, Expr isOn, Map<Variable, Expr> slots) {
      this.loop = loop;
      this.isOn = isOn;
      this.slots = slots;
      rounds = terms.passed(loop.iterations().rounds(), "rounds");
    }

    /** Each lane folds every so-manyth round, and then they fold in each other's results. */
    void folded(List<Stmt> out) {
      List<Stmt> own = new ArrayList<>();
      loop.folds()
          .forEach(
              (variable, operator) ->
                  own.add(
                      when(
                          op(lane, NOT_EQUAL, 0),
                          List.of(
                              new Stmt.Assign(
                                  variable, operator.identity((Primitive) variable.type()))))));

      Expr.Read base = variable("base");
      own.add(
          counting(
              locals,
              base,
              Expr.Constant.of(0),
              rounds,
              chunk,
              List.of(spread(base, place -> loop.body()))));
      out.add(when(isOn, own));
      if (loop.folds().isEmpty()) {
        return;
      }
      Expr.Read distance = variable("distance");
      Expr slot = op(op(number, MULTIPLY, size), ADD, lane);
      List<Stmt> posts = new ArrayList<>();
      List<Stmt> picks = new ArrayList<>();
      loop.folds()
          .forEach(
              (variable, operator) -> {
                Expr memory = requireNonNull(slots.get(variable));
                Expr mine = new Expr.Read(variable);
                posts.add(store(memory, slot, mine));
                picks.add(
                    new Stmt.Assign(
                        variable,
                        Exprs.apply(operator, mine, load(memory, op(slot, XOR, distance)))));
              });
      List<Stmt> step = List.of(when(isOn, posts), barrier(), when(isOn, picks), barrier());
      out.add(counting(locals, distance, Expr.Constant.of(1), size, distance, step));
    }

    /** The lanes load a chunk of rounds together, and then each runs through all of it in order. */
    void staged(Distribution parts, List<Stmt> out) {
      Expr row = locals.hold("row", op(number, MULTIPLY, op(chunk, ADD, Schedule.PADDING)), out);
      Expr.Read base = variable("base");
      List<Stmt> step = new ArrayList<>();
      Round load = place -> parts.before(slots, op(row, ADD, place));
      boolean mayRepeat = !Nodes.any(parts.before(), Stmt.Store.class::isInstance);
      step.add(when(isOn, List.of(mayRepeat ? unrolled(base, load, true) : spread(base, load))));
      step.add(barrier());
      step.add(when(isOn, inOrder(parts, base, row)));
      step.add(barrier());
      if (!parts.after().isEmpty()) {
        step.add(
            when(isOn, List.of(looped(base, place -> parts.after(slots, op(row, ADD, place))))));
      }
      out.add(counting(locals, base, Expr.Constant.of(0), rounds, chunk, step));
      if (!parts.after().isEmpty()) {
        // The next loop uses the same memory.
        out.add(barrier());
      }
    }

    private List<Stmt> inOrder(Distribution parts, Expr base, Expr row) {
      List<Stmt> out = new ArrayList<>();
      Expr count = locals.hold("count", op(chunk, MIN, op(rounds, SUBTRACT, base)), out);
      Expr whole = locals.hold("whole", op(count, Operator.AND, -depth), out);
      Round round =
          place ->
              loop.at(
                  op(base, ADD, place),
                  parts.inOrder(slots, op(row, ADD, place), op(lane, EQUAL, 0)));
      Expr.Read first = variable("first");
      Expr.Read next = variable("next");
      Stmt unrolled =
          counting(locals, next, Expr.Constant.of(depth), round.at(op(first, ADD, next)));
      out.add(
          counting(
              locals,
              first,
              Expr.Constant.of(0),
              whole,
              Expr.Constant.of(depth),
              List.of(unrolled)));
      Expr.Read last = variable("last");
      out.add(counting(locals, last, whole, count, Expr.Constant.of(1), round.at(last)));
      return out;
    }

    /** Has each lane run its rounds of a chunk. */
    private Stmt spread(Expr base, Round round) {
      Expr isWhole = op(chunk, LESS_OR_EQUAL, op(rounds, SUBTRACT, base));
      return new Stmt.If(
          isWhole, List.of(unrolled(base, round, false)), List.of(looped(base, round)));
    }

    private Stmt looped(Expr base, Round round) {
      Expr.Read place = variable("place");
      Expr end = op(chunk, MIN, op(rounds, SUBTRACT, base));
      return counting(
          locals, place, lane, end, size, loop.at(op(base, ADD, place), round.at(place)));
    }

    /**
     * Without a test between the rounds, a driver can have all their loads in flight at once.
     *
     * @param isClamped whether places beyond the last round run that one again
     */
    private Stmt unrolled(Expr base, Round round, boolean isClamped) {
      Expr.Read turn = variable("turn");
      Expr place = op(op(turn, MULTIPLY, size), ADD, lane);
      Expr own = op(base, ADD, place);
      own = isClamped ? op(own, MIN, op(rounds, SUBTRACT, 1)) : own;
      return counting(locals, turn, Expr.Constant.of(depth), loop.at(own, round.at(place)));
    }
  }
}
