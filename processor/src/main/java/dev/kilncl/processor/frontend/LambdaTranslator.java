package dev.kilncl.processor.frontend;

import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/**
 * Translates a lambda or method reference to a record of the values that it captures, and a
 * function that takes that record first.
 */
final class LambdaTranslator {
  private final Scope outer;
  private final Scope inner;
  private final TreePath path;

  LambdaTranslator(Scope outer, TreePath path) {
    this.outer = outer;
    this.inner = outer.lambda();
    this.path = path;
  }

  Expr translate() {
    ExecutableType descriptor = descriptor();
    inner.returns(outer.type(descriptor.getReturnType(), path));
    Expr self = new Expr.Read(inner.parameter(path, "lambda", OpenType.UNKNOWN));
    List<RecordType.Component> components = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    List<Stmt> body = new ArrayList<>();
    if (path.getLeaf() instanceof LambdaExpressionTree tree) {
      tree.getParameters().forEach(parameter -> inner.parameter(new TreePath(path, parameter)));
      List<Stmt> statements = body(tree);
      inner
          .captures()
          .forEach(
              (captured, copy) -> {
                body.add(new Stmt.Declare(copy, new Expr.Field(copy.type(), self, values.size())));
                components.add(new RecordType.Component(copy.name(), copy.type()));
                values.add(new Expr.Read(captured));
              });
      body.addAll(statements);
    } else {
      MemberReferenceTree tree = (MemberReferenceTree) path.getLeaf();
      Expr bound = null;
      if (tree.getMode() == MemberReferenceTree.ReferenceMode.INVOKE
          && !outer.expressions().isClass(path, tree.getQualifierExpression())) {
        Expr receiver = outer.expressions().child(path, tree.getQualifierExpression());
        components.add(new RecordType.Component("receiver", receiver.type()));
        values.add(receiver);
        bound = new Expr.Field(receiver.type(), self, 0);
      }
      body.add(result(reference(descriptor, bound)));
    }
    inner.finish(inner.position(path), body);
    new Bridges(outer.unit(), ElementNames.declaration(outer.mirror(path)))
        .add(inner.id(), outer.owner(), path);
    return new Expr.Construct(
        new RecordType(inner.id(), List.copyOf(components)), List.copyOf(values));
  }

  /** The signature of the interface's abstract method, as it is used here. */
  private ExecutableType descriptor() {
    ProcessingEnvironment environment = outer.unit().environment();
    if (outer.mirror(path) instanceof DeclaredType target
        && target.getKind() == TypeKind.DECLARED) {
      List<? extends Element> members =
          environment.getElementUtils().getAllMembers(ElementNames.declaration(target));
      for (ExecutableElement method : ElementFilter.methodsIn(members)) {
        String signature = ElementNames.signature(method, environment.getTypeUtils());
        if (method.getModifiers().contains(Modifier.ABSTRACT)
            && !Set.of("equals(java.lang.Object)", "hashCode()", "toString()")
                .contains(signature)) {
          return (ExecutableType) environment.getTypeUtils().asMemberOf(target, method);
        }
      }
    }
    throw outer.unsupported(path);
  }

  private List<Stmt> body(LambdaExpressionTree tree) {
    TreePath body = new TreePath(path, tree.getBody());
    if (tree.getBodyKind() == LambdaExpressionTree.BodyKind.STATEMENT) {
      return inner.statements().list(body);
    }
    List<Stmt> out = new ArrayList<>();
    inner.attempt(
        () -> out.add(result(inner.expressions().operand(inner.result(), path, tree.getBody()))));
    return out;
  }

  private Expr reference(ExecutableType descriptor, @Nullable Expr bound) {
    if (!(outer.element(path) instanceof ExecutableElement method)) {
      throw outer.unsupported(path);
    }
    List<Expr> arguments = new ArrayList<>();
    for (TypeMirror parameter : descriptor.getParameterTypes()) {
      Type type = outer.type(parameter, path);
      arguments.add(new Expr.Read(inner.parameter(arguments.size(), "argument", type)));
    }
    boolean takesReceiver =
        method.getKind() == ElementKind.METHOD && !method.getModifiers().contains(Modifier.STATIC);
    Expr receiver = bound == null && takesReceiver ? arguments.remove(0) : bound;
    return new CallTranslator(inner, path).call(method, receiver, arguments, inner.position(path));
  }

  private Stmt result(Expr value) {
    return inner.result() == Primitive.VOID
        ? new Stmt.Evaluate(value)
        : new Stmt.Return(inner.expressions().assign(value, inner.result(), path));
  }
}
