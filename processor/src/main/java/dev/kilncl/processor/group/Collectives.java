package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The statements of a flat function that every work-item of a team must reach: collective
 * operations, jumps that skip one, and all that holds either.
 */
final class Collectives {
  private static final Stmt RETURN = new Stmt.Return(null);

  /** Each such statement, with the jumps that would skip nothing from its end. */
  private final IdentityHashMap<Stmt, Set<Stmt>> marked = new IdentityHashMap<>();

  private final Predicate<Node> counts;

  /** Those for a group or a sub-group. */
  Collectives(List<Stmt> body) {
    this(body, Collectives::isOperation);
  }

  private Collectives(List<Stmt> body, Predicate<Node> counts) {
    this.counts = counts;
    mark(body, Set.of(RETURN));
  }

  /** Only those that need the whole group. */
  static Collectives ofGroup(List<Stmt> body) {
    return new Collectives(body, Collectives::needsGroup);
  }

  boolean contains(Stmt statement) {
    return marked.containsKey(statement);
  }

  /** The jumps that would skip nothing, if they came right after a collective statement. */
  Set<Stmt> harmlessAfter(Stmt statement) {
    return marked.getOrDefault(statement, Set.of());
  }

  boolean holdsOperation(Stmt statement) {
    return Nodes.any(statement, counts);
  }

  static boolean needsGroup(Node node) {
    return isOperation(node) && !(node instanceof Expr.Intrinsic e && e.isOnSubGroup());
  }

  /** Whether a node is a collective operation itself. */
  static boolean isOperation(Node node) {
    return (node instanceof Expr.Intrinsic e && e.builtin().isCollective())
        || (node instanceof Expr.NewArray array && array.type().isShared());
  }

  /** The collective intrinsic that a statement starts with, if any. */
  static Expr.@Nullable Intrinsic operation(Stmt statement) {
    Expr first = statement instanceof Stmt.If s ? s.condition() : value(statement);
    return first instanceof Expr.Intrinsic e && e.builtin().isCollective() ? e : null;
  }

  /**
   * What a declaration or an evaluation computes. In a flat function only that can have effects.
   */
  static @Nullable Expr value(Stmt statement) {
    return statement instanceof Stmt.Declare s
        ? s.value()
        : statement instanceof Stmt.Evaluate s ? s.value() : null;
  }

  /** The labels outside a statement that it may jump to. */
  static Set<Label> exits(Stmt statement) {
    Set<Label> aimedAt = new HashSet<>();
    Set<Label> inside = new HashSet<>();
    for (Stmt part : Nodes.find(Stmt.class, statement)) {
      Label label = Labels.of(part);
      if (label != null) {
        (Labels.isJump(part) ? aimedAt : inside).add(label);
      }
    }
    aimedAt.removeAll(inside);
    return aimedAt;
  }

  /** Goes backwards, knowing the jumps that would skip nothing from the end of the list. */
  private boolean mark(List<Stmt> statements, Set<Stmt> harmless) {
    boolean found = false;
    for (int i = statements.size() - 1; i >= 0; i--) {
      Set<Stmt> after = found ? Set.of() : harmless;
      if (isCollective(statements.get(i), after)) {
        marked.put(statements.get(i), after);
        found = true;
      }
    }
    return found;
  }

  private boolean isCollective(Stmt node, Set<Stmt> harmless) {
    if (Labels.isJump(node)) {
      return !harmless.contains(node instanceof Stmt.Return ? RETURN : node);
    } else if (node instanceof Stmt.If s) {
      boolean inFirst = mark(s.whenTrue(), harmless);
      return mark(s.whenFalse(), harmless) || inFirst;
    } else if (node instanceof Stmt.Block s) {
      return mark(s.body(), with(harmless, new Stmt.Break(s.label())));
    } else if (node instanceof Stmt.Switch s) {
      return mark(
          s.cases().stream().flatMap(c -> c.body().stream()).toList(),
          with(harmless, new Stmt.Break(s.label())));
    } else if (node instanceof Stmt.Loop s) {
      Stmt next = new Stmt.Continue(s.label());
      boolean holdsOne =
          holdsOperation(s)
              || mark(s.body(), with(with(harmless, new Stmt.Break(s.label())), next));
      // Leaving such a loop skips its later iterations.
      return holdsOne && mark(s.body(), Set.of(next));
    }
    Expr value = value(node);
    return value != null && counts.test(value);
  }

  private static Set<Stmt> with(Set<Stmt> jumps, Stmt more) {
    Set<Stmt> all = new HashSet<>(jumps);
    all.add(more);
    return all;
  }
}
