package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Expr.BuildValue.DEPTH;
import static dev.kilncl.processor.ir.Expr.BuildValue.RUN;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.GREATER;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.LaneLoops;
import dev.kilncl.processor.nest.LoadFirst;
import dev.kilncl.processor.nest.OffsetsLast;
import dev.kilncl.processor.nest.Speculation;
import dev.kilncl.processor.nest.WidenAccesses;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The rounds that one lane of a team takes of a chunk, as the lanes of {@link LaneLoops}. */
final class Turns implements LaneLoops.Lanes {
  /**
   * Some rounds of a loop.
   *
   * @param first the counter in the first
   * @param count how many there are, which is a multiple of the team's run, and may be less than 0
   */
  record Chunk(Expr.Read first, Expr count) {}

  private final Team team;
  private final SharedLoop loop;
  private final Chunk chunk;
  private final Expr lanes;
  private final List<Expr.Read> own = new ArrayList<>();

  /** The place of the lane's first round, and how many rounds the chunk has from there on. */
  private final Expr start;

  private final Expr.Read left;

  Turns(Team team, SharedLoop loop, Chunk chunk) {
    this(team, loop, chunk, team.lane, WIDTH);
  }

  /** For a chunk that so many lanes share. */
  Turns(Team team, SharedLoop loop, Chunk chunk, Expr lane, Expr lanes) {
    this.lanes = lanes;
    this.team = team;
    this.loop = loop;
    this.chunk = chunk;
    start = op(lane, MULTIPLY, team.run);
    left = team.variable("left", Primitive.INT);
    own.add(team.variable("turn", Primitive.INT));
    if (team.run == RUN) {
      own.add(team.variable("next", Primitive.INT));
    }
  }

  /** The round's place in the chunk. */
  Expr place() {
    return op(start, ADD, distance());
  }

  /** Its number among the lane's. */
  Expr number() {
    return number(own);
  }

  /**
   * Adds a round's code, for all of them. A fault in it runs {@code givingUp} and skips the rest.
   */
  void write(List<Stmt> code, List<Stmt> givingUp, List<Stmt> out) {
    List<Stmt> round = loop.at(loop.after(loop.after(chunk.first, start), distance()), code);
    Locals locals = team.locals;
    LaneLoops loops =
        LoadFirst.run(
            new Stmt.Block(locals.label("round"), round), team.nest.program(), this, locals);
    team.memory.addAll(loops.isPossible() ? loops.memory() : List.of(), DEPTH);
    List<Stmt> some = loops.isPossible() ? loops.code() : List.of(loop(own, round));
    Label end = locals.label("chunk");
    List<Stmt> leaving = new ArrayList<>(givingUp);
    leaving.add(new Stmt.Break(end));
    some = Speculation.run(some, leaving);
    Stmt choice = when(op(left, GREATER, 0), some);
    if (loop.iterations().rounds() != null || lanes != WIDTH) {
      choice =
          new Stmt.If(
              op(chunk.count, EQUAL, op(lanes, MULTIPLY, DEPTH)), whole(some), List.of(choice));
    }
    out.add(
        new Stmt.Block(
            end,
            List.of(new Stmt.Declare(left.variable(), op(chunk.count, SUBTRACT, start)), choice)));
  }

  /** Without a test between its rounds, a whole chunk has all its loads in flight at once. */
  private List<Stmt> whole(List<Stmt> code) {
    return new Rename(team.locals, List.of(), code) {
      @Override
      protected void append(Stmt node, List<Stmt> list) {
        if (node instanceof Stmt.If s && Nodes.reads(List.of(s.condition()), left.variable())) {
          list.addAll(statements(s.whenTrue()));
        } else {
          super.append(node, list);
        }
      }
    }.statements(code);
  }

  private Expr distance() {
    return own.size() == 1 ? distance(own.get(0)) : op(distance(own.get(0)), ADD, own.get(1));
  }

  private Expr distance(Expr turn) {
    return op(op(turn, MULTIPLY, lanes), MULTIPLY, team.run);
  }

  @Override
  public List<Variable> ids() {
    return own.stream().map(Expr.Read::variable).toList();
  }

  @Override
  public Stmt loop(List<Expr.Read> ids, List<Stmt> body) {
    List<Stmt> run = body;
    if (ids.size() > 1) {
      WidenAccesses.Facts facts =
          WidenAccesses.Facts.of(
              team.nest, team.runs, chunk.first.variable(), team.locals, team.memory);
      run = WidenAccesses.run(run, ids.get(1), facts);
    }
    run =
        OffsetsLast.run(
            run, ids.get(0).variable(), variable -> ids.contains(new Expr.Read(variable)));
    run = ids.size() > 1 ? List.of(counting(team.locals, ids.get(1), RUN, run)) : run;
    return counting(
        team.locals,
        ids.get(0),
        op(DEPTH, DIVIDE, team.run),
        List.of(when(op(distance(ids.get(0)), LESS, left), run)));
  }

  @Override
  public Expr number(List<Expr.Read> ids) {
    return ids.size() == 1 ? ids.get(0) : op(op(ids.get(0), MULTIPLY, RUN), ADD, ids.get(1));
  }

  @Override
  public Set<Variable> common() {
    return loop.folds().keySet();
  }
}
