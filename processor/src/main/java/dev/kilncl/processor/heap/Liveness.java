package dev.kilncl.processor.heap;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the variables whose values may still be read, at some places of a function. */
final class Liveness {
  private final Predicate<Variable> isWatched;
  private final Predicate<Stmt> isAsked;
  private final IdentityHashMap<Stmt, Set<Variable>> after = new IdentityHashMap<>();

  /** At the start of each loop's body, which only grows from pass to pass. */
  private final Map<Label, Set<Variable>> rounds = new HashMap<>();

  private final Map<Label, Set<Variable>> breaks = new HashMap<>();
  private final Map<Label, Set<Variable>> continues = new HashMap<>();
  private boolean hasGrown;

  /**
   * Keeps what is live after the statements that are asked about, which are outside any sequence.
   */
  Liveness(List<Stmt> body, Predicate<Variable> isWatched, Predicate<Stmt> isAsked) {
    this.isWatched = isWatched;
    this.isAsked = isAsked;
    do {
      hasGrown = false;
      before(body, new HashSet<>());
    } while (hasGrown);
  }

  /** In the order of their numbers, and without the one that the statement sets. */
  List<Variable> after(Stmt statement) {
    return requireNonNull(after.get(statement)).stream()
        .filter(variable -> !variable.equals(Nodes.variable(statement)))
        .sorted(Comparator.comparingInt(Variable::number))
        .toList();
  }

  boolean isLiveInto(Stmt.Loop loop, Variable variable) {
    return rounds.getOrDefault(loop.label(), Set.of()).contains(variable);
  }

  /** Each of these may change the set that it is given. */
  private Set<Variable> before(List<Stmt> code, Set<Variable> following) {
    Set<Variable> live = following;
    for (int i = code.size() - 1; i >= 0; i--) {
      live = before(code.get(i), live);
    }
    return live;
  }

  private Set<Variable> before(Stmt node, Set<Variable> live) {
    if (isAsked.test(node)) {
      after.put(node, new HashSet<>(live));
    }
    if (node instanceof Stmt.If s) {
      Set<Variable> both = before(s.whenTrue(), new HashSet<>(live));
      both.addAll(before(s.whenFalse(), live));
      return read(s.condition(), both);
    } else if (node instanceof Stmt.Loop s) {
      return loop(s, live);
    } else if (node instanceof Stmt.Block s) {
      breaks.put(s.label(), new HashSet<>(live));
      return before(s.body(), live);
    } else if (node instanceof Stmt.Switch s) {
      return select(s, live);
    } else if (node instanceof Stmt.Break || node instanceof Stmt.Continue) {
      return new HashSet<>(
          requireNonNull((node instanceof Stmt.Break ? breaks : continues).get(Labels.of(node))));
    } else if (node instanceof Stmt.Return || node instanceof Stmt.Fault) {
      live.clear();
    }
    live.remove(Nodes.variable(node));
    return read(node, live);
  }

  private Set<Variable> loop(Stmt.Loop loop, Set<Variable> live) {
    breaks.put(loop.label(), live);
    Set<Variable> round = rounds.computeIfAbsent(loop.label(), unused -> new HashSet<>());
    Set<Variable> next = before(loop.update(), tested(loop, round, live));
    continues.put(loop.label(), new HashSet<>(next));
    hasGrown |= round.addAll(before(loop.body(), next));
    return loop.testsFirst() ? tested(loop, round, live) : new HashSet<>(round);
  }

  private Set<Variable> tested(Stmt.Loop loop, Set<Variable> round, Set<Variable> following) {
    Set<Variable> live = new HashSet<>(round);
    if (!loop.test().equals(Constant.TRUE)) {
      live.addAll(following);
    }
    return read(loop.test(), live);
  }

  private Set<Variable> select(Stmt.Switch node, Set<Variable> live) {
    breaks.put(node.label(), new HashSet<>(live));
    Set<Variable> all =
        node.cases().stream().anyMatch(Stmt.Case::isDefault)
            ? new HashSet<>()
            : new HashSet<>(live);
    Set<Variable> next = live;
    for (int i = node.cases().size() - 1; i >= 0; i--) {
      next = before(node.cases().get(i).body(), next);
      all.addAll(next);
    }
    return read(node.selector(), all);
  }

  /** What a sequence sets may keep its old value, unless the sequence declares it. */
  private Set<Variable> read(Node code, Set<Variable> live) {
    List<Variable> own = new ArrayList<>();
    Nodes.any(
        code,
        node -> {
          if (node instanceof Expr.Read e && isWatched.test(e.variable())) {
            live.add(e.variable());
          } else if (node instanceof Stmt.Declare s) {
            own.add(s.variable());
          }
          return false;
        });
    own.forEach(live::remove);
    return live;
  }
}
