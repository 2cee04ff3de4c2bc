package dev.kilncl.processor.frontend;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.signature.ElementNames;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Translates {@code throw} and {@code assert}. The host makes the exception. */
final class ThrowTranslator {
  private static final String STRING = "java.lang.String";
  private static final String OBJECT = "java.lang.Object";

  private final Scope scope;
  private final TreePath path;

  ThrowTranslator(Scope scope, TreePath path) {
    this.scope = scope;
    this.path = path;
  }

  Stmt throwing(ThrowTree tree) {
    TreePath creation = new TreePath(path, tree.getExpression());
    if (!(tree.getExpression() instanceof NewClassTree made)
        || made.getClassBody() != null
        || !(scope.element(creation) instanceof ExecutableElement constructor)) {
      throw refusal("Device code can throw only an exception that it creates in place");
    }
    TypeElement type = ElementNames.owner(constructor);
    ProcessingEnvironment environment = scope.unit().environment();
    if (!ElementNames.isUnchecked(type.asType(), environment)) {
      throw refusal(type.getSimpleName() + " is a checked exception");
    } else if (type.getNestingKind() != NestingKind.TOP_LEVEL
        && !type.getModifiers().contains(Modifier.STATIC)) {
      throw refusal(type.getSimpleName() + " is an inner class");
    }
    String signature = ElementNames.signature(constructor, environment.getTypeUtils());
    String parameter = signature.substring("<init>(".length(), signature.length() - 1);
    String name = scope.unit().binaryName(type);
    if (parameter.isEmpty()) {
      return fault(new Site.Thrown(scope.position(creation), name, null, null));
    }
    Tree argument = made.getArguments().isEmpty() ? made : made.getArguments().get(0);
    TypeMirror given = scope.mirror(new TreePath(creation, argument));
    if (!Set.of(STRING, OBJECT).contains(parameter) || given.getKind().isPrimitive()) {
      throw refusal("This constructor takes more than a message");
    }
    return fault(
        new Site.Thrown(scope.position(creation), name, parameter, message(creation, argument)));
  }

  Stmt assertion(AssertTree tree) {
    Expr holds = scope.statements().value(path, tree.getCondition(), Primitive.BOOLEAN);
    String message = tree.getDetail() == null ? null : message(path, tree.getDetail());
    Site site =
        new Site.Thrown(
            scope.position(path),
            AssertionError.class.getName(),
            message == null ? null : OBJECT,
            message);
    Expr enabled =
        new Expr.Asserting(scope.unit().binaryName(ElementNames.topLevel(scope.owner())));
    Expr fails = Exprs.conditional(enabled, Exprs.apply(Operator.NOT, holds), Expr.Constant.FALSE);
    return new Stmt.If(fails, List.of(fault(site)), List.of());
  }

  private String message(TreePath parent, Tree text) {
    return new Text(scope, new TreePath(parent, text))
        .constant()
        .orElseThrow(() -> refusal("This message is not constant"));
  }

  private static Stmt fault(Site site) {
    return new Stmt.Fault(site, List.of());
  }

  private Refusal refusal(String text) {
    return scope.refusal(Code.THROW, text, path);
  }
}
