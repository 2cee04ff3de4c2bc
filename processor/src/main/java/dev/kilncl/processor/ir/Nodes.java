package dev.kilncl.processor.ir;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Searches IR. */
public final class Nodes {
  private Nodes() {}

  /** Lists the nodes of one kind at or below {@code roots}, parents first. */
  public static <T extends Node> List<T> find(Class<T> kind, List<? extends Node> roots) {
    Finder<T> finder = new Finder<>(kind);
    anyOf(roots, finder);
    return finder.found;
  }

  public static <T extends Node> List<T> find(Class<T> kind, Node root) {
    Finder<T> finder = new Finder<>(kind);
    finder.visit(root);
    return finder.found;
  }

  /** Whether a node at or below {@code roots} passes a test. Tries parents first. */
  public static boolean any(List<? extends Node> roots, Predicate<? super Node> test) {
    return anyOf(roots, new Search(test));
  }

  public static boolean any(Node root, Predicate<? super Node> test) {
    return new Search(test).visit(root);
  }

  /** Lists the nodes directly below one, in the order of evaluation. */
  public static List<Node> children(Node node) {
    if (node instanceof Expr.Constant || node instanceof Expr.Read) {
      return List.of();
    }
    Lister lister = new Lister();
    anyChild(node, lister);
    return lister.found;
  }

  /** Lists all nodes, each after its operands, with two rounds of each outermost loop. */
  public static List<Node> inOrder(List<? extends Node> roots) {
    List<Node> all = new ArrayList<>();
    roots.forEach(root -> addInOrder(root, false, all));
    return all;
  }

  private static void addInOrder(Node node, boolean isInLoop, List<Node> all) {
    boolean isLoop = node instanceof Stmt.Loop;
    for (int round = isLoop && !isInLoop ? 2 : 1; round > 0; round--) {
      children(node).forEach(child -> addInOrder(child, isInLoop || isLoop, all));
    }
    all.add(node);
  }

  /** The variables from outside that some code sets, in the order of their numbers. */
  public static Set<Variable> carried(List<? extends Node> code) {
    Set<Variable> carried = new TreeSet<>(Comparator.comparingInt(Variable::number));
    carried.addAll(assigned(code));
    find(Stmt.Declare.class, code).forEach(s -> carried.remove(s.variable()));
    return new LinkedHashSet<>(carried);
  }

  private abstract static class Visitor {
    /** Returns true to end the walk. */
    abstract boolean visit(Node node);
  }

  private static final class Lister extends Visitor {
    final List<Node> found = new ArrayList<>();

    @Override
    boolean visit(Node node) {
      found.add(node);
      return false;
    }
  }

  private static final class Finder<T> extends Visitor {
    final List<T> found = new ArrayList<>();
    private final Class<T> kind;

    Finder(Class<T> kind) {
      this.kind = kind;
    }

    @Override
    boolean visit(Node node) {
      if (kind.isInstance(node)) {
        found.add(kind.cast(node));
      }
      return anyChild(node, this);
    }
  }

  private static final class Search extends Visitor {
    private final Predicate<? super Node> test;

    Search(Predicate<? super Node> test) {
      this.test = test;
    }

    @Override
    boolean visit(Node node) {
      return test.test(node) || anyChild(node, this);
    }
  }

