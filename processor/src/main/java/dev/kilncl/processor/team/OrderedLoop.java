package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.GREATER;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.Distribution;
import dev.kilncl.processor.nest.LoopNest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The lanes compute the terms of a chunk of rounds together, and one work-item then takes them in
 * Java's order. Those of all teams are neighbours, so that a GPU runs them as one.
 */
final class OrderedLoop extends TeamLoop {
  /** So many terms are read before the first is needed. */
  private static final int UNROLLED = 16;

  private final Distribution parts;
  private final Map<Variable, Expr> slots;
  private final Expr isSeated;

  /** For each variable of the ordered part, the copy of the work-item that runs it. */
  private final Map<Variable, Expr.Read> copies = new LinkedHashMap<>();

  private final Map<Variable, Expr> handed = new HashMap<>();

  OrderedLoop(SharedLoop loop, Team team, BiFunction<List<Stmt>, Expr, List<Stmt>> keeping) {
    super(loop, team, keeping);
    parts = requireNonNull(loop.parts());
    slots = loop.slots(team.staging);
    isSeated = op(team.seat, LESS, Team.TEAMS);
    needs(loop, team.nest).forEach(this::hand);
  }

  /** The variables from outside that the ordered part uses, and that differ between teams. */
  static Set<Variable> needs(SharedLoop loop, LoopNest nest) {
    List<Stmt> code = requireNonNull(loop.parts()).inOrder();
    Set<Variable> used = new LinkedHashSet<>(List.of(loop.counter()));
    for (Node node : Nodes.find(Node.class, code)) {
      Variable variable = Nodes.variable(node);
      if (variable != null
          && (variable.equals(nest.index()) || !nest.kernel().parameters().contains(variable))) {
        used.add(variable);
      }
    }
    Nodes.find(Stmt.Declare.class, code).forEach(s -> used.remove(s.variable()));
    used.removeAll(loop.exchanged());
    return used;
  }

  private void hand(Variable variable) {
    copies.put(variable, team.variable(variable.name(), variable.type()));
    handed.put(variable, team.perTeam(variable.name(), variable.type()));
  }

  @Override
  Expr write(Expr.Read isOn, Expr.Read rounds, List<Stmt> out) {
    Expr failed = loop.canFault() ? team.perTeam("failed", Primitive.BOOLEAN) : null;
    Expr last = rounds.type() == Primitive.INT ? null : team.perTeam("last", Primitive.LONG);
    handOver(isOn, rounds, failed, last, out);

    Expr.Read base = team.variable("base", rounds.type());
    Expr.Read ownRounds = requireNonNull(copies.get(rounds.variable()));
    List<Stmt> chunk = new ArrayList<>();
    Turns.Chunk own = chunk(new Expr.Read(loop.counter()), rounds, base, chunk);
    Turns before = new Turns(team, loop, own);
    List<Stmt> terms =
        keeping.apply(parts.before(slots, team.slot(team.number, before.place())), before.number());
    before.write(
        terms,
        failed == null ? List.of() : List.of(store(failed, team.number, Expr.Constant.TRUE)),
        chunk);
    chunk.add(team.barrier());

    Expr hasWork = op(base, LESS, ownRounds);
    List<Stmt> work = inOrder(ownRounds, base);
    Expr next = op(base, ADD, Exprs.convert(Team.CHUNK, rounds.type()));
    if (last != null) {
      work.add(when(op(next, LESS, ownRounds), List.of(store(last, Expr.Constant.of(0), next))));
    }
    chunk.add(
        when(
            failed == null ? hasWork : Exprs.and(hasWork, Exprs.not(load(failed, team.seat))),
            work));
    Expr hasFailed = failed == null ? Expr.Constant.FALSE : load(failed, team.number);
    Expr isStopped = locals.hold("stopped", hasFailed, chunk);
    chunk.add(team.barrier());

    if (!parts.after().isEmpty()) {
      Turns after = new Turns(team, loop, own);
      List<Stmt> stores = new ArrayList<>();
      List<Stmt> round = parts.after(slots, team.slot(team.number, after.place()));
      after.write(round, List.of(), stores);
      chunk.add(when(Exprs.not(isStopped), stores));
    }
    out.add(chunks(base, next, last, chunk));
    handBack(rounds, ownRounds, out);
    return locals.hold("failed", hasFailed, out);
  }

