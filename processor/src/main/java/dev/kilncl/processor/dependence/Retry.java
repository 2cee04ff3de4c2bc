package dev.kilncl.processor.dependence;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Repeats {@link Region}s until no other work-item has come between their loads and their store. An
 * element then gets exactly what the Java computes from its contents.
 */
final class Retry {
  /** What all loads of an element give in one round. Whichever comes first reads it. */
  private record Snapshot(Expr.Read old, Expr.Read isRead, Label loop, Position position) {}

  private final IdentityHashMap<Node, Snapshot> snapshots = new IdentityHashMap<>();
  private final Locals locals;

  Retry(Locals locals) {
    this.locals = locals;
  }

  /**
   * Adds the loop around regions that overlap. Their variables are declared before it, since later
   * code may use them.
   *
   * @param rewritten gives the statements, after {@link #load} and {@link #store}
   */
  void write(List<Update> updates, Supplier<List<Stmt>> rewritten, List<Stmt> out) {
    Label loop = locals.label("retry");
    List<Stmt> round = new ArrayList<>();
    Map<List<Object>, Snapshot> byElement = new HashMap<>();
    for (Update update : updates) {
      Access store = update.store();
      Snapshot snapshot =
          byElement.computeIfAbsent(
              List.of(store.array, store.element), unused -> declare(store, loop, round));
      snapshots.put(store.node, snapshot);
      requireNonNull(update.region()).loads().forEach(load -> snapshots.put(load.node, snapshot));
    }
    List<Stmt> statements = rewritten.get();
    Set<Variable> outer = Nodes.assigned(statements);
    Nodes.find(Stmt.Declare.class, statements).forEach(s -> outer.remove(s.variable()));
    Nodes.find(Stmt.Declare.class, round).forEach(s -> outer.remove(s.variable()));
    for (Variable variable : outer) {
      round.add(new Stmt.Assign(variable, locals.hold("before", new Expr.Read(variable), out)));
    }
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Declare s) {
        out.add(new Stmt.Declare(s.variable(), null));
        if (s.value() != null) {
          round.add(new Stmt.Assign(s.variable(), s.value()));
        }
      } else {
        round.add(statement);
      }
    }
    round.add(new Stmt.Break(loop));
    out.add(new Stmt.Loop(loop, true, Expr.Constant.TRUE, round, List.of()));
  }

  private Snapshot declare(Access store, Label loop, List<Stmt> round) {
    Variable old = locals.variable("old", store.array.element());
    round.add(new Stmt.Declare(old, null));
    Expr.Read isRead = locals.hold("isRead", Expr.Constant.FALSE, round);
    return new Snapshot(new Expr.Read(old), isRead, loop, store.position());
  }

  boolean replaces(Node node) {
    return snapshots.containsKey(node);
  }

  /** Takes an array and a checked index. */
  Expr load(Node load, List<Expr> element, List<Stmt> out) {
    Snapshot snapshot = requireNonNull(snapshots.get(load));
    Expr.Read old = snapshot.old();
    Expr get = new Expr.Intrinsic(Builtin.GET, old.type(), element, snapshot.position());
    out.add(
        when(
            Exprs.not(snapshot.isRead()),
            List.of(assign(old, get), assign(snapshot.isRead(), Expr.Constant.TRUE))));
    return old;
  }

  void store(Node store, List<Expr> element, Expr value, List<Stmt> out) {
    Snapshot snapshot = requireNonNull(snapshots.get(store));
    Expr old = load(store, element, out);
    Expr exchange =
        new Expr.Intrinsic(
            Builtin.COMPARE_AND_EXCHANGE,
            old.type(),
            List.of(element.get(0), element.get(1), old, value),
            snapshot.position());
    Expr seen = locals.hold("seen", exchange, out);
    out.add(when(Exprs.differ(seen, old), List.of(new Stmt.Continue(snapshot.loop()))));
  }
}
