package dev.kilncl.processor.frontend;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/**
 * Makes the function for one member. An instance method takes its receiver first, a record's
 * constructor returns the record, and a static final field is a function without parameters.
 */
final class MemberTranslator {
  private final UnitTranslator unit;
  private final Element member;
  private final TypeElement owner;
  private final TreePath path;
  private final Scope scope;

  MemberTranslator(UnitTranslator unit, Element member) {
    this.unit = unit;
    this.member = member;
    this.owner = ElementNames.owner(member);
    this.path = unit.index().declaration(member);
    this.scope = new Scope(unit, unit.id(member), owner, member.getSimpleName().toString());
  }

  void translate() {
    List<Stmt> body = new ArrayList<>();
    scope.attempt(
        () -> {
          if (path.getLeaf() instanceof VariableTree tree) {
            body.add(new Stmt.Return(new StaticValues(scope).initialValue(member, path, tree)));
          } else if (unit.index().isImplicitAccessor(member)) {
            Expr self = new Expr.Read(scope.parameter(Scope.THIS, "this", ownerType()));
            body.add(new Stmt.Return(scope.expressions().component(self, owner, member, path)));
          } else {
            body.addAll(method((ExecutableElement) member, (MethodTree) path.getLeaf()));
          }
        });
    if (body.size() == 1 && body.get(0) instanceof Stmt.Return only && only.value() != null) {
      scope.returns(only.value().type());
    }
    Tree head =
        path.getLeaf() instanceof MethodTree tree && tree.getReturnType() != null
            ? tree.getReturnType()
            : path.getLeaf();
    scope.finish(scope.positionBefore(path, head), body);
  }

  private Type ownerType() {
    return scope.type(owner.asType(), path);
  }

  private List<Stmt> method(ExecutableElement method, MethodTree tree) {
    String name = ElementNames.display(method);
    if (tree.getBody() == null) {
      throw scope.refusal(Code.UNSUPPORTED, name + " has no Java body", path);
    }
    if (method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
      scope.refuse(Code.SYNCHRONIZED, name + " is synchronized", path);
    }
    boolean isConstructor = method.getKind() == ElementKind.CONSTRUCTOR;
    if (!isConstructor && !method.getModifiers().contains(Modifier.STATIC)) {
      scope.parameter(Scope.THIS, "this", ownerType());
    }
    List<Expr> arguments = new ArrayList<>();
    for (VariableTree parameter : tree.getParameters()) {
      scope.attempt(
          () -> arguments.add(new Expr.Read(scope.parameter(new TreePath(path, parameter)))));
    }
    TreePath body = new TreePath(path, tree.getBody());
    if (isConstructor) {
      return constructor(body, arguments);
    }
    scope.attempt(() -> scope.returns(scope.type(method.getReturnType(), path)));
    return scope.statements().list(body);
  }

  /**
   * The fields are local variables while a constructor runs. One that sets neither them nor, by
   * calling another, {@code this} is compact or implicit, and ends with its parameters' values.
   */
  private List<Stmt> constructor(TreePath body, List<Expr> parameters) {
    if (!(ownerType() instanceof RecordType type)) {
      throw scope.refusal(Code.OBJECT, "Device code cannot create objects", path);
    }
    scope.returns(type);
    List<Variable> fields = new ArrayList<>();
    for (VariableElement field : ElementFilter.fieldsIn(owner.getEnclosedElements())) {
      if (!field.getModifiers().contains(Modifier.STATIC)) {
        RecordType.Component component = type.components().get(fields.size());
        fields.add(scope.bind(field, component.name(), component.type()));
      }
    }
    Variable self = scope.bind(Scope.THIS, "this", type);
    List<Stmt> statements = scope.statements().list(body);
    Set<Variable> assigned = Nodes.assigned(statements);
    List<Stmt> out = new ArrayList<>();
    Expr made;
    if (assigned.contains(self)) {
      out.add(new Stmt.Declare(self, null));
      made = new Expr.Read(self);
    } else if (Nodes.find(Expr.Read.class, statements).contains(new Expr.Read(self))) {
      throw scope.refusal(Code.UNSUPPORTED, "This constructor uses 'this' before it is made", path);
    } else if (assigned.containsAll(fields)) {
      fields.forEach(field -> out.add(new Stmt.Declare(field, null)));
      made = new Expr.Construct(type, fields.stream().<Expr>map(Expr.Read::new).toList());
    } else {
      made = new Expr.Construct(type, List.copyOf(parameters));
    }
    out.addAll(statements);
    out.add(new Stmt.Return(null));
    return new Rewriter() {
      @Override
      public Stmt statement(Stmt node) {
        if (node instanceof Stmt.Return) {
          return new Stmt.Return(made);
        }
        return super.statement(node);
      }

      @Override
      public Expr expression(Expr node) {
        // After this(...), the fields are those of the record that it made.
        if (assigned.contains(self)
            && node instanceof Expr.Read e
            && fields.contains(e.variable())) {
          return new Expr.Field(e.type(), made, fields.indexOf(e.variable()));
        }
        return super.expression(node);
      }
    }.statements(out);
  }
}
