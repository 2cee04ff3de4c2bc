package dev.kilncl.processor.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssertTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.source.Mark.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Lists the marks of some code in the order in which javac emits it. The list need not be exact:
 * {@link Alignment} passes over what only one side has.
 */
final class MarkScanner extends TreeScanner<@Nullable Void, @Nullable Void> {
  private final Trees trees;
  private final Lines lines;
  private final Consumer<TreePath> localClasses;
  private final List<Mark> marks = new ArrayList<>();
  private TreePath path;
  private Mark.Statement statement;

  MarkScanner(Trees trees, Lines lines, TreePath owner, Consumer<TreePath> localClasses) {
    this.trees = trees;
    this.lines = lines;
    this.localClasses = localClasses;
    this.path = owner;
    this.statement = statement();
  }

  static List<String> names(List<? extends VariableTree> variables) {
    List<String> names = new ArrayList<>();
    for (VariableTree variable : variables) {
      names.add(variable.getName().toString());
    }
    return names;
  }

  List<Mark> marks() {
    return marks;
  }

  /** A tree, on the line where a part of it starts. */
  Spot spot(TreePath tree, Tree part) {
    return new Spot(tree, lines.first(part));
  }

  private Mark.Statement statement() {
    return new Mark.Statement(spot(path, path.getLeaf()), lines.last(path.getLeaf()));
  }

  void scan(TreePath code) {
    path = requireNonNull(code.getParentPath());
    visit(code.getLeaf());
  }

