package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Expr.BuildValue.PARTS;
import static dev.kilncl.processor.ir.Expr.BuildValue.WIDTH;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Operator.XOR;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Each lane folds its own rounds, and then they fold in each other's results. */
final class FoldedLoop extends TeamLoop {
  private final @Nullable Phases phases;
  private final Map<Variable, Operator> folds;

  /** For a search, the least counter that each team has found so far. */
  private final @Nullable Expr earliest;

  FoldedLoop(
      SharedLoop loop,
      Team team,
      BiFunction<List<Stmt>, Expr, List<Stmt>> keeping,
      @Nullable Phases phases) {
    super(loop, team, keeping);
    this.phases = phases;
    folds = new LinkedHashMap<>(loop.folds());
    earliest = loop.sought(team.nest) == null ? null : team.perTeam("earliest", Primitive.INT);
  }

  @Override
  Expr write(Expr.Read isOn, Expr.Read rounds, List<Stmt> out) {
    if (earliest != null) {
      Stmt clearing = store(earliest, team.number, SplitSearches.NOT_FOUND);
      out.add(when(op(team.lane, EQUAL, 0), List.of(clearing)));
      out.add(team.barrier());
    }
    Expr startsEmpty = op(team.lane, NOT_EQUAL, 0);
    startsEmpty = phases == null ? startsEmpty : Exprs.or(startsEmpty, phases.endsAfter(loop));
    List<Stmt> emptying = new ArrayList<>();
    folds.forEach(
        (variable, operator) ->
            emptying.add(
                new Stmt.Assign(variable, operator.identity((Primitive) variable.type()))));
    Expr.Read hasFailed = locals.hold("failed", Expr.Constant.FALSE, out);
    List<Stmt> own = new ArrayList<>(List.of(when(startsEmpty, emptying)));
    if (phases == null) {
      own.add(chunks(rounds, Expr.Constant.of(0), Team.CHUNK, hasFailed));
    } else {
      Stmt chunks =
          chunks(
              rounds,
              op(phases.part, MULTIPLY, Team.CHUNK),
              op(PARTS, MULTIPLY, Team.CHUNK),
              hasFailed);
      own.add(new Stmt.If(phases.runs(loop), List.of(chunks), List.of(earlierResults(phases))));
    }
    out.add(when(isOn, own));
    if (loop.canFault()) {
      folds.put(hasFailed.variable(), Operator.OR);
    }
    if (!folds.isEmpty()) {
      out.add(butterfly(isOn));
    }
    return hasFailed;
  }

  private Stmt chunks(Expr rounds, Expr start, Expr step, Expr.Read hasFailed) {
    Expr.Read base = team.variable("base", rounds.type());
    Label all = locals.label("chunks");
    List<Stmt> chunk = new ArrayList<>();
    Turns.Chunk own = chunk(new Expr.Read(loop.counter()), rounds, base, chunk);
    if (earliest != null) {
      Expr known = locals.hold("known", team.atomic(Builtin.GET, earliest, team.number), chunk);
      chunk.add(when(op(known, LESS, own.first()), List.of(new Stmt.Break(all))));
    }
    Turns turns = new Turns(team, loop, own);
    turns.write(
        keeping.apply(loop.body(), turns.number()),
        List.of(assign(hasFailed, Expr.Constant.TRUE)),
        chunk);
    if (earliest != null) {
      // After a fault the team gives up, so its other lanes may stop too.
      Expr found = new Expr.Read(requireNonNull(loop.sought(team.nest)));
      Expr news = locals.hold("news", Exprs.conditional(hasFailed, own.first(), found), chunk);
      Stmt telling = new Stmt.Evaluate(team.atomic(Builtin.MIN, earliest, team.number, news));
      chunk.add(when(op(news, NOT_EQUAL, SplitSearches.NOT_FOUND), List.of(telling)));
    }
    if (loop.canFault()) {
      chunk.add(when(hasFailed, List.of(new Stmt.Break(all))));
    }
    Stmt loops =
        counting(
            locals,
            base,
            Exprs.convert(start, rounds.type()),
            rounds,
            Exprs.convert(step, rounds.type()),
            chunk);
    return new Stmt.Block(all, List.of(loops));
  }

  private Stmt earlierResults(Phases earlier) {
    Expr.Read part = team.variable("part", Primitive.INT);
    List<Stmt> body = new ArrayList<>();
    loop.folds()
        .forEach(
            (variable, operator) -> body.add(fold(variable, earlier.read(loop, variable, part))));
    return counting(locals, part, team.lane, PARTS, WIDTH, body);
  }

  private Stmt fold(Variable variable, Expr value) {
    return new Stmt.Assign(
        variable, Exprs.apply(requireNonNull(folds.get(variable)), new Expr.Read(variable), value));
  }

  private Stmt butterfly(Expr isOn) {
    Map<Variable, Expr> slots = team.staging.slots(List.copyOf(folds.keySet()));
    Expr.Read distance = team.variable("distance", Primitive.INT);
    List<Stmt> posts = new ArrayList<>();
    List<Stmt> picks = new ArrayList<>();
    for (Variable variable : folds.keySet()) {
      Expr memory = requireNonNull(slots.get(variable));
      posts.add(store(memory, team.post(team.lane), new Expr.Read(variable)));
      picks.add(fold(variable, load(memory, team.post(op(team.lane, XOR, distance)))));
    }
    List<Stmt> step = List.of(when(isOn, posts), team.barrier(), when(isOn, picks), team.barrier());
    return counting(locals, distance, Expr.Constant.of(1), WIDTH, distance, step);
  }
}
