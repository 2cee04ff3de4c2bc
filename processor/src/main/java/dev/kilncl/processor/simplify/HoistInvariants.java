package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Moves a variable that is the same in every round before its loop. Parts of expressions stay, for
 * the driver to move: only in their place do they have the bounds that the loop's guards give.
 */
final class HoistInvariants extends LoopRewriter {
  private HoistInvariants(Function function) {
    super(function);
  }

  static Function run(Function function) {
    return new HoistInvariants(function).rewrite(function);
  }

  @Override
  protected void loop(Stmt.Loop loop, List<Stmt> out) {
    Set<Variable> varying = Invariants.varying(loop);
    Set<Variable> assigned = Nodes.assigned(List.of(loop));
    List<Stmt> body = new ArrayList<>();
    for (Stmt statement : loop.body()) {
      if (statement instanceof Stmt.Declare s
          && s.value() != null
          && !assigned.contains(s.variable())
          && Invariants.isInvariant(s.value(), varying)) {
        varying.remove(s.variable());
        addBefore(s, out);
      } else {
        body.add(statement);
      }
    }
    out.add(
        new Stmt.Loop(
            loop.label(), loop.testsFirst(), loop.test(), List.copyOf(body), loop.update()));
  }
}
