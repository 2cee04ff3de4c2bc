package dev.kilncl.processor.frontend;

import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Position;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** Translates one method call. */
final class CallTranslator {
  private final Scope scope;
  private final TreePath path;

  CallTranslator(Scope scope, TreePath path) {
    this.scope = scope;
    this.path = path;
  }

  Expr translate(MethodInvocationTree tree) {
    TreePath select = new TreePath(path, tree.getMethodSelect());
    if (!(scope.element(select) instanceof ExecutableElement method)) {
      throw Refusal.alreadyReported();
    }
    String name = ElementNames.display(method);
    if (!method.getModifiers().contains(Modifier.STATIC)
        || (select.getLeaf() instanceof MemberSelectTree member
            && !scope.expressions().isStatic(select, member))) {
      // The receiver's type usually tells best what is wrong.
      scope.type(ElementNames.owner(method).asType(), path);
      throw scope.refusal(Code.OBJECT, "Device code cannot call " + name + " on an object", path);
    }
    Type result = scope.type(method.getReturnType(), path);
    Position position = scope.positionAfter(path, tree.getMethodSelect());
    Optional<LibraryMethods.Expansion> library = LibraryMethods.find(method);
    if (library.isPresent()) {
      return library.get().expand((Primitive) result, arguments(tree, method), position);
    }
    if (!scope.unit().declares(method)) {
      throw LibraryMethods.isLibrary(ElementNames.owner(method))
          ? scope.refusal(Code.UNSUPPORTED, name + " has no device version", path)
          : scope.refusal(Code.FOREIGN_CALL, name + " is in another top-level class", path);
    }
    return new Expr.Call(scope.unit().want(method), result, arguments(tree, method), position);
  }

  private List<Expr> arguments(MethodInvocationTree tree, ExecutableElement method) {
    List<? extends VariableElement> parameters = method.getParameters();
    List<Expr> arguments = new ArrayList<>();
    for (Tree argument : tree.getArguments()) {
      arguments.add(scope.expressions().child(path, argument));
    }
    if (method.isVarArgs()
        && (arguments.size() != parameters.size()
            || !(arguments.get(arguments.size() - 1).type() instanceof ArrayType))) {
      throw scope.refusal(Code.ARRAY_CREATION, "Variable arguments create an array", path);
    }
    return IntStream.range(0, arguments.size())
        .mapToObj(
            i -> Exprs.convert(arguments.get(i), scope.type(parameters.get(i).asType(), path)))
        .toList();
  }
}
