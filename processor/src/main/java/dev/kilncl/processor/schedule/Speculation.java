package dev.kilncl.processor.schedule;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A schedule that mixes indices or rounds does not report a fault. It gives up, and each index then
 * runs again as it was written, and throws what Java throws.
 */
final class Speculation {
  private Speculation() {}

  /** Whether a second run loads what the first one did, up to wherever that may have given up. */
  static boolean isRepeatable(Stmt code) {
    if (!Nodes.any(code, Stmt.Fault.class::isInstance)) {
      return true;
    }
    Set<Integer> loaded = loaded(List.of(code));
    boolean isChanged = false;
    for (Node node : inOrder(code)) {
      if (node instanceof Stmt.Fault && isChanged) {
        return false;
      }
      Expr array =
          node instanceof Stmt.Store s
              ? s.array()
              : node instanceof Expr.Intrinsic e ? e.operands().get(0) : null;
      isChanged |=
          array != null && !Collections.disjoint(loaded, ArrayUse.parameters(Stream.of(array)));
    }
    return true;
  }

  /** Puts some statements in the place of each fault. */
  static List<Stmt> run(List<Stmt> code, List<Stmt> givingUp) {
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

  /** The array parameters whose elements some code loads. */
  static Set<Integer> loaded(List<? extends Node> code) {
    return ArrayUse.parameters(
        Nodes.find(Expr.Load.class, code).stream()
            .filter(load -> !(load.type() instanceof ArrayType))
            .map(Expr.Load::array));
  }

  static Set<Integer> stored(List<? extends Node> code) {
    return ArrayUse.parameters(Nodes.find(Stmt.Store.class, code).stream().map(Stmt.Store::array));
  }

  /** All nodes, each after its operands, with two rounds of each outermost loop. */
  static List<Node> inOrder(Node code) {
    List<Node> all = new ArrayList<>();
    visit(code, false, all);
    return all;
  }

  private static void visit(Node node, boolean isInLoop, List<Node> all) {
    boolean isLoop = node instanceof Stmt.Loop;
    for (int round = isLoop && !isInLoop ? 2 : 1; round > 0; round--) {
      Nodes.children(node).forEach(child -> visit(child, isInLoop || isLoop, all));
    }
    all.add(node);
  }
}