  @Override
  public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
    visit(tree);
    return null;
  }

  private void visit(@Nullable Tree tree) {
    if (tree == null || tree instanceof LiteralTree || tree instanceof ModifiersTree) {
      return;
    }
    TreePath outerPath = path;
    Mark.Statement outerStatement = statement;
    path = new TreePath(path, tree);
    if (tree instanceof StatementTree && !(tree instanceof BlockTree)) {
      statement = statement();
    }
    if (!visitStatement(tree) && !visitExpression(tree)) {
      tree.accept(this, null);
      if (tree instanceof ReturnTree) {
        mark(Kind.RETURN, "");
      } else if (tree instanceof ThrowTree || tree instanceof AssertTree) {
        mark(Kind.THROW, "");
      } else if (tree instanceof InstanceOfTree) {
        mark(Kind.INSTANCE_OF, "");
      }
    }
    path = outerPath;
    statement = outerStatement;
  }

  private void visit(List<? extends Tree> list) {
    for (Tree tree : list) {
      visit(tree);
    }
  }

  /** Returns false for a tree whose code is that of its children, in their order. */
  private boolean visitStatement(Tree node) {
    if (node instanceof VariableTree tree) {
      if (tree.getInitializer() != null) {
        visit(tree.getInitializer());
        variable(Kind.STORE, path);
      }
    } else if (node instanceof IfTree tree && constant(tree.getCondition()) instanceof Boolean c) {
      visit(c ? tree.getThenStatement() : tree.getElseStatement());
    } else if (node instanceof ForLoopTree tree) {
      visit(tree.getInitializer());
      visit(tree.getCondition());
      visit(tree.getStatement());
      visit(tree.getUpdate());
    } else if (node instanceof EnhancedForLoopTree tree) {
      forEach(tree);
    } else if (node instanceof SynchronizedTree tree) {
      visit(tree.getExpression());
      mark(Kind.LOCK, "");
      visit(tree.getBlock());
    } else if (node instanceof ClassTree) {
      localClasses.accept(path);
    } else {
      return false;
    }
    return true;
  }

  /** As JLS 14.14.2 has it for an array, with the length in a variable. */
  private void forEach(EnhancedForLoopTree tree) {
    visit(tree.getExpression());
    mark(Kind.STORE, "array");
    mark(Kind.LOAD, "array");
    mark(Kind.FIELD, "length");
    markInt(Kind.STORE, "count");
    markInt(Kind.STORE, "index");
    markInt(Kind.LOAD, "index");
    markInt(Kind.LOAD, "count");
    mark(Kind.LOAD, "array");
    markInt(Kind.LOAD, "index");
    mark(Kind.LOAD_ELEMENT, "");
    variable(Kind.STORE, new TreePath(path, tree.getVariable()));
    visit(tree.getStatement());
    markInt(Kind.LOAD, "index");
    markInt(Kind.STORE, "index");
  }

  private void markInt(Kind kind, String name) {
    marks.add(new Mark(kind, name, Primitive.INT, statement.start(), statement, null));
  }

  private boolean visitExpression(Tree node) {
    if (node instanceof IdentifierTree) {
      variable(Kind.LOAD, path);
    } else if (node instanceof MemberSelectTree tree) {
      visit(tree.getExpression());
      variable(Kind.LOAD, path);
    } else if (node instanceof ArrayAccessTree tree) {
      visit(tree.getExpression());
      visit(tree.getIndex());
      markAfter(Kind.LOAD_ELEMENT, "", tree.getExpression());
    } else if (node instanceof BinaryTree tree) {
      int before = marks.size();
      visit(tree.getLeftOperand());
      visit(tree.getRightOperand());
      // Without a mark the operands are constants, which javac folds.
      if (marks.size() > before) {
        divide(tree.getRightOperand());
      }
    } else if (node instanceof AssignmentTree tree) {
      assign(tree.getVariable(), false, tree.getExpression());
    } else if (node instanceof CompoundAssignmentTree tree) {
      assign(tree.getVariable(), true, tree.getExpression());
    } else if (node instanceof UnaryTree tree && isIncrement(tree.getKind())) {
      assign(tree.getExpression(), true, null);
    } else if (node instanceof MethodInvocationTree tree) {
      visit(tree.getMethodSelect());
      visit(tree.getArguments());
      Element method = trees.getElement(new TreePath(path, tree.getMethodSelect()));
      markAfter(Kind.CALL, method == null ? "" : method.getSimpleName(), tree.getMethodSelect());
    } else {
      return visitCreation(node);
    }
    return true;
  }

  private boolean visitCreation(Tree node) {
    if (node instanceof NewClassTree tree) {
      mark(Kind.NEW, "");
      visit(tree.getArguments());
      mark(Kind.CALL, "<init>");
      visit(tree.getClassBody());
    } else if (node instanceof NewArrayTree tree) {
      visit(tree.getDimensions());
      mark(Kind.NEW_ARRAY, "");
      for (Tree element : requireNonNullElse(tree.getInitializers(), List.<Tree>of())) {
        visit(element);
        mark(Kind.STORE_ELEMENT, "");
      }
    } else if (node instanceof LambdaExpressionTree tree) {
      MarkScanner inner = new MarkScanner(trees, lines, path, localClasses);
      inner.visit(tree.getBody());
      lambda(names(tree.getParameters()), inner.marks);
    } else if (node instanceof MemberReferenceTree tree) {
      visit(tree.getQualifierExpression());
      lambda(List.of(), List.of());
    } else {
      return false;
    }
    return true;
  }

  private void lambda(List<String> parameters, List<Mark> body) {
    Spot spot = spot(path, path.getLeaf());
    marks.add(
        new Mark(Kind.LAMBDA, "", null, spot, statement, new SourceMember(spot, parameters, body)));
  }

  private static boolean isIncrement(Tree.Kind kind) {
    return kind == Tree.Kind.PREFIX_INCREMENT
        || kind == Tree.Kind.PREFIX_DECREMENT
        || kind == Tree.Kind.POSTFIX_INCREMENT
        || kind == Tree.Kind.POSTFIX_DECREMENT;
  }

  private void assign(Tree written, boolean reads, @Nullable Tree value) {
    TreePath target = bare(written);
    Tree array = target.getLeaf() instanceof ArrayAccessTree e ? e.getExpression() : null;
    if (reads) {
      visit(written);
    } else if (target.getLeaf() instanceof ArrayAccessTree element) {
      visit(element.getExpression());
      visit(element.getIndex());
    } else if (target.getLeaf() instanceof MemberSelectTree field) {
      visit(field.getExpression());
    }
    if (value != null) {
      visit(value);
      divide(value);
    }
    if (array == null) {
      variable(Kind.STORE, target);
    } else {
      marks.add(
          new Mark(
              Kind.STORE_ELEMENT, "", null, new Spot(target, lines.last(array)), statement, null));
    }
  }

  private void divide(Tree divisor) {
    Tree.Kind kind = path.getLeaf().getKind();
    if (kind == Tree.Kind.DIVIDE
        || kind == Tree.Kind.REMAINDER
        || kind == Tree.Kind.DIVIDE_ASSIGNMENT
        || kind == Tree.Kind.REMAINDER_ASSIGNMENT) {
      marks.add(new Mark(Kind.DIVIDE, "", null, spot(path, divisor), statement, null));
    }
  }

  /** A child of the current tree, without its parentheses. */
  private TreePath bare(Tree child) {
    TreePath inner = new TreePath(path, child);
    while (inner.getLeaf() instanceof ParenthesizedTree parenthesized) {
      inner = new TreePath(inner, parenthesized.getExpression());
    }
    return inner;
  }

  /** The value of a literal or a named constant. */
  private @Nullable Object constant(Tree child) {
    TreePath inner = bare(child);
    if (inner.getLeaf() instanceof LiteralTree literal) {
      return literal.getValue();
    }
    return trees.getElement(inner) instanceof VariableElement named
        ? named.getConstantValue()
        : null;
  }

  /** Marks the use of a name, if that is a variable or a field which exists at run time. */
  private void variable(Kind use, TreePath name) {
    if (!(trees.getElement(name) instanceof VariableElement variable)
        || variable.getConstantValue() != null) {
      return;
    }
    String text = variable.getSimpleName().toString();
    TypeKind type = variable.asType().getKind();
    if (!text.equals("this") && !text.equals("super")) {
      marks.add(
          new Mark(
              variable.getKind().isField() ? Kind.FIELD : use,
              text,
              type.isPrimitive() ? Primitive.valueOf(type.name()) : null,
              spot(name, name.getLeaf()),
              statement,
              null));
    }
  }

  private void mark(Kind kind, String name) {
    marks.add(new Mark(kind, name, null, spot(path, path.getLeaf()), statement, null));
  }

  /** Marks the current tree on the line of the bracket that follows a part of it. */
  private void markAfter(Kind kind, CharSequence name, Tree part) {
    marks.add(
        new Mark(kind, name.toString(), null, new Spot(path, lines.last(part)), statement, null));
  }
}
