package dev.kilncl.processor.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.SignatureReader;
import java.util.HashSet;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * Looks for code anywhere in a top-level class, the host's included, through which a private array
 * could change. It follows the array into local variables and the class's own methods.
 */
final class TableUses {
  /** The JDK's methods that only read an array of primitives, and keep no writable hold on it. */
  private static final Set<String> READERS =
      Set.of(
          "Arrays.binarySearch",
          "Arrays.copyOf",
          "Arrays.copyOfRange",
          "Arrays.equals",
          "Arrays.hashCode",
          "Arrays.stream",
          "Arrays.toString");

  private final Scope scope;
  private final Set<Element> seen = new HashSet<>();

  TableUses(Scope scope) {
    this.scope = scope;
  }

  /** Finds a use of the variable that is not known to be harmless. */
  @Nullable TreePath findChange(Element variable) {
    if (seen.add(variable)) {
      for (TreePath use : scope.unit().index().uses(variable)) {
        TreePath change = follow(use);
        if (change != null) {
          return change;
        }
      }
    }
    return null;
  }

  /**
   * Looks at what happens to the value of an expression that may be the table or one of its rows.
   */
  private @Nullable TreePath follow(TreePath value) {
    TreePath path = requireNonNull(value.getParentPath());
    Tree parent = path.getLeaf();
    boolean isFlat = !isArray(ElementNames.component(scope.mirror(value)));
    if (parent instanceof ParenthesizedTree || parent instanceof ConditionalExpressionTree) {
      return isArray(scope.mirror(path)) ? follow(path) : value;
    } else if (parent instanceof CaseTree || parent instanceof YieldTree) {
      while (!(path.getLeaf() instanceof SwitchExpressionTree)
          && !(path.getLeaf() instanceof ClassTree)) {
        path = requireNonNull(path.getParentPath());
      }
      return path.getLeaf() instanceof SwitchExpressionTree && isArray(scope.mirror(path))
          ? follow(path)
          : value;
    } else if (parent instanceof ArrayAccessTree) {
      return isAssigned(path) ? path : isFlat ? null : follow(path);
    } else if (parent instanceof MemberSelectTree select) {
      String member = select.getIdentifier().toString();
      return member.equals("length") || (member.equals("clone") && isFlat) ? null : value;
    } else if (parent instanceof EnhancedForLoopTree loop) {
      return isFlat ? null : into(scope.element(new TreePath(path, loop.getVariable())), value);
    } else if (parent instanceof VariableTree) {
      return into(scope.element(path), value);
    } else if (parent instanceof AssignmentTree assignment) {
      TreePath change =
          assignment.getVariable() == value.getLeaf()
              ? null
              : into(scope.element(new TreePath(path, assignment.getVariable())), value);
      boolean isUsed =
          !(requireNonNull(path.getParentPath()).getLeaf() instanceof ExpressionStatementTree);
      return change == null && isUsed ? follow(path) : change;
    } else if (parent instanceof MethodInvocationTree call) {
      return argument(path, call.getArguments().indexOf(value.getLeaf()), isFlat, value);
    }
    return value;
  }

  private @Nullable TreePath argument(TreePath call, int position, boolean isFlat, TreePath value) {
    if (!(scope.element(call) instanceof ExecutableElement method)) {
      return value;
    }
    if (LibraryMethods.isLibrary(ElementNames.owner(method))) {
      String name = ElementNames.display(method);
      boolean isLoad = KernelApi.declares(ElementNames.owner(method)) && name.contains(".load");
      boolean reads =
          isLoad || READERS.contains(name) || (name.equals("System.arraycopy") && position == 0);
      return isFlat && reads ? null : value;
    }
    boolean isThisCode =
        scope.unit().index().members().contains(method)
            && method.getKind() == ElementKind.METHOD
            && !method.getModifiers().contains(Modifier.NATIVE)
            && (method.getModifiers().contains(Modifier.STATIC)
                || method.getModifiers().contains(Modifier.PRIVATE)
                || ElementNames.owner(method).getModifiers().contains(Modifier.FINAL));
    return isThisCode && position < method.getParameters().size()
        ? into(method.getParameters().get(position), value)
        : value;
  }

  private @Nullable TreePath into(@Nullable Element variable, TreePath value) {
    boolean isLocal =
        variable != null
            && (variable.getKind() == ElementKind.LOCAL_VARIABLE
                || variable.getKind() == ElementKind.PARAMETER)
            && isArray(variable.asType())
            && SignatureReader.innermost(variable.asType()).getKind().isPrimitive();
    return variable != null && isLocal ? findChange(variable) : value;
  }

  private static boolean isAssigned(TreePath element) {
    TreePath path = requireNonNull(element.getParentPath());
    return path.getLeaf() instanceof ParenthesizedTree
        ? isAssigned(path)
        : AssignmentTranslator.isAssignment(path.getLeaf())
            && AssignmentTranslator.target(path.getLeaf()) == element.getLeaf();
  }

  private static boolean isArray(TypeMirror type) {
    return type.getKind() == TypeKind.ARRAY;
  }
}
