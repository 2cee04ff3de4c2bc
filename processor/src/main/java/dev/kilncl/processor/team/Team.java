package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Expr.BuildValue.DEPTH;
import static dev.kilncl.processor.ir.Expr.BuildValue.RUN;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Memory;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.term.Terms;
import java.util.List;

/**
 * The work-items that run one index together: the parameters that say where one of them stands, and
 * the memory that they share. A team has {@code WIDTH} lanes, each of which takes {@code DEPTH}
 * rounds of a chunk.
 */
public final class Team {
  static final Expr TEAMS = op(Expr.Constant.of(Schedule.GROUP), DIVIDE, WIDTH);
  static final Expr CHUNK = op(WIDTH, MULTIPLY, DEPTH);

  /** Keeps the memory of neighbouring teams out of each other's banks, and aligned to vectors. */
  private static final int PADDING = 4;

  /** The team's number in its group, and the work-item's in its team. */
  final Expr.Read number;

  final Expr.Read lane;

  /** The team whose ordered work this work-item does, if there are so many. */
  final Expr.Read seat;

  final Locals locals;
  final LoopNest nest;
  final Runs runs;
  final Terms terms;
  final Memory memory = new Memory();

  /** How many of a lane's rounds are neighbours. */
  final Expr run;

  final Staging staging;

  private final boolean isRow;
  private final Position position;

  /** Takes whether neighbouring work-items are of one team, or else of neighbouring teams. */
  Team(LoopNest nest, Locals locals, boolean isRow, Runs runs) {
    this.nest = nest;
    this.runs = runs;
    this.locals = locals;
    terms = nest.plan().terms();
    position = nest.kernel().position();
    this.isRow = isRow;
    run = runs.longest() > 1 ? RUN : Expr.Constant.of(1);
    staging = new Staging(Origin.Memory.LOCAL, locals);
    number = variable("team", Primitive.INT);
    lane = variable("lane", Primitive.INT);
    seat = variable("seat", Primitive.INT);
  }

  Expr.Read variable(String name, Type type) {
    return new Expr.Read(locals.variable(name, type));
  }

  Stmt barrier() {
    return Shorthand.barrier(position);
  }

  /** An atomic operation on local {@code int}s, given the memory, the index and any value. */
  Expr atomic(Builtin operation, Expr... operands) {
    return new Expr.Intrinsic(operation, Primitive.INT, List.of(operands), position);
  }

  /** Where in the staged memory a team has a place of its chunk. */
  Expr slot(Expr team, Expr place) {
    return isRow
        ? op(op(team, MULTIPLY, op(CHUNK, ADD, PADDING)), ADD, place)
        : op(op(place, MULTIPLY, TEAMS), ADD, team);
  }

  /** Where a lane leaves a value for the others, if there are no chunks to stage. */
  Expr post(Expr ofLane) {
    return isRow
        ? op(op(number, MULTIPLY, WIDTH), ADD, ofLane)
        : op(op(ofLane, MULTIPLY, TEAMS), ADD, number);
  }

  /** Returns new local memory with an element for each team. */
  Expr perTeam(String name, Type type) {
    return memory.add(locals.variable(name, Origin.Memory.LOCAL.of(type)), TEAMS);
  }

  /** Completes {@link #memory}. */
  void allocate(boolean stagesChunks) {
    memory.addAll(
        staging.parameters(),
        stagesChunks
            ? op(TEAMS, MULTIPLY, op(CHUNK, ADD, PADDING))
            : Expr.Constant.of(Schedule.GROUP));
  }
}
