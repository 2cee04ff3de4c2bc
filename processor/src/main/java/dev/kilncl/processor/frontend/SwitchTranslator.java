package dev.kilncl.processor.frontend;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/** Translates switch statements and expressions, with colons or arrows. */
final class SwitchTranslator {
  private final Scope scope;
  private final StatementTranslator statements;
  private final TreePath path;
  private final Label label;

  SwitchTranslator(Scope scope, TreePath path) {
    this.scope = scope;
    this.statements = scope.statements();
    this.path = path;
    this.label = scope.locals().label("cases");
  }

  Stmt statement(SwitchTree tree) {
    Expr selector = selector(tree.getExpression());
    return new Stmt.Switch(
        label,
        selector,
        statements.jumps().inside(Jumps.Kind.SWITCH, label, () -> cases(tree.getCases())));
  }

  Expr expression(SwitchExpressionTree tree) {
    Variable result = scope.locals().variable("value", scope.type(path));
    Expr selector = selector(tree.getExpression());
    List<Stmt.Case> cases =
        statements.jumps().inside(new Jumps.Yield(label, result), () -> cases(tree.getCases()));
    return new Expr.Sequence(
        List.of(new Stmt.Declare(result, null), new Stmt.Switch(label, selector, cases)),
        new Expr.Read(result));
  }

  private Expr selector(Tree tree) {
    Expr selector = scope.expressions().ordinal(scope.expressions().child(path, tree), path);
    if (!(selector.type() instanceof Primitive type) || type.promoted() != Primitive.INT) {
      throw scope.refusal(
          Code.UNSUPPORTED,
          "Device code can switch only on an enum, an int or a narrower integer",
          path);
    }
    return Exprs.convert(selector, Primitive.INT);
  }

  private List<Stmt.Case> cases(List<? extends CaseTree> trees) {
    List<Stmt.Case> cases = new ArrayList<>();
    for (CaseTree tree : trees) {
      TreePath at = new TreePath(path, tree);
      List<Integer> keys = tree.getExpressions().stream().map(key -> key(at, key)).toList();
      // Java 17 has no API that tells a pattern from "default".
      if (keys.isEmpty() && !tree.toString().stripLeading().startsWith("default")) {
        throw scope.refusal(Code.UNSUPPORTED, "Device code cannot match patterns", at);
      }
      cases.add(new Stmt.Case(keys, keys.isEmpty(), body(at, tree)));
    }
    return List.copyOf(cases);
  }

  private int key(TreePath at, Tree tree) {
    Expr label = scope.expressions().child(at, tree);
    if ((label instanceof Expr.View constant ? constant.operand() : label)
        instanceof Expr.Constant key) {
      return (int) key.bits();
    }
    throw scope.unsupported(at);
  }

  private List<Stmt> body(TreePath at, CaseTree tree) {
    if (tree.getCaseKind() == CaseTree.CaseKind.STATEMENT) {
      return statements.list(at, tree.getStatements());
    }
    TreePath body = new TreePath(at, tree.getBody());
    boolean isExpression = tree.getBody() instanceof ExpressionTree;
    if (isExpression && path.getLeaf() instanceof SwitchExpressionTree) {
      return statements.yieldValue(body);
    }
    List<Stmt> out =
        new ArrayList<>(isExpression ? statements.effects(body) : statements.list(body));
    out.add(new Stmt.Break(label));
    return List.copyOf(out);
  }
}
