package dev.kilncl.processor.team;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.CountedLoop;
import dev.kilncl.processor.nest.LoopNest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Splits a loop that only looks for the round in which it leaves. The first part has no exit, and
 * folds the least counter that would take one, so a team can share it. The second is the loop as it
 * was written, from that round on.
 *
 * <p>The first part runs rounds that Java does not. Their checks are proved from the loop's test
 * alone, or else they give up.
 */
public final class SplitSearches extends Rewriter {
  static final Expr NOT_FOUND = Expr.Constant.of(Integer.MAX_VALUE);

  private final LoopNest nest;
  private final Locals locals;
  private final Set<Variable> sought = new HashSet<>();

  private SplitSearches(LoopNest nest) {
    this.nest = nest;
    locals = new Locals(nest.kernel());
  }

  /** Returns null if no outermost loop is such a search. */
  public static @Nullable LoopNest run(LoopNest nest) {
    SplitSearches pass = new SplitSearches(nest);
    Function split = pass.rewrite(nest.kernel());
    return !pass.sought.isEmpty() && nest.plan().spec().checked()
        ? nest.with(nest.program().then(split), pass.sought)
        : null;
  }

  @Override
  public Expr expression(Expr node) {
    return node;
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (!(node instanceof Stmt.Loop loop)) {
      super.append(node, out);
      return;
    }
    CountedLoop counted = CountedLoop.of(withPlainTest(loop), array -> false);
    if (counted != null && loop.update().size() == 1 && Labels.endsEarly(counted.loop)) {
      scan(counted, out);
    }
    out.add(loop);
  }

  /** Turns {@code while (k < n && c)} into a loop that starts with {@code if (!c) break}. */
  private static Stmt.Loop withPlainTest(Stmt.Loop loop) {
    if (loop.test() instanceof Expr.Conditional both
        && both.whenFalse().equals(Expr.Constant.FALSE)
        && Nodes.assigned(loop.update()).stream().noneMatch(k -> mayBound(both.whenTrue(), k))) {
      List<Stmt> body = new ArrayList<>(loop.body());
      body.add(0, when(Exprs.not(both.whenTrue()), List.of(new Stmt.Break(loop.label()))));
      return withPlainTest(
          new Stmt.Loop(loop.label(), loop.testsFirst(), both.condition(), body, loop.update()));
    }
    return loop;
  }

  /** Whether a proof about later rounds may rest on a part of the test. */
  private static boolean mayBound(Node condition, Variable counter) {
    return Nodes.isRead(condition, counter)
        || (!(condition instanceof Expr.Load)
            && Nodes.children(condition).stream().anyMatch(part -> mayBound(part, counter)));
  }

  /** Adds the first part, unless the rounds before the last do more than look. */
  private void scan(CountedLoop counted, List<Stmt> out) {
    Stmt.Loop loop = counted.loop;
    Expr.Read found = new Expr.Read(locals.variable("found", Primitive.INT));
    List<Stmt> hit =
        List.of(
            assign(found, Exprs.apply(MIN, found, counted.counter)),
            new Stmt.Continue(loop.label()));
    List<Stmt> body = new Exits(loop, hit).statements(loop.body());
    // An exit may be what keeps the counter from overflowing.
    Stmt step =
        assign(counted.counter, Exprs.apply(ADD, counted.counter, Expr.Constant.of(counted.step)));
    Stmt.Loop scan = new Stmt.Loop(loop.label(), true, loop.test(), body, List.of(step));
    if (!Labels.endsEarly(scan) && onlyLooks(body, found.variable(), counted)) {
      out.add(new Stmt.Declare(found.variable(), NOT_FOUND));
      out.add(new Rename(locals, List.of(), List.of(scan)).statement(scan));
      out.add(
          when(Exprs.apply(NOT_EQUAL, found, NOT_FOUND), List.of(assign(counted.counter, found))));
      sought.add(found.variable());
    }
  }

  private boolean onlyLooks(List<Stmt> body, Variable found, CountedLoop search) {
    return Nodes.carried(body).equals(Set.of(found))
        && ArrayUse.stored(body).isEmpty()
        && Collections.disjoint(ArrayUse.loaded(body), nest.plan().use().written())
        && Nodes.find(Stmt.Loop.class, body).stream().allMatch(inner -> isEven(inner, search));
  }

  /** Whether an inner loop takes no longer on what Java never looks at. */
  private static boolean isEven(Stmt.Loop loop, CountedLoop search) {
    CountedLoop inner = CountedLoop.of(loop, array -> false);
    Expr first = inner == null ? null : search.declared.get(inner.counter.variable());
    return inner != null
        && first != null
        && inner.step == 1
        && inner.test.operator() == LESS
        && search.invariant(first) != null
        && search.invariant(inner.test.right()) != null;
  }

  /** Replaces each straight way out of a loop, with what it does before it jumps. */
  private static final class Exits extends Rewriter {
    private final Set<Label> inner = new HashSet<>();
    private final Stmt next;
    private final List<Stmt> hit;

    Exits(Stmt.Loop loop, List<Stmt> hit) {
      this.hit = hit;
      next = new Stmt.Continue(loop.label());
      for (Stmt statement : Nodes.find(Stmt.class, loop.body())) {
        if (!Labels.isJump(statement) && Labels.of(statement) != null) {
          inner.add(Labels.of(statement));
        }
      }
    }

    @Override
    public List<Stmt> statements(List<Stmt> code) {
      int start = code.size();
      if (start == 0 || !isExit(code.get(start - 1))) {
        return super.statements(code);
      }
      while (start > 0
          && !Nodes.any(code.get(start - 1), node -> Labels.isJump(node) && !isExit(node))) {
        start--;
      }
      List<Stmt> out = new ArrayList<>(super.statements(code.subList(0, start)));
      out.addAll(hit);
      return out;
    }

    private boolean isExit(Node node) {
      return Labels.isJump(node) && !node.equals(next) && !inner.contains(Labels.of((Stmt) node));
    }

    @Override
    public Expr expression(Expr node) {
      return node;
    }
  }
}
