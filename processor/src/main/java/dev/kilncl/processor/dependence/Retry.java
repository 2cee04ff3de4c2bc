package dev.kilncl.processor.dependence;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Repeats the statements from an update's load to its store until no other work-item has come
 * between them. The element then gets exactly what the Java computes from its contents.
 */
@SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
final class Retry extends Rewriter {
  private final Node load;
  private final Expr.Read old;
  private final Position position;
  private final MakeAtomic others;

  private Retry(Node load, Expr.Read old, Position position, MakeAtomic others) {
    this.load = load;
    this.old = old;
    this.position = position;
    this.others = others;
  }

  /**
   * Whether the two are in one list of statements, and all from the one to the other can run again.
   */
  static boolean isPossible(Program program, Node load, Node store) {
    Effects effects = Effects.of(program);
    boolean prints = program.any(Stmt.Print.class::isInstance);
    for (List<Stmt> list : lists(program)) {
      List<Stmt> region = region(list, load, store);
      if (!region.isEmpty()) {
        Set<Variable> set = Nodes.assigned(region);
        Nodes.find(Stmt.Declare.class, region).forEach(s -> set.remove(s.variable()));
        return set.isEmpty()
            && region.stream()
                .allMatch(s -> s == store || s instanceof Stmt.Line || Nodes.variable(s) != null)
            && !Nodes.any(
                region,
                node ->
                    node != store
                        && (effects.writes(node)
                            || node instanceof Expr.NewArray
                            || node instanceof Stmt.Print
                            || (prints && node instanceof Expr.Call)));
      }
    }
    return false;
  }

  private static List<List<Stmt>> lists(Program program) {
    List<List<Stmt>> lists = new ArrayList<>();
    program.functions().values().forEach(function -> lists.add(function.body()));
    for (Stmt node : program.find(Stmt.class)) {
      if (node instanceof Stmt.If s) {
        lists.addAll(List.of(s.whenTrue(), s.whenFalse()));
      } else if (node instanceof Stmt.Loop s) {
        lists.add(s.body());
      } else if (node instanceof Stmt.Block s) {
        lists.add(s.body());
      } else if (node instanceof Stmt.Switch s) {
        s.cases().forEach(choice -> lists.add(choice.body()));
      }
    }
    return lists;
  }

  /** The statements of a list from the one with the load to the store, or none. */
  static List<Stmt> region(List<Stmt> list, Node load, Node store) {
    int last = list.size() - 1;
    while (last >= 0 && list.get(last) != store) {
      last--;
    }
    int first = last;
    while (first >= 0 && !Nodes.any(list.get(first), node -> node == load)) {
      first--;
    }
    return first < 0 ? List.of() : list.subList(first, last + 1);
  }

  /**
   * Adds the loop. The region's variables are declared before it, since later code may use them.
   */
  static void write(
      List<Stmt> region, Update update, MakeAtomic others, Locals locals, List<Stmt> out) {
    Stmt.Store store = (Stmt.Store) update.store().node;
    Type type = store.value().type();
    Position at = update.store().position();
    Expr.Read old = new Expr.Read(locals.variable("old", type));
    Expr.Read seen = new Expr.Read(locals.variable("seen", type));
    out.add(new Stmt.Declare(old.variable(), null));
    out.add(new Stmt.Declare(seen.variable(), null));
    Retry pass = new Retry(requireNonNull(update.load()).node, old, at, others);
    List<Stmt> round = new ArrayList<>();
    for (Stmt statement : region.subList(0, region.size() - 1)) {
      if (statement instanceof Stmt.Declare s) {
        out.add(new Stmt.Declare(s.variable(), null));
        if (s.value() != null) {
          round.add(new Stmt.Assign(s.variable(), pass.expression(s.value())));
        }
      } else {
        round.add(pass.statement(statement));
      }
    }
    Expr array = locals.hold("array", pass.expression(store.array()), round);
    Expr index = locals.hold("index", pass.expression(store.index()), round);
    Expr next = locals.hold("next", pass.expression(store.value()), round);
    round.add(
        assign(
            seen,
            new Expr.Intrinsic(
                Builtin.COMPARE_AND_EXCHANGE, type, List.of(array, index, old, next), at)));
    out.add(new Stmt.Loop(locals.label("retry"), false, Exprs.differ(seen, old), round, List.of()));
  }

  @Override
  public Expr expression(Expr node) {
    if (node != load) {
      return others.replaces(node) ? others.expression(node) : super.expression(node);
    }
    List<Stmt> out = new ArrayList<>();
    List<Expr> element = others.check((Expr.Load) node, out);
    out.add(assign(old, new Expr.Intrinsic(Builtin.GET, node.type(), element, position)));
    return new Expr.Sequence(List.copyOf(out), old);
  }
}