  private static boolean anyOf(List<? extends Node> nodes, Visitor visitor) {
    for (int i = 0, size = nodes.size(); i < size; i++) {
      if (visitor.visit(nodes.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** Visits the children that {@link Rewriter} does, in the same order. */
  private static boolean anyChild(Node node, Visitor visitor) {
    if (node instanceof Expr.Read || node instanceof Expr.Constant || node instanceof Stmt.Line) {
      return false;
    }
    return node instanceof Expr e ? anyOperand(e, visitor) : anyPart((Stmt) node, visitor);
  }

  private static boolean anyOperand(Expr node, Visitor visitor) {
    if (node instanceof Expr.Operation e) {
      return anyOf(e.operands(), visitor);
    } else if (node instanceof Expr.Load e) {
      return visitor.visit(e.array()) || visitor.visit(e.index());
    } else if (node instanceof Expr.Convert e) {
      return visitor.visit(e.operand());
    } else if (node instanceof Expr.Call e) {
      return anyOf(e.arguments(), visitor);
    } else if (node instanceof Expr.Conditional e) {
      return visitor.visit(e.condition())
          || visitor.visit(e.whenTrue())
          || visitor.visit(e.whenFalse());
    } else if (node instanceof Expr.Length e) {
      return visitor.visit(e.array());
    } else if (node instanceof Expr.Sequence e) {
      return anyOf(e.statements(), visitor) || visitor.visit(e.value());
    } else if (node instanceof Expr.Field e) {
      return visitor.visit(e.record());
    } else if (node instanceof Expr.NonZero e) {
      return visitor.visit(e.divisor());
    } else if (node instanceof Expr.Within e) {
      return visitor.visit(e.array()) || visitor.visit(e.index());
    } else if (node instanceof Expr.Intrinsic e) {
      return anyOf(e.operands(), visitor);
    } else if (node instanceof Expr.Allocate e) {
      return visitor.visit(e.length());
    } else if (node instanceof Expr.OnObjects e) {
      return anyOf(e.operands(), visitor);
    } else if (node instanceof Expr.View e) {
      return visitor.visit(e.operand());
    } else if (node instanceof Expr.Construct e) {
      return anyOf(e.components(), visitor);
    } else if (node instanceof Expr.NewArray e) {
      return anyOf(e.elements(), visitor);
    } else if (node instanceof Expr.Table
        || node instanceof Expr.Undefined
        || node instanceof Expr.Asserting
        || node instanceof Expr.BuildValue
        || node instanceof Expr.HostValue) {
      return false;
    }
    throw unexpected(node);
  }

  private static boolean anyPart(Stmt node, Visitor visitor) {
    if (node instanceof Stmt.Declare s) {
      return s.value() != null && visitor.visit(s.value());
    } else if (node instanceof Stmt.Assign s) {
      return visitor.visit(s.value());
    } else if (node instanceof Stmt.Store s) {
      return visitor.visit(s.array()) || visitor.visit(s.index()) || visitor.visit(s.value());
    } else if (node instanceof Stmt.Loop s) {
      return visitor.visit(s.test()) || anyOf(s.body(), visitor) || anyOf(s.update(), visitor);
    } else if (node instanceof Stmt.If s) {
      return visitor.visit(s.condition())
          || anyOf(s.whenTrue(), visitor)
          || anyOf(s.whenFalse(), visitor);
    } else if (node instanceof Stmt.Return s) {
      return s.value() != null && visitor.visit(s.value());
    } else if (node instanceof Stmt.Evaluate s) {
      return visitor.visit(s.value());
    } else if (node instanceof Stmt.Block s) {
      return anyOf(s.body(), visitor);
    } else if (node instanceof Stmt.Catch s) {
      return anyOf(s.body(), visitor);
    } else if (node instanceof Stmt.Print s) {
      return anyOf(s.arguments(), visitor);
    } else if (node instanceof Stmt.Fault s) {
      return anyOf(s.details(), visitor);
    } else if (node instanceof Stmt.Switch s) {
      return visitor.visit(s.selector())
          || s.cases().stream().anyMatch(c -> anyOf(c.body(), visitor));
    } else if (node instanceof Stmt.Break
        || node instanceof Stmt.Continue
        || node instanceof Stmt.LoopHint
        || node instanceof Stmt.NoInline
        || node instanceof Stmt.Pause) {
      return false;
    }
    throw unexpected(node);
  }

  /** The variable that a node reads, sets or declares, if it does. */
  public static @Nullable Variable variable(Node node) {
    if (node instanceof Expr.Read e) {
      return e.variable();
    }
    return node instanceof Stmt.Assign s
        ? s.variable()
        : node instanceof Stmt.Declare s ? s.variable() : null;
  }

  public static boolean is(Node node, Operator operator) {
    return node instanceof Expr.Operation e && e.operator() == operator;
  }

  public static boolean is(Node node, ObjectOp op) {
    return node instanceof Expr.OnObjects e && e.op() == op;
  }

  public static boolean isRead(Node node, Variable variable) {
    return node instanceof Expr.Read read && read.variable().equals(variable);
  }

  public static boolean reads(List<? extends Node> roots, Variable variable) {
    return any(roots, node -> isRead(node, variable));
  }

  /** The variables that are set again after their declaration. */
  public static Set<Variable> assigned(List<? extends Node> roots) {
    Set<Variable> variables = new LinkedHashSet<>();
    for (Stmt.Assign assign : find(Stmt.Assign.class, roots)) {
      variables.add(assign.variable());
    }
    return variables;
  }

  /** The failure of a pass that meets a node which it does not know or should not see. */
  public static IllegalStateException unexpected(Object node) {
    return new IllegalStateException("unexpected " + node.getClass().getSimpleName());
  }
}
