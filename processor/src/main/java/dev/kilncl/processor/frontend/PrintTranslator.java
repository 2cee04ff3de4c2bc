package dev.kilncl.processor.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;

/** Translates {@code System.out.print}, {@code println} and {@code printf}. The host formats. */
final class PrintTranslator {
  private final Scope scope;
  private final TreePath path;

  PrintTranslator(Scope scope, TreePath path) {
    this.scope = scope;
    this.path = path;
  }

  static boolean isPrint(Scope scope, TreePath select) {
    return select.getLeaf() instanceof MemberSelectTree member
        && scope.element(new TreePath(select, member.getExpression()))
            instanceof VariableElement stream
        && stream.getKind() == ElementKind.FIELD
        && ElementNames.owner(stream).getQualifiedName().contentEquals("java.lang.System");
  }

  Stmt translate(MethodInvocationTree tree, ExecutableElement method) {
    String name = method.getSimpleName().toString();
    Tree stream = ((MemberSelectTree) tree.getMethodSelect()).getExpression();
    Tree user = requireNonNull(path.getParentPath()).getLeaf();
    if (!stream.toString().endsWith("out")
        || !Set.of("print", "println", "printf", "format").contains(name)
        || !(user instanceof StatementTree
            || user instanceof CaseTree
            || user instanceof LambdaExpressionTree)) {
      throw scope.refusal(
          Code.PRINT, "Device code cannot call " + stream + "." + name + " here", path);
    }
    String end = name.equals("println") ? "%n" : "";
    if (tree.getArguments().isEmpty()) {
      return new Stmt.Print(end, List.of());
    }
    Text first = new Text(scope, new TreePath(path, tree.getArguments().get(0)));
    if (!method.isVarArgs()) {
      return new Stmt.Print(first.format() + end, first.values());
    }
    String format =
        first
            .constant()
            .orElseThrow(() -> scope.refusal(Code.PRINT, "The format is not constant", path));
    List<Expr> values = new ArrayList<>();
    for (Tree argument : tree.getArguments().subList(1, tree.getArguments().size())) {
      if (!scope.mirror(new TreePath(path, argument)).getKind().isPrimitive()) {
        throw scope.refusal(Code.PRINT, "printf's argument " + argument + " is no primitive", path);
      }
      values.add(scope.expressions().child(path, argument));
    }
    check(format, values);
    return new Stmt.Print(format, List.copyOf(values));
  }

  private void check(String format, List<Expr> values) {
    Object[] samples =
        values.stream().map(value -> Text.boxed(new Expr.Constant(value.primitive(), 0))).toArray();
    try (Formatter formatter = new Formatter(Locale.ROOT)) {
      formatter.format(format, samples);
    } catch (IllegalFormatException e) {
      throw scope.refusal(
          Code.PRINT, "The format does not fit its arguments: " + e.getMessage(), path);
    }
  }
}
