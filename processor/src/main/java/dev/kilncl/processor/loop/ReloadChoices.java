package dev.kilncl.processor.loop;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Has a search keep the place of its best element, and load that again after the loop. Copying its
 * components costs an instruction for each in every round, and loads that the search does not need.
 */
public final class ReloadChoices extends Rewriter {
  private static final int LEAST_COPIES = 3;

  /** No counter that is below a bound has this value. */
  private static final Expr NONE = Expr.Constant.of(Integer.MAX_VALUE);

  private final Locals locals;
  private final Effects effects;

  private ReloadChoices(Function function, Effects effects) {
    locals = new Locals(function);
    this.effects = effects;
  }

  public static Program run(Program program) {
    Effects effects = Effects.of(program);
    return program.map(function -> new ReloadChoices(function, effects).rewrite(function));
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Stmt copy = statement(node);
    if (copy instanceof Stmt.Block block
        && block.isForLoop()
        && block.body().get(1) instanceof Stmt.Loop loop) {
      for (Stmt statement : loop.body()) {
        if (statement instanceof Stmt.If s
            && s.whenTrue().size() >= LEAST_COPIES
            && reload(block, loop, s, out)) {
          return;
        }
      }
    }
    out.add(copy);
  }

  private boolean reload(Stmt.Block block, Stmt.Loop loop, Stmt.If choice, List<Stmt> out) {
    CountedLoop counted = CountedLoop.of(loop, array -> false);
    if (counted == null
        || counted.test.operator() != Operator.LESS
        || !counted.counter.variable().equals(Nodes.variable(block.body().get(0)))
        || Labels.leaves(loop)
        || Nodes.any(loop, Expr.NewArray.class::isInstance)
        || Nodes.any(loop, effects::writes)) {
      return false;
    }
    Set<Variable> needed = new HashSet<>();
    List<Stmt> copies = choice.whenTrue().stream().filter(s -> isCopy(s, counted, needed)).toList();
    if (copies.size() < LEAST_COPIES
        || choice.whenTrue().stream()
            .limit(choice.whenTrue().indexOf(copies.get(copies.size() - 1)))
            .anyMatch(Labels::leaves)) {
      return false;
    }
    Expr.Read best = locals.hold("best", NONE, out);
    List<Stmt> rest = new ArrayList<>(choice.whenTrue());
    rest.removeAll(copies);
    rest.add(choice.whenTrue().indexOf(copies.get(0)), assign(best, counted.counter));
    List<Stmt> body = new ArrayList<>(loop.body());
    body.set(body.indexOf(choice), new Stmt.If(choice.condition(), rest, choice.whenFalse()));
    out.add(
        new Stmt.Block(
            block.label(),
            List.of(
                block.body().get(0),
                new Stmt.Loop(loop.label(), true, loop.test(), body, loop.update()))));
    List<Stmt> again = new ArrayList<>(List.of(new Stmt.Declare(counted.counter.variable(), best)));
    Nodes.find(Stmt.Declare.class, loop.body()).stream()
        .filter(s -> needed.contains(s.variable()))
        .forEach(again::add);
    again.addAll(copies);
    out.add(
        when(
            Exprs.apply(Operator.NOT_EQUAL, best, NONE),
            new Rename(locals, List.of(), again).statements(again)));
    return true;
  }

  /**
   * Whether nothing else in the loop uses a statement's variable, and its value can be had again.
   */
  private static boolean isCopy(Stmt statement, CountedLoop loop, Set<Variable> needed) {
    Set<Variable> own = new HashSet<>(needed);
    boolean isCopy =
        statement instanceof Stmt.Assign s
            && !loop.declared.containsKey(s.variable())
            && Nodes.find(Node.class, loop.loop).stream()
                    .filter(node -> s.variable().equals(Nodes.variable(node)))
                    .count()
                == 1
            && repeats(s.value(), loop, own);
    if (isCopy) {
      needed.addAll(own);
    }
    return isCopy;
  }

  /** Notes the variables of the loop that a value comes from. */
  private static boolean repeats(@Nullable Expr value, CountedLoop loop, Set<Variable> needed) {
    if (value instanceof Expr.Read e && !e.equals(loop.counter)) {
      Variable variable = e.variable();
      return !loop.assigned.contains(variable)
          && (!loop.declared.containsKey(variable)
              || !needed.add(variable)
              || repeats(loop.declared.get(variable), loop, needed));
    }
    return value != null
        && (value instanceof Expr.Load e ? e.check() == null : Exprs.isPure(value))
        && !(value instanceof Expr.Operation e && e.type().isFloating())
        && Nodes.children(value).stream().allMatch(part -> repeats((Expr) part, loop, needed));
  }
}
