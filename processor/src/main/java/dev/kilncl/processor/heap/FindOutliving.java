package dev.kilncl.processor.heap;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the plain local arrays that a loop makes again while a variable still leads to the last
 * one. Each has one piece of memory, so they need slots instead.
 */
final class FindOutliving {
  private FindOutliving() {}

  static Set<Origin.Fixed> run(Function given) {
    Set<Origin.Fixed> found = new HashSet<>();
    if (!Nodes.any(given.body(), Expr.NewArray.class::isInstance)) {
      return found;
    }
    Function function = Unnest.run(given, Expr.NewArray.class::isInstance);
    List<Stmt.Declare> repeated =
        inLoops(
            function, value -> value instanceof Expr.NewArray array && !array.type().isShared());
    Liveness liveness =
        new Liveness(
            repeated.isEmpty() ? List.of() : function.body(),
            variable -> variable.type().allOrigins().findAny().isPresent(),
            statement -> statement instanceof Stmt.Declare s && s.value() instanceof Expr.NewArray);
    for (Stmt.Declare made : repeated) {
      Origin.Fixed origin = (Origin.Fixed) ((ArrayType) made.variable().type()).origins().get(0);
      if (liveness.after(made).stream()
          .flatMap(variable -> variable.type().allOrigins())
          .anyMatch(held -> held instanceof Origin.Fixed fixed && fixed.id().equals(origin.id()))) {
        found.add(origin);
      }
    }
    return found;
  }

  /** The declarations of some values that may run more than once. */
  static List<Stmt.Declare> inLoops(Function function, Predicate<Expr> chosen) {
    List<Stmt.Declare> found = new ArrayList<>();
    function.body().forEach(statement -> add(statement, chosen, found));
    return found;
  }

  private static void add(Node node, Predicate<Expr> chosen, List<Stmt.Declare> found) {
    if (node instanceof Stmt.Loop) {
      Nodes.find(Stmt.Declare.class, node).stream()
          .filter(s -> s.value() != null && chosen.test(s.value()))
          .forEach(found::add);
    } else if (node instanceof Stmt) {
      Nodes.children(node).forEach(child -> add(child, chosen, found));
    }
  }
}
