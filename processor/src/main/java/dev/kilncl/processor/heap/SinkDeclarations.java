package dev.kilncl.processor.heap;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Declares variables as late and as deep as they can be, so that no loop seems to carry them. */
final class SinkDeclarations {
  private final Liveness liveness;

  SinkDeclarations(Liveness liveness) {
    this.liveness = liveness;
  }

  /** Declares those of some variables that the code uses. */
  List<Stmt> run(List<Stmt> code, Set<Variable> variables) {
    List<Set<Variable>> uses =
        code.stream().map(statement -> used(List.of(statement), variables)).toList();
    Map<Variable, Integer> counts = new HashMap<>();
    uses.forEach(some -> some.forEach(variable -> counts.merge(variable, 1, Integer::sum)));
    List<Stmt> out = new ArrayList<>();
    for (int i = 0; i < code.size(); i++) {
      Set<Variable> here = new LinkedHashSet<>(uses.get(i));
      Set<Variable> only = new LinkedHashSet<>(here);
      only.removeIf(variable -> counts.getOrDefault(variable, 0) != 1);
      Stmt statement = only.isEmpty() ? code.get(i) : inside(code.get(i), only, here);
      for (Variable variable : here) {
        if (counts.remove(variable) != null) {
          out.add(new Stmt.Declare(variable, new Expr.Undefined(variable.type())));
        }
      }
      out.add(statement);
    }
    return List.copyOf(out);
  }

  private static Set<Variable> used(List<? extends Node> code, Set<Variable> variables) {
    Set<Variable> found = new LinkedHashSet<>();
    for (Node node : Nodes.find(Node.class, code)) {
      Variable variable = Nodes.variable(node);
      if (variable != null && variables.contains(variable)) {
        found.add(variable);
      }
    }
    return found;
  }

  /** Takes those that it declares inside a statement out of {@code left}. */
  private Stmt inside(Stmt node, Set<Variable> only, Set<Variable> left) {
    if (node instanceof Stmt.If s) {
      only.removeAll(used(List.of(s.condition()), only));
      only.removeAll(used(s.whenFalse(), used(s.whenTrue(), only)));
      left.removeAll(only);
      return new Stmt.If(s.condition(), run(s.whenTrue(), only), run(s.whenFalse(), only));
    } else if (node instanceof Stmt.Loop s) {
      only.removeAll(used(List.of(s.test()), only));
      only.removeAll(used(s.update(), only));
      only.removeIf(variable -> liveness.isLiveInto(s, variable));
      left.removeAll(only);
      return new Stmt.Loop(s.label(), s.testsFirst(), s.test(), run(s.body(), only), s.update());
    } else if (node instanceof Stmt.Block s && s.isForLoop()) {
      only.removeAll(used(s.body().subList(0, 1), only));
      return new Stmt.Block(
          s.label(), List.of(s.body().get(0), inside(s.body().get(1), only, left)));
    } else if (node instanceof Stmt.Block s) {
      left.removeAll(only);
      return new Stmt.Block(s.label(), run(s.body(), only));
    }
    return node;
  }
}
