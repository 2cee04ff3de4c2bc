package dev.kilncl.processor.ir;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Searches IR. */
public final class Nodes {
  private Nodes() {}

  /** Lists the nodes of one kind at or below {@code roots}, parents first. */
  public static <T extends Node> List<T> find(Class<T> kind, List<? extends Node> roots) {
    List<T> found = new ArrayList<>();
    collect(kind, roots, found);
    return found;
  }

  public static <T extends Node> List<T> find(Class<T> kind, Node root) {
    return find(kind, List.of(root));
  }

  private static <T extends Node> void collect(
      Class<T> kind, List<? extends Node> nodes, List<T> found) {
    for (Node node : nodes) {
      if (kind.isInstance(node)) {
        found.add(kind.cast(node));
      }
      collect(kind, children(node), found);
    }
  }

  /** Lists the nodes directly below one, in the order of evaluation. */
  public static List<Node> children(Node node) {
    if (node instanceof Expr.Constant || node instanceof Expr.Read) {
      return List.of();
    }
    List<Node> children = new ArrayList<>();
    Rewriter oneLevel =
        new Rewriter() {
          @Override
          public Expr expression(Expr child) {
            return child == node ? super.expression(child) : add(child);
          }

          @Override
          public Stmt statement(Stmt child) {
            return child == node ? super.statement(child) : add(child);
          }

          private <T extends Node> T add(T child) {
            children.add(child);
            return child;
          }
        };
    if (node instanceof Expr expression) {
      oneLevel.expression(expression);
    } else {
      oneLevel.statement((Stmt) node);
    }
    return children;
  }

  /** The variables that are set again after their declaration. */
  public static Set<Variable> assigned(List<? extends Node> roots) {
    Set<Variable> variables = new LinkedHashSet<>();
    find(Stmt.Assign.class, roots).forEach(assign -> variables.add(assign.variable()));
    return variables;
  }

  /** The failure of a pass that meets a node which it does not know or should not see. */
  public static IllegalStateException unexpected(Object node) {
    return new IllegalStateException("unexpected " + node.getClass().getSimpleName());
  }
}