  private void handOver(
      Expr isOn, Expr.Read rounds, @Nullable Expr failed, @Nullable Expr last, List<Stmt> out) {
    List<Stmt> posts = new ArrayList<>();
    List<Stmt> picks = new ArrayList<>();
    copies.forEach(
        (variable, copy) -> {
          posts.add(post(variable));
          out.add(new Stmt.Declare(copy.variable(), null));
          picks.add(pick(variable));
        });
    hand(rounds.variable());
    List<Stmt> always = new ArrayList<>(List.of(when(isOn, posts), post(rounds.variable())));
    if (failed != null) {
      always.add(store(failed, team.number, Expr.Constant.FALSE));
    }
    if (last != null) {
      always.add(store(last, team.number, Exprs.zero(Primitive.LONG)));
    }
    out.add(when(op(team.lane, EQUAL, 0), always));
    out.add(team.barrier());
    Expr.Read ownRounds = requireNonNull(copies.get(rounds.variable()));
    out.add(new Stmt.Declare(ownRounds.variable(), Exprs.zero(rounds.type())));
    out.add(when(isSeated, List.of(pick(rounds.variable()))));
    out.add(when(op(ownRounds, GREATER, 0), picks));
  }

  private Stmt post(Variable variable) {
    return store(requireNonNull(handed.get(variable)), team.number, new Expr.Read(variable));
  }

  private Stmt pick(Variable variable) {
    return assign(
        requireNonNull(copies.get(variable)),
        load(requireNonNull(handed.get(variable)), team.seat));
  }

  private void handBack(Expr rounds, Expr ownRounds, List<Stmt> out) {
    List<Stmt> posts = new ArrayList<>();
    List<Stmt> picks = new ArrayList<>();
    Set<Variable> carried = Nodes.assigned(parts.inOrder());
    copies.forEach(
        (variable, copy) -> {
          if (carried.contains(variable)) {
            Expr memory = requireNonNull(handed.get(variable));
            posts.add(store(memory, team.seat, copy));
            picks.add(new Stmt.Assign(variable, load(memory, team.number)));
          }
        });
    out.add(when(op(ownRounds, GREATER, 0), posts));
    out.add(team.barrier());
    out.add(when(op(rounds, GREATER, 0), picks));
  }

  /**
   * Without the host's number of rounds, a team that has more notes where its next chunk starts.
   */
  private Stmt chunks(Expr.Read base, Expr next, @Nullable Expr last, List<Stmt> chunk) {
    List<Stmt> code = new ArrayList<>();
    code.add(new Stmt.Declare(base.variable(), Exprs.zero(base.type())));
    Expr test;
    if (last == null) {
      test = op(base, LESS, loop.rounds(team.terms));
    } else {
      Expr.Read goesOn = locals.hold("more", Expr.Constant.TRUE, code);
      chunk.add(assign(goesOn, op(base, LESS, load(last, Expr.Constant.of(0)))));
      test = goesOn;
    }
    code.add(new Stmt.Loop(locals.label("loop"), true, test, chunk, List.of(assign(base, next))));
    return new Stmt.Block(locals.label("for"), code);
  }

  private List<Stmt> inOrder(Expr rounds, Expr base) {
    List<Stmt> out = new ArrayList<>();
    Turns.Chunk chunk = chunk(requireNonNull(copies.get(loop.counter())), rounds, base, out);
    Expr count = chunk.count();
    Expr first = chunk.first();
    Expr whole = locals.hold("whole", op(count, Operator.AND, -UNROLLED), out);
    Expr.Read start = team.variable("start", Primitive.INT);
    Expr.Read next = team.variable("next", Primitive.INT);
    Expr.Read rest = team.variable("rest", Primitive.INT);
    Expr length = Expr.Constant.of(UNROLLED);
    Stmt unrolled = counting(locals, next, length, round(first, op(start, ADD, next)));
    out.add(counting(locals, start, Expr.Constant.of(0), whole, length, List.of(unrolled)));
    out.add(counting(locals, rest, whole, count, Expr.Constant.of(1), round(first, rest)));
    return out;
  }

  private List<Stmt> round(Expr first, Expr place) {
    List<Stmt> code = parts.inOrder(slots, team.slot(team.seat, place));
    return new Substitution(copies).statements(loop.at(loop.after(first, place), code));
  }
}
