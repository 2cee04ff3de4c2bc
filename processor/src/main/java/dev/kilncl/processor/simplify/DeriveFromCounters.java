package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Computes a variable that moves along with a loop's counter from that counter: {@code at +=
 * stride} becomes {@code at + k * stride}. Wrapping keeps the two equal.
 */
final class DeriveFromCounters extends LoopRewriter {
  private DeriveFromCounters(Function function) {
    super(function);
  }

  static Function run(Function function) {
    return new DeriveFromCounters(function).rewrite(function);
  }

  @Override
  protected void loop(Stmt.Loop loop, List<Stmt> out) {
    Set<Variable> varying = Invariants.varying(loop);
    Induction counter =
        loop.update().isEmpty() ? null : Induction.of(loop.update().get(0), varying);
    if (counter == null
        || !loop.testsFirst()
        || counter.size() != 1
        || counter.variable().type() != Primitive.INT
        || !counter.isOnlyOneIn(loop)) {
      out.add(loop);
      return;
    }
    List<Stmt> body = new ArrayList<>(loop.body());
    List<Stmt> update = new ArrayList<>(loop.update());
    List<Stmt> derived = new ArrayList<>();
    Expr first = first(counter.variable(), out);
    List<Stmt> candidates = new ArrayList<>(update.subList(1, update.size()));
    candidates.addAll(Labels.isContinued(loop) ? List.of() : body);
    for (Stmt candidate : candidates) {
      Induction step = Induction.of(candidate, varying);
      if (step == null || !isDerivable(step, loop, candidate)) {
        continue;
      }
      first = first != null ? first : locals.hold("first", new Expr.Read(counter.variable()), out);
      Expr now = locals.hold(step.variable().name(), value(step, counter, first), derived);
      update.removeIf(statement -> sets(statement, step));
      body = replace(body, step, now);
    }
    derived.addAll(body);
    out.add(
        new Stmt.Loop(loop.label(), true, loop.test(), List.copyOf(derived), List.copyOf(update)));
  }

  private boolean isDerivable(Induction step, Stmt.Loop loop, Stmt own) {
    List<Node> others = new ArrayList<>(loop.update());
    others.removeIf(statement -> statement == own);
    others.add(loop.test());
    return step.variable().type() == Primitive.INT
        && isDeadAfter(step.variable())
        && !Nodes.reads(others, step.variable())
        && step.isOnlyOneIn(loop);
  }

  /** What a variable holds at the start of a round. */
  private static Expr value(Induction step, Induction counter, Expr first) {
    Expr now = new Expr.Read(counter.variable());
    Expr rounds =
        counter.falls()
            ? Exprs.apply(Operator.SUBTRACT, first, now)
            : Exprs.apply(Operator.SUBTRACT, now, first);
    return new Induction(
            step.variable(), step.falls(), Exprs.apply(Operator.MULTIPLY, rounds, step.amount()))
        .after(new Expr.Read(step.variable()));
  }

  private static boolean sets(Stmt statement, Induction step) {
    return statement instanceof Stmt.Assign assign && assign.variable().equals(step.variable());
  }

  private List<Stmt> replace(List<Stmt> body, Induction step, Expr atStart) {
    int own = 0;
    while (own < body.size() && !sets(body.get(own), step)) {
      own++;
    }
    List<Stmt> out = new ArrayList<>(substitute(body.subList(0, own), step.variable(), atStart));
    if (own < body.size()) {
      Expr stepped = locals.hold(step.variable().name(), step.after(atStart), out);
      out.addAll(substitute(body.subList(own + 1, body.size()), step.variable(), stepped));
    }
    return out;
  }
}
