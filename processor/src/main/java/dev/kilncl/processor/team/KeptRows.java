package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Expr.BuildValue.DEPTH;
import static dev.kilncl.processor.ir.Expr.BuildValue.KEEP;
import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.Loads;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.Predication;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what one of a team's loops loads in registers for the later ones. The runtime sets {@code
 * KEEP} where a chunk holds all rounds.
 */
final class KeptRows {
  private static final int MOST_ROWS = 2;

  /** Stands for a loop's counter, so that the loads of different loops can be compared. */
  private static final Expr COUNTER = new Expr.HostValue(-1, "counter");

  /** What each round of a loop loads. */
  private record Row(Expr element, Expr first, Expr step, Term rounds) {}

  private record Kept(Expr registers, Expr.Read isOn) {}

  private final Team team;
  private final IdentityHashMap<SharedLoop, Map<Expr, Row>> rows = new IdentityHashMap<>();
  private final Set<Row> repeated = new LinkedHashSet<>();
  private final Map<Row, Kept> kept = new HashMap<>();

  KeptRows(LoopNest nest, List<SharedLoop> loops, Team team) {
    this.team = team;
    Map<Variable, Expr> firsts = new HashMap<>();
    for (Stmt.Block block : Nodes.find(Stmt.Block.class, nest.body())) {
      if (block.isForLoop() && block.body().get(0) instanceof Stmt.Declare s) {
        firsts.put(s.variable(), requireNonNull(s.value()));
      }
    }
    Set<Row> seen = new HashSet<>();
    for (SharedLoop loop : loops) {
      Map<Expr, Row> own = rows(nest, loop, firsts.get(loop.counter()));
      rows.put(loop, own);
      for (Row row : own.values()) {
        if (!seen.add(row) && repeated.size() < MOST_ROWS) {
          repeated.add(row);
        }
      }
    }
  }

  private static Map<Expr, Row> rows(LoopNest nest, SharedLoop loop, @Nullable Expr first) {
    Map<Expr, Row> found = new LinkedHashMap<>();
    Term rounds = loop.iterations().rounds();
    if (rounds == null
        || first == null
        || !isFixed(first, nest)
        || loop.canFault()
        || Labels.isContinued(loop.loop())) {
      return found;
    }
    for (Expr.Load load : Loads.certain(loop.loop().body())) {
      Expr element = new Substitution(Map.of(loop.counter(), COUNTER)).expression(load);
      if (load.type() instanceof Primitive
          && nest.plan().isInput((ArrayType) load.array().type())
          && Nodes.reads(List.of(load), loop.counter())
          && Nodes.reads(List.of(load), nest.index())
          && Nodes.children(element).stream().allMatch(part -> isFixed((Expr) part, nest))) {
        found.put(load, new Row(element, first, loop.after(COUNTER, COUNTER), rounds));
      }
    }
    return found;
  }

  private static boolean isFixed(Expr value, LoopNest nest) {
    return Loads.isAddress(value, nest.kernel().parameters()::contains);
  }

  boolean isUsed() {
    return !repeated.isEmpty();
  }

  /** Rewrites the part of a round that has the loop's loads. */
  List<Stmt> apply(
      SharedLoop loop, List<Stmt> code, Expr turn, Expr.Read isOn, Predication scopes) {
    List<Stmt> out = new ArrayList<>();
    List<Stmt> saves = new ArrayList<>();
    Map<Expr, Expr> values = new HashMap<>();
    requireNonNull(rows.get(loop))
        .forEach(
            (load, row) -> {
              Kept earlier = kept.get(row);
              if (earlier != null && scopes.isWithin(earlier.isOn)) {
                Expr value =
                    Exprs.conditional(op(KEEP, EQUAL, 1), load(earlier.registers, turn), load);
                values.put(load, team.locals.hold("element", value, out));
              } else if (repeated.contains(row)) {
                Variable registers =
                    team.locals.variable("row", Origin.Memory.PRIVATE.of(load.type()));
                kept.put(row, new Kept(team.memory.add(registers, DEPTH), isOn));
                Expr element = team.locals.hold("element", load, out);
                values.put(load, element);
                saves.add(store(new Expr.Read(registers), turn, element));
              }
            });
    out.addAll(Loads.replace(code, values));
    out.addAll(saves);
    return out;
  }
}
