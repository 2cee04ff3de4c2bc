package dev.kilncl.processor.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/** Translates statements. A refused one is left out, and the next is still looked at. */
final class StatementTranslator {
  private final Scope scope;
  private final Jumps jumps = new Jumps();

  StatementTranslator(Scope scope) {
    this.scope = scope;
  }

  Jumps jumps() {
    return jumps;
  }

  /** Translates a statement, or those of a block. */
  List<Stmt> list(TreePath path) {
    return path.getLeaf() instanceof BlockTree block
        ? list(path, block.getStatements())
        : list(requireNonNull(path.getParentPath()), List.of(path.getLeaf()));
  }

  List<Stmt> list(TreePath parent, List<? extends Tree> trees) {
    List<Stmt> out = new ArrayList<>();
    for (Tree tree : trees) {
      TreePath path = new TreePath(parent, tree);
      out.add(new Stmt.Line(scope.position(path)));
      scope.attempt(path, () -> out.addAll(scope.nested(path, () -> translate(path))));
    }
    return List.copyOf(out);
  }

  private List<Stmt> translate(TreePath path) {
    Tree tree = path.getLeaf();
    return switch (tree.getKind()) {
      case EMPTY_STATEMENT, CLASS, RECORD, ENUM, INTERFACE -> List.of();
      case BLOCK -> List.of(new Stmt.Block(scope.locals().label("block"), list(path)));
      case VARIABLE -> List.of(declaration(path, (VariableTree) tree));
      case EXPRESSION_STATEMENT ->
          effects(new TreePath(path, ((ExpressionStatementTree) tree).getExpression()));
      case IF -> List.of(choice(path, (IfTree) tree));
      case WHILE_LOOP, DO_WHILE_LOOP, FOR_LOOP, ENHANCED_FOR_LOOP ->
          List.of(new LoopTranslator(scope, path).translate());
      case SWITCH -> List.of(new SwitchTranslator(scope, path).statement((SwitchTree) tree));
      case YIELD -> yieldValue(new TreePath(path, ((YieldTree) tree).getValue()));
      case LABELED_STATEMENT -> List.of(labelled(path, (LabeledStatementTree) tree));
      case BREAK -> List.of(new Stmt.Break(jumps.breakTarget(((BreakTree) tree).getLabel())));
      case CONTINUE ->
          List.of(new Stmt.Continue(jumps.continueTarget(((ContinueTree) tree).getLabel())));
      case RETURN -> {
        Tree value = ((ReturnTree) tree).getExpression();
        yield List.of(new Stmt.Return(value == null ? null : value(path, value, scope.result())));
      }
      case THROW -> List.of(new ThrowTranslator(scope, path).throwing((ThrowTree) tree));
      case ASSERT -> List.of(new ThrowTranslator(scope, path).assertion((AssertTree) tree));
      case TRY -> throw scope.refusal(Code.TRY, "Device code cannot use try", path);
      case SYNCHRONIZED -> throw scope.refusal(Code.SYNCHRONIZED, "Devices have no locks", path);
      default -> throw scope.unsupported(path);
    };
  }

  /** Translates an expression whose value is not used. */
  List<Stmt> effects(TreePath path) {
    return AssignmentTranslator.isAssignment(path.getLeaf())
        ? new AssignmentTranslator(scope, path).statements()
        : List.of(new Stmt.Evaluate(scope.expressions().translate(path)));
  }

  /** Translates a part of a statement, whose other parts go on even if this one is refused. */
  Expr value(TreePath statement, Tree expression, Type type) {
    Expr[] value = {Expr.Constant.NOTHING};
    scope.attempt(
        new TreePath(statement, expression),
        () -> value[0] = scope.expressions().as(type, statement, expression));
    return value[0];
  }

  /** Gives the innermost switch expression its value. */
  List<Stmt> yieldValue(TreePath value) {
    Jumps.Yield target = jumps.yieldTarget();
    TreePath parent = requireNonNull(value.getParentPath());
    return List.of(
        new Stmt.Assign(target.result(), value(parent, value.getLeaf(), target.result().type())),
        new Stmt.Break(target.label()));
  }

  private Stmt declaration(TreePath path, VariableTree tree) {
    Variable variable = scope.declare(path);
    Tree value = tree.getInitializer();
    return new Stmt.Declare(variable, value == null ? null : value(path, value, variable.type()));
  }

  private Stmt choice(TreePath path, IfTree tree) {
    Tree otherwise = tree.getElseStatement();
    return new Stmt.If(
        value(path, tree.getCondition(), Primitive.BOOLEAN),
        list(new TreePath(path, tree.getThenStatement())),
        otherwise == null ? List.of() : list(new TreePath(path, otherwise)));
  }

  private Stmt labelled(TreePath path, LabeledStatementTree tree) {
    Label label = scope.locals().label(tree.getLabel().toString());
    return new Stmt.Block(
        label,
        jumps.inside(Jumps.Kind.NAMED, label, () -> list(new TreePath(path, tree.getStatement()))));
  }
}
