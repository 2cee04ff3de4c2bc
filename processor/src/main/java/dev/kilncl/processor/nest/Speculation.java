package dev.kilncl.processor.nest;

import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A schedule that mixes indices or rounds does not report a fault. It gives up, and each index then
 * runs again as it was written, and throws what Java throws.
 */
public final class Speculation {
  private Speculation() {}

  /**
   * Whether a second run loads what the first one did, up to wherever that may have given up.
   *
   * @param code has the nest's statements in the order in which the schedule runs them. A loop over
   *     lanes counts as any other, since one lane may store before the next is checked
   */
  public static boolean isRepeatable(List<Stmt> code, LoopNest nest) {
    Predicate<Node> givesUp = node -> node instanceof Stmt.Fault || node instanceof Stmt.Return;
    if (!nest.readsWhatItWrites() || !Nodes.any(code, givesUp)) {
      return true;
    }
    Set<Integer> loaded = ArrayUse.loaded(List.of(nest.body()));
    boolean isChanged = false;
    for (Node node : Nodes.inOrder(code)) {
      if (givesUp.test(node) && isChanged) {
        return false;
      }
      Expr array =
          node instanceof Stmt.Store s
              ? s.array()
              : node instanceof Expr.Intrinsic e && e.builtin().hasEffect()
                  ? e.operands().get(0)
                  : null;
      isChanged |=
          array != null && !Collections.disjoint(loaded, ArrayUse.parameters(Stream.of(array)));
    }
    return true;
  }

  /** Puts some statements in the place of each fault. */
  public static List<Stmt> run(List<Stmt> code, List<Stmt> givingUp) {
    return new Rewriter() {
      @Override
      public Expr expression(Expr node) {
        return node;
      }

      @Override
      protected void append(Stmt node, List<Stmt> out) {
        if (node instanceof Stmt.Fault) {
          out.addAll(givingUp);
        } else {
          super.append(node, out);
        }
      }
    }.statements(code);
  }
}
