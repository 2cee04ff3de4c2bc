package dev.kilncl.processor.frontend;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Translates expressions, spelling out the conversions that Java implies. */
final class ExpressionTranslator {
  private final Scope scope;

  private final Set<Tree> started = Collections.newSetFromMap(new IdentityHashMap<>());

  ExpressionTranslator(Scope scope) {
    this.scope = scope;
  }

  /** Translates a child of {@code parent} as if it were assigned to {@code type}. */
  Expr as(Type type, TreePath parent, Tree child) {
    return assign(operand(type, parent, child), type, new TreePath(parent, child));
  }

  /**
   * Translates a child that is about to be converted to {@code type}. Where that widens a bare
   * conditional from float to double, javac widens each side instead, and so an integer there is
   * never rounded to float. JLS 15.25 says otherwise, but the kernel must agree with its method.
   */
  Expr operand(Type type, TreePath parent, Tree child) {
    TreePath path = new TreePath(parent, child);
    if (type == Primitive.DOUBLE
        && child instanceof ConditionalExpressionTree tree
        && scope.mirror(path).getKind() == TypeKind.FLOAT) {
      return scope.nested(path, () -> conditional(path, tree, type));
    }
    return translate(path);
  }

  private Expr conditional(TreePath path, ConditionalExpressionTree tree, Type widened) {
    Expr condition = as(Primitive.BOOLEAN, path, tree.getCondition());
    Type type = condition instanceof Constant ? scope.type(path) : widened;
    return Exprs.conditional(
        condition,
        as(type, path, tree.getTrueExpression()),
        as(type, path, tree.getFalseExpression()));
  }

  /** Converts a value as an assignment to {@code type} does. */
  Expr assign(Expr value, Type type, TreePath place) {
    if ((value.type() instanceof Primitive) != (type instanceof Primitive)) {
      throw scope.refusal(Code.BOXING, "Device code cannot box or unbox this value", place);
    }
    return Exprs.convert(value, type);
  }

  Expr child(TreePath parent, Tree child) {
    return translate(new TreePath(parent, child));
  }

  Expr translate(TreePath path) {
    started.add(path.getLeaf());
    Expr value = scope.nested(path, () -> dispatch(path));
    scope.noteCall(value);
    if (value.type().parts().noneMatch(OpenType.class::isInstance)) {
      return value;
    }
    // Where a generic method or record is used, javac knows more than its declaration says.
    Type known = scope.type(path);
    return known instanceof OpenType ? value : new Expr.View(known, value, scope.position(path));
  }

