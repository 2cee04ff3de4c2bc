package dev.kilncl.processor.frontend;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.ir.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/** A string concatenation, as its constant text and the primitive values between. */
final class Text {
  private final Scope scope;

  /** Strings and {@link Expr}s. */
  private final List<Object> parts = new ArrayList<>();

  Text(Scope scope, TreePath path) {
    this.scope = scope;
    add(path);
  }

  private void add(TreePath path) {
    TypeMirror type = scope.mirror(path);
    Tree node = path.getLeaf();
    if (type.getKind().isPrimitive()) {
      Expr value = scope.expressions().translate(path);
      parts.add(value instanceof Expr.Constant constant ? boxed(constant).toString() : value);
    } else if (node instanceof ParenthesizedTree tree) {
      add(new TreePath(path, tree.getExpression()));
    } else if (node instanceof BinaryTree tree) {
      add(new TreePath(path, tree.getLeftOperand()));
      add(new TreePath(path, tree.getRightOperand()));
    } else if (node instanceof LiteralTree tree && tree.getValue() != null) {
      parts.add(tree.getValue());
    } else if (scope.element(path) instanceof VariableElement variable
        && variable.getConstantValue() != null) {
      parts.add(variable.getConstantValue());
    } else {
      throw scope.refusal(Code.STRING, "Text can hold only constants and primitives", path);
    }
  }

  /** The value that the JVM would box for a constant. */
  static Object boxed(Expr.Constant constant) {
    long bits = constant.bits();
    return switch (constant.type()) {
      case BOOLEAN -> bits != 0;
      case BYTE -> (byte) bits;
      case SHORT -> (short) bits;
      case CHAR -> (char) bits;
      case INT -> (int) bits;
      case FLOAT -> (float) constant.floatingValue();
      case DOUBLE -> constant.floatingValue();
      default -> bits;
    };
  }

  /** The whole text, if it has no values. */
  Optional<String> constant() {
    return values().isEmpty()
        ? Optional.of(parts.stream().map(Object::toString).collect(Collectors.joining()))
        : Optional.empty();
  }

  /** A format that gives the text, with {@link #values} as its arguments. */
  String format() {
    return parts.stream()
        .map(part -> part instanceof String text ? text.replace("%", "%%") : "%s")
        .collect(Collectors.joining());
  }

  List<Expr> values() {
    return parts.stream().filter(Expr.class::isInstance).map(Expr.class::cast).toList();
  }
}
