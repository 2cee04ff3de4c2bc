package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a store's {@link Region}, by going back from it as far as nothing else is written. */
final class Regions {
  /**
   * Where a statement stands.
   *
   * @param branching the {@code if}, the switch or the block whose list it is, if a region may hold
   *     that
   */
  private record Seat(List<Stmt> list, int index, @Nullable Stmt branching) {}

  private final IdentityHashMap<Node, Seat> seats = new IdentityHashMap<>();
  private final Effects effects;
  private final boolean prints;
  private final boolean hasCollectives;

  Regions(Program program) {
    effects = Effects.of(program);
    prints = program.any(Stmt.Print.class::isInstance);
    hasCollectives = program.uses(Builtin::isCollective);
    program.functions().values().forEach(function -> seat(function.body(), null));
    for (Node node : program.find(Node.class)) {
      if (node instanceof Stmt.If s) {
        seat(s.whenTrue(), s);
        seat(s.whenFalse(), s);
      } else if (node instanceof Stmt.Block s) {
        seat(s.body(), s);
      } else if (node instanceof Stmt.Loop s) {
        seat(s.body(), null);
      } else if (node instanceof Stmt.Switch s) {
        boolean isFallenInto = false;
        for (Stmt.Case choice : s.cases()) {
          seat(choice.body(), isFallenInto ? null : s);
          isFallenInto = choice.body().isEmpty() ? isFallenInto : !leaves(choice.body());
        }
      } else if (node instanceof Expr.Sequence e) {
        seat(e.statements(), null);
      }
    }
  }

  private void seat(List<Stmt> list, @Nullable Stmt branching) {
    for (int i = 0; i < list.size(); i++) {
      seats.put(list.get(i), new Seat(list, i, branching));
    }
  }

  /**
   * The shortest region with as many of some loads as any can have, or null if that is none.
   *
   * @param deferrable other stores, which need not end a region if they lead straight to this one
   */
  @Nullable Region of(Access store, List<Access> loads, Set<Node> deferrable) {
    IdentityHashMap<Node, Access> wanted = new IdentityHashMap<>();
    loads.forEach(load -> wanted.put(load.node, load));
    List<Access> found = new ArrayList<>();
    List<Stmt> deferred = new ArrayList<>();
    Region region = null;
    Stmt last = (Stmt) store.node;
    while (last != null && seats.containsKey(last)) {
      Seat seat = seats.get(last);
      for (int i = seat.index(); i >= 0; i--) {
        Stmt first = seat.list().get(i);
        boolean waits =
            deferrable.contains(first)
                && last instanceof Stmt.Store
                && mayFollow((Stmt.Store) first, seat.list().subList(i + 1, seat.index() + 1));
        if (waits) {
          deferred.add(0, first);
        }
        List<? extends Node> run =
            waits || i == seat.index() ? head(first) : List.of(straightOn(first));
        if (wanted.isEmpty() || Nodes.any(run, this::isIrreversible)) {
          return region;
        }
        for (Expr.Load load : Nodes.find(Expr.Load.class, run)) {
          if (wanted.containsKey(load)) {
            found.add(wanted.remove(load));
            region = new Region(first, last, List.copyOf(found), List.copyOf(deferred));
          }
        }
      }
      last = seat.branching();
      // Work-items that go round more often than others would not meet them.
      if (last != null && hasCollectives && Nodes.any(last, this::mayBeCollective)) {
        return region;
      }
    }
    return region;
  }

  /** What a store, or a statement around it, evaluates before it. */
  private static List<? extends Node> head(Stmt node) {
    if (node instanceof Stmt.If s) {
      return List.of(s.condition());
    } else if (node instanceof Stmt.Switch s) {
      return List.of(s.selector());
    }
    return node instanceof Stmt.Store ? Nodes.children(node) : List.of();
  }

  /** A statement without a branch from which no way leads to the next. */
  private Stmt straightOn(Stmt node) {
    if (!(node instanceof Stmt.If s) || (hasCollectives && Nodes.any(s, this::mayBeCollective))) {
      return node;
    }
    return new Stmt.If(s.condition(), unlessItLeaves(s.whenTrue()), unlessItLeaves(s.whenFalse()));
  }

  private static List<Stmt> unlessItLeaves(List<Stmt> branch) {
    return leaves(branch) ? List.of() : branch;
  }

  private static boolean leaves(List<Stmt> branch) {
    return !branch.isEmpty() && Labels.isJump(branch.get(branch.size() - 1));
  }

  /** Whether some statements run to their end, and cannot see what a store has written. */
  private static boolean mayFollow(Stmt.Store store, List<Stmt> rest) {
    List<Origin> stored = ((ArrayType) store.array().type()).origins();
    return !Nodes.any(
        rest,
        node ->
            node instanceof Expr.Load load
                ? !Collections.disjoint(((ArrayType) load.array().type()).origins(), stored)
                : Labels.isJump(node)
                    || node instanceof Expr.Call
                    || node instanceof Expr.Intrinsic);
  }

  private boolean isIrreversible(Node node) {
    return effects.writes(node)
        || node instanceof Expr.NewArray
        || node instanceof Stmt.Print
        || (prints && node instanceof Expr.Call);
  }

  private boolean mayBeCollective(Node node) {
    return (node instanceof Expr.Intrinsic e && e.builtin().isCollective())
        || (node instanceof Expr.Call && effects.writes(node));
  }
}
