package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.Loads;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.nest.TileLanes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Takes the guards at a stencil's edges out of a tile's code. One test at its start gives the tile
 * up unless all of them let it load. The rest is then straight, and its lanes share their loads.
 */
final class AssumeGuards extends Rewriter {
  private final LoopNest nest;
  private final List<Variable> indices;
  private final Set<Expr> edges = new LinkedHashSet<>();

  /** Whether all that has run so far is certain, and has stored nothing. */
  private boolean isStraight = true;

  private AssumeGuards(LoopNest nest) {
    this.nest = nest;
    indices = nest.kernel().parameters().subList(0, nest.plan().spec().indexCount());
  }

  static Stmt.Block run(LoopNest nest) {
    AssumeGuards pass = new AssumeGuards(nest);
    List<Stmt> code = new ArrayList<>(pass.statements(nest.body().body()));
    if (pass.edges.isEmpty()) {
      return nest.body();
    }
    code.add(
        0, when(pass.edges.stream().reduce(Exprs::or).orElseThrow(), List.of(TileLanes.GIVE_UP)));
    return new Stmt.Block(nest.body().label(), code);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    if (!isStraight) {
      out.add(node);
    } else if (node instanceof Stmt.Block) {
      out.add(statement(node));
    } else if (node instanceof Stmt.If s) {
      boolean side = loads(s.whenTrue());
      boolean isGuard = side ? !loads(s.whenFalse()) : loads(s.whenFalse()) || skips(s.whenTrue());
      if (isGuard && assume(s.condition(), side)) {
        out.addAll(statements(side ? s.whenTrue() : s.whenFalse()));
      } else {
        keep(node, node, out);
      }
    } else {
      keep(node, Labels.of(node) == null ? statement(node) : node, out);
    }
  }

  private void keep(Stmt node, Stmt copy, List<Stmt> out) {
    isStraight =
        !Labels.leaves(node)
            && !Nodes.any(node, part -> part instanceof Stmt.Store || part instanceof Stmt.Fault);
    out.add(copy);
  }

  @Override
  public Expr expression(Expr node) {
    if (!(node instanceof Expr.Conditional e)) {
      return super.expression(node);
    }
    boolean side = loads(List.of(e.whenTrue()));
    return side != loads(List.of(e.whenFalse()))
            && e.whenTrue().type().equals(e.whenFalse().type())
            && assume(e.condition(), side)
        ? expression(side ? e.whenTrue() : e.whenFalse())
        : node;
  }

  private static boolean loads(List<? extends Node> code) {
    return Nodes.any(code, Expr.Load.class::isInstance);
  }

  private static boolean skips(List<Stmt> code) {
    return !code.isEmpty() && code.get(code.size() - 1) instanceof Stmt.Break;
  }

  private boolean assume(Expr condition, boolean holds) {
    List<Expr> failures = new ArrayList<>();
    boolean isEdge = gather(holds ? Exprs.not(condition) : condition, failures);
    edges.addAll(isEdge ? failures : List.of());
    return isEdge;
  }

  /**
   * Splits a condition into comparisons of an index, each of which holds only beyond or on a line.
   */
  private boolean gather(Expr failure, List<Expr> parts) {
    if (failure instanceof Expr.Conditional e && e.whenTrue().equals(Expr.Constant.TRUE)) {
      return gather(e.condition(), parts) && gather(e.whenFalse(), parts);
    }
    parts.add(failure);
    return failure instanceof Expr.Operation e
        && e.operator().isComparison()
        && e.operator() != Operator.NOT_EQUAL
        && e.operands().stream()
            .allMatch(side -> Loads.isAddress(side, nest.kernel().parameters()::contains))
        && indices.stream().filter(index -> Nodes.reads(List.of(e), index)).count() == 1;
  }
}
