package dev.kilncl.processor.frontend;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** Translates expressions, spelling out the conversions that Java implies. */
final class ExpressionTranslator {
  private final Scope scope;

  ExpressionTranslator(Scope scope) {
    this.scope = scope;
  }

  /** Translates a child of {@code parent} as if it were assigned to {@code type}. */
  Expr as(Type type, TreePath parent, Tree child) {
    return Exprs.convert(child(parent, child), type);
  }

  Expr child(TreePath parent, Tree child) {
    return translate(new TreePath(parent, child));
  }

  Expr translate(TreePath path) {
    return scope.nested(path, () -> dispatch(path));
  }

  private Expr dispatch(TreePath path) {
    Tree node = path.getLeaf();
    if (node instanceof ParenthesizedTree tree) {
      return child(path, tree.getExpression());
    } else if (node instanceof IdentifierTree || node instanceof MemberSelectTree) {
      return name(path);
    } else if (node instanceof MethodInvocationTree tree) {
      return new CallTranslator(scope, path).translate(tree);
    } else if (AssignmentTranslator.isAssignment(node)) {
      return new AssignmentTranslator(scope, path).value();
    } else if (node instanceof NewArrayTree) {
      throw scope.refusal(Code.ARRAY_CREATION, "Device code cannot create an array", path);
    }
    Type type = scope.type(path);
    if (node instanceof LiteralTree tree) {
      return constant(tree.getValue(), (Primitive) type);
    } else if (node instanceof UnaryTree tree) {
      return Operators.unary(tree.getKind(), as(type, path, tree.getExpression()));
    } else if (node instanceof BinaryTree tree) {
      return binary(path, tree);
    } else if (node instanceof ConditionalExpressionTree tree) {
      return Exprs.conditional(
          child(path, tree.getCondition()),
          as(type, path, tree.getTrueExpression()),
          as(type, path, tree.getFalseExpression()));
    } else if (node instanceof TypeCastTree tree) {
      return LibraryMethods.cast(child(path, tree.getExpression()), type);
    } else if (node instanceof ArrayAccessTree tree) {
      return load(path, tree);
    } else if (node instanceof SwitchExpressionTree tree) {
      return new SwitchTranslator(scope, path).expression(tree);
    }
    throw scope.unsupported(path);
  }

  Expr.Load load(TreePath path, ArrayAccessTree tree) {
    return new Expr.Load(
        child(path, tree.getExpression()),
        as(Primitive.INT, path, tree.getIndex()),
        scope.positionAfter(path, tree.getExpression()));
  }

  private Expr binary(TreePath path, BinaryTree tree) {
    Expr left = child(path, tree.getLeftOperand());
    Expr right = child(path, tree.getRightOperand());
    if (!(left.type() instanceof Primitive) || !(right.type() instanceof Primitive)) {
      throw scope.refusal(Code.OBJECT, "Device code cannot compare references", path);
    }
    return Operators.binary(
        tree.getKind(), left, right, () -> scope.positionBefore(path, tree.getRightOperand()));
  }

  private Expr name(TreePath path) {
    if (path.getLeaf() instanceof MemberSelectTree select && !isStatic(path, select)) {
      Expr owner = child(path, select.getExpression());
      if (owner.type() instanceof ArrayType) {
        return new Expr.Length(owner);
      }
      throw scope.unsupported(path);
    }
    if (!(scope.element(path) instanceof VariableElement variable)) {
      throw scope.unsupported(path);
    }
    Object value = variable.getConstantValue();
    if (value != null) {
      return constant(value, (Primitive) scope.type(variable.asType(), path));
    }
    if (variable.getKind().isField()) {
      throw fieldRefusal(path, variable);
    }
    return new Expr.Read(scope.variable(variable));
  }

  /** Whether what stands before the dot is a class rather than a value. */
  boolean isStatic(TreePath path, MemberSelectTree select) {
    Tree qualifier = select.getExpression();
    return (qualifier instanceof IdentifierTree || qualifier instanceof MemberSelectTree)
        && scope.element(new TreePath(path, qualifier)) instanceof TypeElement;
  }

  Refusal fieldRefusal(TreePath path, Element field) {
    String why =
        field.getModifiers().contains(Modifier.FINAL)
            ? ", whose value is known only at run time"
            : ", which can change";
    return scope.refusal(
        Code.FIELD, "Device code cannot use the field " + ElementNames.display(field) + why, path);
  }

  private static Expr constant(Object value, Primitive type) {
    if (value instanceof Boolean truth) {
      return truth ? Constant.TRUE : Constant.FALSE;
    } else if (value instanceof Character character) {
      return new Constant(type, character);
    }
    Number number = (Number) value;
    return type.isFloating()
        ? Constant.floating(type, number.doubleValue())
        : new Constant(type, number.longValue());
  }
}
