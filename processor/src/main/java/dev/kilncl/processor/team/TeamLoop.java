package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Operator.MAX;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Writes the code with which a team shares one loop. All of a group's teams must run that code,
 * since it has barriers. After it all lanes agree on the loop's variables.
 */
abstract class TeamLoop {
  protected final SharedLoop loop;
  protected final Team team;
  protected final Locals locals;

  /** Rewrites the code of a round that has the loop's loads, given the round's turn. */
  protected final BiFunction<List<Stmt>, Expr, List<Stmt>> keeping;

  TeamLoop(SharedLoop loop, Team team, BiFunction<List<Stmt>, Expr, List<Stmt>> keeping) {
    this.loop = loop;
    this.team = team;
    this.keeping = keeping;
    locals = team.locals;
  }

  /**
   * Adds the loop, and returns whether the team has given up.
   *
   * @param rounds how many there are where {@code isOn}, and else 0
   */
  abstract Expr write(Expr.Read isOn, Expr.Read rounds, List<Stmt> out);

  /** Declares the chunk from the round {@code base} on, given the counter before the loop. */
  protected Turns.Chunk chunk(Expr counter, Expr rounds, Expr base, List<Stmt> out) {
    Expr left = op(op(rounds, SUBTRACT, base), MIN, Exprs.convert(Team.CHUNK, rounds.type()));
    Expr count =
        rounds.type() == Primitive.INT ? left : Exprs.convert(op(left, MAX, 0), Primitive.INT);
    return new Turns.Chunk(
        locals.hold("first", loop.after(counter, base), out), locals.hold("count", count, out));
  }
}
