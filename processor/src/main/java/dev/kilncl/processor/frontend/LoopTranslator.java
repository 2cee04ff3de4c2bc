package dev.kilncl.processor.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates Java's four loops to the IR's one. */
final class LoopTranslator {
  private final Scope scope;
  private final StatementTranslator statements;
  private final TreePath path;
  private final Label label;

  LoopTranslator(Scope scope, TreePath path) {
    this.scope = scope;
    this.statements = scope.statements();
    this.path = path;
    this.label =
        scope
            .locals()
            .label(
                requireNonNull(path.getParentPath()).getLeaf() instanceof LabeledStatementTree named
                    ? named.getLabel().toString()
                    : "loop");
  }

  Stmt translate() {
    if (path.getLeaf() instanceof WhileLoopTree tree) {
      return new Stmt.Loop(
          label, true, test(tree.getCondition()), body(tree.getStatement()), List.of());
    } else if (path.getLeaf() instanceof DoWhileLoopTree tree) {
      List<Stmt> body = body(tree.getStatement());
      return new Stmt.Loop(label, false, test(tree.getCondition()), body, List.of());
    } else if (path.getLeaf() instanceof ForLoopTree tree) {
      List<Stmt> out = new ArrayList<>(header(tree.getInitializer()));
      Expr test = test(tree.getCondition());
      out.add(
          new Stmt.Loop(label, true, test, body(tree.getStatement()), header(tree.getUpdate())));
      return scoped(out);
    }
    return forEach((EnhancedForLoopTree) path.getLeaf());
  }

  /** Follows JLS 14.14.2: the array is evaluated once, and its indices need no check. */
  private Stmt forEach(EnhancedForLoopTree tree) {
    List<Stmt> out = new ArrayList<>();
    Expr source = scope.expressions().translate(new TreePath(path, tree.getExpression()));
    if (!(source.type() instanceof ArrayType)) {
      throw scope.refusal(Code.OBJECT, "Device code can iterate only over arrays", path);
    }
    Expr array = scope.locals().hold("array", source, out);
    Expr.Read index = scope.locals().hold("index", Expr.Constant.of(0), out);
    Variable element = scope.declare(new TreePath(path, tree.getVariable()));
    List<Stmt> body = new ArrayList<>();
    body.add(
        new Stmt.Declare(
            element,
            scope.expressions().assign(new Expr.Load(array, index, null), element.type(), path)));
    body.addAll(body(tree.getStatement()));
    Expr test = Exprs.apply(Operator.LESS, index, new Expr.Length(array));
    Stmt step =
        new Stmt.Assign(index.variable(), Exprs.apply(Operator.ADD, index, Expr.Constant.of(1)));
    out.add(new Stmt.Loop(label, true, test, List.copyOf(body), List.of(step)));
    return scoped(out);
  }

  private Stmt scoped(List<Stmt> body) {
    return new Stmt.Block(scope.locals().label("block"), List.copyOf(body));
  }

  private Expr test(@Nullable Tree condition) {
    return condition == null
        ? Expr.Constant.TRUE
        : statements.value(path, condition, Primitive.BOOLEAN);
  }

  private List<Stmt> header(List<? extends Tree> trees) {
    return statements.list(path, trees).stream().filter(s -> !(s instanceof Stmt.Line)).toList();
  }

  private List<Stmt> body(Tree body) {
    return statements
        .jumps()
        .inside(Jumps.Kind.LOOP, label, () -> statements.list(new TreePath(path, body)));
  }
}
