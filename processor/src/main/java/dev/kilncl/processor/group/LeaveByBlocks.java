package dev.kilncl.processor.group;

import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Prepares a kernel for {@link Lockstep}. Each jump past a collective operation comes to leave a
 * block, and the statements between two operations become one block.
 *
 * <p>A loop around an operation is then endless. A bare {@code break} follows its test, and marks
 * where the group is to leave if nobody has passed.
 */
final class LeaveByBlocks extends Rewriter {
  private final Locals locals;
  private final Map<Stmt, Stmt> jumps = new HashMap<>();

  private LeaveByBlocks(Locals locals) {
    this.locals = locals;
  }

  static Stmt.Block run(List<Stmt> body, Locals locals) {
    LeaveByBlocks pass = new LeaveByBlocks(locals);
    return new Stmt.Block(pass.target(Shorthand.RETURN, "kernel"), pass.list(body));
  }

  private Label target(Stmt jump, String name) {
    Label label = locals.label(name);
    jumps.put(jump, new Stmt.Break(label));
    return label;
  }

  @Override
  public Stmt statement(Stmt node) {
    return Labels.isJump(node) ? jumps.getOrDefault(node, node) : super.statement(node);
  }

  private List<Stmt> list(List<Stmt> code) {
    List<Stmt> out = new ArrayList<>();
    List<Stmt> own = new ArrayList<>();
    for (Stmt statement : code) {
      if (Nodes.any(statement, Collectives::isOperation)) {
        addOwn(own, out);
        out.add(around(statement));
      } else {
        own.add(statement(statement));
      }
    }
    addOwn(own, out);
    return out;
  }

  private void addOwn(List<Stmt> own, List<Stmt> out) {
    if (own.stream().allMatch(Stmt.Line.class::isInstance)) {
      out.addAll(own);
    } else {
      out.add(new Stmt.Block(locals.label("own"), Scopes.hoist(own, locals, out)));
    }
    own.clear();
  }

  private Stmt around(Stmt node) {
    if (Collectives.operation(node) != null) {
      return node;
    } else if (node instanceof Stmt.If s) {
      return new Stmt.If(s.condition(), list(s.whenTrue()), list(s.whenFalse()));
    } else if (node instanceof Stmt.Block s) {
      return new Stmt.Block(s.label(), list(s.body()));
    }
    Stmt.Loop loop = (Stmt.Loop) node;
    Stmt leave = new Stmt.Break(loop.label());
    Label exit = target(leave, "exit");
    Label next = target(new Stmt.Continue(loop.label()), "round");
    List<Stmt> round = new ArrayList<>(List.of(new Stmt.Block(next, list(loop.body()))));
    round.addAll(list(loop.update()));
    round.addAll(
        loop.testsFirst() ? 0 : round.size(),
        List.of(when(Exprs.not(loop.test()), List.of(new Stmt.Break(exit))), leave));
    return new Stmt.Block(
        exit, List.of(new Stmt.Loop(loop.label(), true, Expr.Constant.TRUE, round, List.of())));
  }
}
