package dev.kilncl.processor.structure;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives endless loops their test and update. A {@code for} and a {@code while} that count the same
 * way come out the same.
 */
final class RebuildLoops extends Rewriter {
  @Override
  public Expr expression(Expr node) {
    return node;
  }

  @Override
  public Stmt statement(Stmt node) {
    Stmt copy = super.statement(node);
    if (!(copy instanceof Stmt.Loop loop) || loop.body().size() < 2) {
      return copy;
    }
    List<Stmt> body = loop.body();
    int last = body.size() - 1;
    Expr first = test(loop, body.get(1));
    if (first != null && body.get(0) instanceof Stmt.Line) {
      List<Stmt> rest = body.subList(2, body.size());
      int split = Labels.isContinued(loop) ? rest.size() : updateStart(rest, first);
      List<Stmt> update = new ArrayList<>(rest.subList(split, rest.size()));
      update.removeIf(Stmt.Line.class::isInstance);
      List<Stmt> before = rest.subList(0, split);
      return new Stmt.Loop(loop.label(), true, first, useContinue(loop, before), update);
    }
    Expr after = test(loop, body.get(last));
    return after == null || Labels.isContinued(loop)
        ? loop
        : new Stmt.Loop(
            loop.label(), false, after, useContinue(loop, body.subList(0, last - 1)), List.of());
  }

  /** Reads {@code if (c) break;} as the test {@code !c}. */
  private static @Nullable Expr test(Stmt.Loop loop, Stmt statement) {
    return statement instanceof Stmt.If s
            && s.whenFalse().isEmpty()
            && s.whenTrue().size() == 1
            && s.whenTrue().get(0) instanceof Stmt.Break leave
            && leave.label().number() == loop.label().number()
        ? Exprs.not(s.condition())
        : null;
  }

  /** Among the steps that end a body, finds the last run of those that the test depends on. */
  private static int updateStart(List<Stmt> body, Expr test) {
    int start = body.size();
    for (int at = start - 2; at >= 0 && body.get(at) instanceof Stmt.Line; at -= 2) {
      if (!(body.get(at + 1) instanceof Stmt.Assign step) || !isStep(step)) {
        break;
      } else if (Nodes.reads(List.of(test), step.variable())) {
        start = at;
      } else if (start < body.size()) {
        break;
      }
    }
    return start;
  }

  /** Whether an integer gets a new value from its old one, as in {@code k += stride}. */
  private static boolean isStep(Stmt.Assign assign) {
    return assign.variable().type() instanceof Primitive type
        && type.isDiscrete()
        && Nodes.reads(List.of(assign.value()), assign.variable())
        && !Nodes.any(assign.value(), Expr.Load.class::isInstance);
  }

  /** Leaving a block that ends a loop's body is {@code continue}. */
  private static List<Stmt> useContinue(Stmt.Loop loop, List<Stmt> body) {
    if (body.isEmpty() || !(body.get(body.size() - 1) instanceof Stmt.Block block)) {
      return List.copyOf(body);
    }
    List<Stmt> out = new ArrayList<>(body.subList(0, body.size() - 1));
    Rewriter rename =
        new Rewriter() {
          @Override
          public Stmt statement(Stmt node) {
            return node instanceof Stmt.Break leave && leave.label().equals(block.label())
                ? new Stmt.Continue(loop.label())
                : super.statement(node);
          }
        };
    out.addAll(rename.statements(block.body()));
    return List.copyOf(out);
  }
}
