package dev.kilncl.processor.simplify;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Predictive commoning for searches such as {@code if (a[k] > a[best]) best = k}. The element at
 * {@code best} was loaded in an earlier round, and is kept in a variable. No load then waits for
 * the round before, and none has an index that data chooses.
 */
public final class CarryElements extends Rewriter {
  /**
   * A loop's statement that moves a place if a condition holds.
   *
   * @param position among the loop's statements
   */
  private record Choice(int position, Expr condition, List<Stmt> moves, Stmt.Assign move) {}

  private final Effects effects;
  private final Locals locals;

  private CarryElements(Effects effects, Function function) {
    this.effects = effects;
    locals = new Locals(function);
  }

  public static Program run(Program program) {
    if (!program.any(node -> node instanceof Stmt.Loop loop && choice(loop) != null)) {
      return program;
    }
    Effects effects = Effects.of(program);
    return program.map(function -> new CarryElements(effects, function).rewrite(function));
  }

  /** Finds one that only declarations come before, and that ends with its move. */
  private static @Nullable Choice choice(Stmt.Loop loop) {
    int position = 0;
    while (position < loop.body().size()
        && (loop.body().get(position) instanceof Stmt.Line
            || loop.body().get(position) instanceof Stmt.Declare)) {
      position++;
    }
    Stmt node = position < loop.body().size() ? loop.body().get(position) : null;
    if (node instanceof Stmt.If s
        && s.whenFalse().isEmpty()
        && !s.whenTrue().isEmpty()
        && s.whenTrue().get(s.whenTrue().size() - 1) instanceof Stmt.Assign move) {
      return new Choice(position, s.condition(), s.whenTrue(), move);
    } else if (node instanceof Stmt.Assign s && s.value() instanceof Expr.Conditional e) {
      boolean isFirst = Nodes.isRead(e.whenFalse(), s.variable());
      Stmt.Assign move = new Stmt.Assign(s.variable(), isFirst ? e.whenTrue() : e.whenFalse());
      return isFirst || Nodes.isRead(e.whenTrue(), s.variable())
          ? new Choice(
              position, isFirst ? e.condition() : Exprs.not(e.condition()), List.of(move), move)
          : null;
    }
    return null;
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Stmt copy = statement(node);
    Choice choice = copy instanceof Stmt.Loop loop ? choice(loop) : null;
    out.add(choice == null ? copy : carry((Stmt.Loop) copy, choice, out));
  }

  private Stmt carry(Stmt.Loop loop, Choice choice, List<Stmt> out) {
    List<Stmt> head = new ArrayList<>(loop.body().subList(0, choice.position));
    head.add(new Stmt.Evaluate(choice.condition));
    if (!loop.testsFirst()
        || !Exprs.isWhollyPure(loop.test())
        || Nodes.any(loop, effects::writes)
        || !Nodes.find(Expr.class, head).stream().allMatch(CarryElements::isPlain)
        || !isOnlyMove(loop, choice)) {
      return loop;
    }
    List<Expr.Load> certain = new ArrayList<>();
    head.forEach(statement -> findCertain(statement, certain));
    Variable place = choice.move.variable();
    Set<Variable> varying = Invariants.varying(loop);
    varying.remove(place);
    for (Expr.Load kept : certain) {
      Expr next = replace(kept.index(), new Expr.Read(place), choice.move.value());
      if (Nodes.reads(List.of(kept.index()), place)
          && !Nodes.reads(List.of(kept.array()), place)
          && !Nodes.any(kept, part -> varying.contains(Nodes.variable(part)))) {
        for (Expr.Load fresh : certain) {
          if (fresh.array().equals(kept.array()) && fresh.index().equals(next)) {
            return rewrite(loop, choice, head, kept, fresh, out);
          }
        }
      }
    }
    return loop;
  }

  private static boolean isPlain(Expr node) {
    return Exprs.isPure(node) || node instanceof Expr.Load || node instanceof Expr.NonZero;
  }

  /** Whether nothing else sets the place, and its new value is what it was at the condition. */
  private static boolean isOnlyMove(Stmt.Loop loop, Choice choice) {
    Stmt.Assign move = choice.move;
    Set<Variable> set = Nodes.assigned(choice.moves);
    return Nodes.find(Stmt.class, loop).stream()
                .filter(other -> move.variable().equals(Nodes.variable(other)))
                .count()
            == 1
        && !Nodes.any(
            move.value(), part -> !Exprs.isPure(part) || set.contains(Nodes.variable(part)));
  }

  /** Lists the loads of primitives that are made whenever a node is. */
  private static void findCertain(Node node, List<Expr.Load> out) {
    if (node instanceof Expr.Conditional e) {
      findCertain(e.condition(), out);
    } else {
      Nodes.children(node).forEach(child -> findCertain(child, out));
    }
    if (node instanceof Expr.Load load && load.type() instanceof Primitive) {
      out.add(load);
    }
  }

  /** The first round's loads are made before the loop too, so that they fault in Java's order. */
  private Stmt rewrite(
      Stmt.Loop loop,
      Choice choice,
      List<Stmt> head,
      Expr.Load kept,
      Expr.Load fresh,
      List<Stmt> out) {
    Expr.Read carried = locals.hold("kept", new Expr.Constant(kept.primitive(), 0), out);
    List<Stmt> first = new Swap(kept, keeping(kept, carried)).statements(head);
    out.add(new Rename(locals, List.of(), first).statement(when(loop.test(), first)));

    List<Stmt> body = new ArrayList<>();
    Expr.Read latest = new Expr.Read(locals.variable("element", fresh.type()));
    body.add(new Stmt.Declare(latest.variable(), null));
    body.addAll(
        new Swap(fresh, keeping(fresh, latest))
            .statements(new Swap(kept, carried).statements(head)));
    Expr condition = ((Stmt.Evaluate) body.remove(body.size() - 1)).value();
    List<Stmt> moves = new ArrayList<>(choice.moves);
    moves.add(assign(carried, latest));
    body.add(when(condition, moves));
    body.addAll(loop.body().subList(choice.position + 1, loop.body().size()));
    return new Stmt.Loop(loop.label(), true, loop.test(), body, loop.update());
  }

  private static Expr keeping(Expr load, Expr.Read variable) {
    return new Expr.Sequence(List.of(assign(variable, load)), variable);
  }

  private static Expr replace(Expr root, Expr old, Expr value) {
    return new Swap(old, value).expression(root);
  }

  /** Puts one expression in the place of each that equals another. */
  private static final class Swap extends Rewriter {
    private final Expr old;
    private final Expr value;

    Swap(Expr old, Expr value) {
      this.old = old;
      this.value = value;
    }

    @Override
    public Expr expression(Expr node) {
      return node.equals(old) ? new Rewriter().expression(value) : super.expression(node);
    }
  }
}
