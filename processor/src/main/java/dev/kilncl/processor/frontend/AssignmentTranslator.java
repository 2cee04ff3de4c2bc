package dev.kilncl.processor.frontend;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Translates one {@code =}, compound assignment, increment or decrement (JLS 15.26, 15.14). */
final class AssignmentTranslator {
  private final Scope scope;
  private final TreePath path;
  private final List<Stmt> out = new ArrayList<>();

  /** Takes the expression's value, if that is needed. */
  private @Nullable Variable result;

  AssignmentTranslator(Scope scope, TreePath path) {
    this.scope = scope;
    this.path = path;
  }

  static boolean isAssignment(Tree tree) {
    return tree instanceof AssignmentTree
        || tree instanceof CompoundAssignmentTree
        || isPostfix(tree)
        || tree.getKind() == Tree.Kind.PREFIX_INCREMENT
        || tree.getKind() == Tree.Kind.PREFIX_DECREMENT;
  }

  private static boolean isPostfix(Tree tree) {
    return tree.getKind() == Tree.Kind.POSTFIX_INCREMENT
        || tree.getKind() == Tree.Kind.POSTFIX_DECREMENT;
  }

  Expr value() {
    Variable value = scope.locals().variable("value", scope.type(path));
    result = value;
    out.add(new Stmt.Declare(value, null));
    return new Expr.Sequence(statements(), new Expr.Read(value));
  }

  List<Stmt> statements() {
    TreePath target = new TreePath(path, target(path.getLeaf()));
    while (target.getLeaf() instanceof ParenthesizedTree parenthesized) {
      target = new TreePath(target, parenthesized.getExpression());
    }
    if (target.getLeaf() instanceof ArrayAccessTree access) {
      store(scope.expressions().load(target, access));
    } else {
      Element element = scope.element(target);
      if (element.getKind().isField() && !scope.isBound(element)) {
        throw StaticValues.refusal(scope, element, target);
      }
      Variable variable = scope.variable(element);
      out.add(new Stmt.Assign(variable, newValue(new Expr.Read(variable))));
    }
    return List.copyOf(out);
  }

  static Tree target(Tree node) {
    if (node instanceof AssignmentTree tree) {
      return tree.getVariable();
    }
    return node instanceof CompoundAssignmentTree tree
        ? tree.getVariable()
        : ((UnaryTree) node).getExpression();
  }

  private void store(Expr.Load element) {
    if (path.getLeaf() instanceof AssignmentTree) {
      out.add(new Stmt.Store(element.array(), element.index(), newValue(element), element.check()));
      return;
    }
    // Array and index are evaluated once, and the load's check also serves the store.
    Expr array = element.array();
    if (!Exprs.isLeaf(array) || !Nodes.assigned(List.of(element.index())).isEmpty()) {
      array = scope.locals().hold("array", array, out);
    }
    Expr index = element.index();
    if (!Exprs.isLeaf(index)) {
      index = scope.locals().hold("index", index, out);
    }
    Expr value = newValue(new Expr.Load(array, index, element.check()));
    out.add(new Stmt.Store(array, index, value, null));
  }

  private Expr newValue(Expr old) {
    Tree node = path.getLeaf();
    if (node instanceof AssignmentTree tree) {
      return remember(scope.expressions().as(old.type(), path, tree.getExpression()));
    }
    Tree operand = node instanceof CompoundAssignmentTree tree ? tree.getExpression() : node;
    Expr right =
        node instanceof UnaryTree
            ? Expr.Constant.of(1)
            : scope.expressions().operand(old.type(), path, operand);
    Expr left = isPostfix(node) ? remember(old) : old;
    Expr value =
        Exprs.convert(
            Operators.binary(
                node.getKind(), left, right, () -> scope.positionBefore(path, operand)),
            old.type());
    return isPostfix(node) ? value : remember(value);
  }

  private Expr remember(Expr value) {
    return result == null
        ? value
        : new Expr.Sequence(List.of(new Stmt.Assign(result, value)), new Expr.Read(result));
  }
}
