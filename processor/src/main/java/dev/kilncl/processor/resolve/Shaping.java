package dev.kilncl.processor.resolve;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the variables that shape a function's code: those behind an array's size, a loop's length
 * or a collective's operation. A helper is copied for each constant that such a parameter is given.
 */
final class Shaping {
  private final Link link;
  private final Map<String, Set<Integer>> positions = new HashMap<>();

  Shaping(Link link) {
    this.link = link;
  }

  /** The positions of a function's shaping parameters that it never sets. */
  Set<Integer> parameters(String id) {
    Set<Integer> known = positions.get(id);
    if (known == null) {
      Function function = link.function(id);
      Set<Variable> shaping = behind(uses(function), function);
      shaping.removeAll(Nodes.assigned(function.body()));
      known =
          IntStream.range(0, function.parameters().size())
              .filter(p -> shaping.contains(function.parameters().get(p)))
              .boxed()
              .collect(Collectors.toSet());
      positions.put(id, known);
    }
    return known;
  }

  /** The arrays of a kernel whose sizes come from what a launch gives it. */
  static List<Expr.Allocate> sizedByLaunch(Function kernel) {
    List<Variable> given =
        kernel.parameters().stream().filter(p -> !Teams.isTeam(p.type())).toList();
    return Nodes.find(Expr.Allocate.class, kernel.body()).stream()
        .filter(array -> !Collections.disjoint(behind(array.lengths(), kernel), given))
        .toList();
  }

  private List<Node> uses(Function function) {
    List<Node> uses = new ArrayList<>();
    for (Node node : Nodes.find(Node.class, function.body())) {
      if (node instanceof Expr.Allocate e) {
        uses.addAll(e.lengths());
      } else if (node instanceof Stmt.Loop loop && loop.testsFirst()) {
        uses.add(loop.test());
        uses.addAll(loop.update());
      } else if (node instanceof Expr.Intrinsic e
          && (e.builtin().folds() || e.builtin() == Builtin.LOCAL_SIZE)) {
        uses.add(e.operands().get(1));
      } else if (node instanceof Expr.Call call) {
        parameters(call.function()).forEach(p -> uses.add(call.arguments().get(p)));
      }
    }
    return uses;
  }

  /** The variables that some nodes read, and those from which they got their first values. */
  private static Set<Variable> behind(List<? extends Node> nodes, Function function) {
    Set<Variable> found = new HashSet<>();
    Nodes.find(Expr.Read.class, nodes).forEach(read -> found.add(read.variable()));
    List<Stmt.Declare> declarations = Nodes.find(Stmt.Declare.class, function.body());
    for (int i = declarations.size() - 1; i >= 0; i--) {
      if (found.contains(declarations.get(i).variable())) {
        Nodes.find(Expr.Read.class, declarations.get(i))
            .forEach(read -> found.add(read.variable()));
      }
    }
    return found;
  }
}