  /** Looks for more problems in the calls and names of a refused piece that were not reached. */
  void searchRest(TreePath refused) {
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree == null || tree instanceof LambdaExpressionTree || tree instanceof ClassTree) {
          return null;
        }
        TreePath path = new TreePath(getCurrentPath(), tree);
        if (tree instanceof BlockTree) {
          scope.statements().list(path);
        } else if (!started.contains(tree)
            && (tree instanceof MethodInvocationTree || isStaticField(path))) {
          scope.attempt(() -> translate(path));
        } else {
          super.scan(tree, null);
        }
        return null;
      }
    }.scan(refused, null);
  }

  private boolean isStaticField(TreePath path) {
    return path.getLeaf() instanceof IdentifierTree
        && scope.element(path) instanceof VariableElement field
        && field.getKind() == ElementKind.FIELD
        && field.getConstantValue() == null;
  }

  private Expr dispatch(TreePath path) {
    Tree node = path.getLeaf();
    if (node instanceof ParenthesizedTree tree) {
      return child(path, tree.getExpression());
    } else if (node instanceof IdentifierTree || node instanceof MemberSelectTree) {
      return name(path);
    } else if (node instanceof MethodInvocationTree tree) {
      return new CallTranslator(scope, path).invocation(tree);
    } else if (node instanceof LambdaExpressionTree || node instanceof MemberReferenceTree) {
      return new LambdaTranslator(scope, path).translate();
    } else if (AssignmentTranslator.isAssignment(node)) {
      return new AssignmentTranslator(scope, path).value();
    } else if (node instanceof NewArrayTree tree) {
      return new ArrayCreation(scope, path, tree).local();
    }
    Type type = scope.type(path);
    if (node instanceof LiteralTree tree) {
      return constant(tree.getValue(), (Primitive) type);
    } else if (node instanceof UnaryTree tree) {
      return Operators.unary(tree.getKind(), as(type, path, tree.getExpression()));
    } else if (node instanceof BinaryTree tree) {
      return binary(path, tree);
    } else if (node instanceof ConditionalExpressionTree tree) {
      return conditional(path, tree, type);
    } else if (node instanceof TypeCastTree tree) {
      return cast(path, child(path, tree.getExpression()), type);
    } else if (node instanceof ArrayAccessTree tree) {
      return load(path, tree);
    } else if (node instanceof SwitchExpressionTree tree) {
      return new SwitchTranslator(scope, path).expression(tree);
    } else if (node instanceof NewClassTree tree) {
      return new CallTranslator(scope, path).creation(tree);
    }
    throw scope.unsupported(path);
  }

  private Expr cast(TreePath path, Expr value, Type type) {
    if (type instanceof EnumType && !type.equals(value.type())) {
      throw scope.refusal(Code.DYNAMIC, "This cast could fail at run time", path);
    } else if (type instanceof Primitive) {
      return assign(LibraryMethods.cast(value, type), type, path);
    }
    Expr reference = assign(value, type, path);
    return type instanceof OpenType
        ? reference
        : new Expr.View(type, reference, scope.position(path));
  }

  Expr.Load load(TreePath path, ArrayAccessTree tree) {
    return new Expr.Load(
        child(path, tree.getExpression()),
        as(Primitive.INT, path, tree.getIndex()),
        scope.positionAfter(path, tree.getExpression()));
  }

  private Expr binary(TreePath path, BinaryTree tree) {
    Expr left = ordinal(child(path, tree.getLeftOperand()), path);
    Expr right = ordinal(child(path, tree.getRightOperand()), path);
    if (!(left.type() instanceof Primitive) || !(right.type() instanceof Primitive)) {
      throw scope.refusal(
          Code.UNSUPPORTED,
          "Device code cannot compare references: compare elements or components",
          path);
    }
    return Operators.binary(
        tree.getKind(), left, right, () -> scope.positionBefore(path, tree.getRightOperand()));
  }

  /** Gives an enum's ordinal, and leaves any other value alone. */
  Expr ordinal(Expr value, TreePath place) {
    return value.type() instanceof EnumType
        ? new Expr.View(Primitive.INT, value, scope.position(place))
        : value;
  }

  private Expr name(TreePath path) {
    if (!(scope.element(path) instanceof VariableElement variable)) {
      throw scope.unsupported(path);
    }
    boolean isStatic = variable.getModifiers().contains(Modifier.STATIC);
    if (path.getLeaf() instanceof MemberSelectTree select
        && !isClass(path, select.getExpression())) {
      boolean isOwnField = scope.isBound(variable) && isThis(select.getExpression());
      if (!isOwnField) {
        Expr owner = child(path, select.getExpression());
        if (isStatic) {
          throw scope.refusal(Code.UNSUPPORTED, "A static field is named through a value", path);
        }
        return owner.type() instanceof ArrayType
            ? new Expr.Length(owner)
            : component(owner, ElementNames.owner(variable), variable, path);
      }
    }
    Object value = variable.getConstantValue();
    if (isThis(path.getLeaf())) {
      return self();
    } else if (value != null) {
      return constant(value, (Primitive) scope.type(variable.asType(), path));
    } else if (!variable.getKind().isField() || scope.isBound(variable)) {
      return new Expr.Read(scope.variable(variable));
    } else if (isStatic) {
      return new StaticValues(scope).read(variable, path);
    }
    return component(self(), ElementNames.owner(variable), variable, path);
  }

  Expr self() {
    return new Expr.Read(scope.variable(Scope.THIS));
  }

  /** Reads the component of a record that is named as {@code member} is. */
  Expr component(Expr record, TypeElement type, Element member, TreePath place) {
    if (scope.type(type.asType(), place) instanceof RecordType declared) {
      List<String> names = declared.components().stream().map(RecordType.Component::name).toList();
      int index = names.indexOf(member.getSimpleName().toString());
      if (index >= 0) {
        return new Expr.Field(declared.types().get(index), record, index);
      }
    }
    throw StaticValues.refusal(scope, member, place);
  }

  static boolean isThis(Tree tree) {
    return isWord(tree, "this");
  }

  /** Whether a tree is a keyword such as {@code super}, perhaps after a class's name. */
  static boolean isWord(Tree tree, String word) {
    return (tree instanceof IdentifierTree name && name.getName().contentEquals(word))
        || (tree instanceof MemberSelectTree select && select.getIdentifier().contentEquals(word));
  }

  /** Whether what stands before a dot or two colons is a class rather than a value. */
  boolean isClass(TreePath path, Tree qualifier) {
    Element named = scope.element(new TreePath(path, qualifier));
    return named instanceof TypeElement || named instanceof TypeParameterElement;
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
