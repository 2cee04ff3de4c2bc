package dev.kilncl.processor.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Where the members of a top-level class are declared, and where its array variables are used.
 * {@code Trees.getPath} searches the whole file, which would be quadratic in the members.
 */
final class ClassIndex {
  private final Map<Element, TreePath> declarations = new LinkedHashMap<>();
  private final Map<TypeElement, TreePath> types = new HashMap<>();
  private final Set<Element> implicitAccessors = new HashSet<>();
  private final Map<Element, List<TreePath>> arrayUses = new HashMap<>();

  ClassIndex(Trees trees, TreePath root) {
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void visitClass(ClassTree tree, @Nullable Void unused) {
        declare(trees, getCurrentPath(), tree);
        return super.visitClass(tree, null);
      }

      @Override
      public @Nullable Void visitIdentifier(IdentifierTree tree, @Nullable Void unused) {
        use(trees, getCurrentPath());
        return null;
      }

      @Override
      public @Nullable Void visitMemberSelect(MemberSelectTree tree, @Nullable Void unused) {
        use(trees, getCurrentPath());
        return super.visitMemberSelect(tree, null);
      }
    }.scan(root, null);
  }

  private void declare(Trees trees, TreePath type, ClassTree tree) {
    for (Tree member : tree.getMembers()) {
      TreePath path = new TreePath(type, member);
      if (member instanceof MethodTree || member instanceof VariableTree) {
        Element element = trees.getElement(path);
        if (element instanceof ExecutableElement || isStaticValue(element)) {
          declarations.put(element, path);
        }
      }
    }
    if (trees.getElement(type) instanceof TypeElement element) {
      types.put(element, type);
      for (RecordComponentElement component : element.getRecordComponents()) {
        if (declarations.putIfAbsent(component.getAccessor(), type) == null) {
          implicitAccessors.add(component.getAccessor());
        }
      }
    }
  }

  /** Whether a member is a static final field that javac does not replace by its value. */
  static boolean isStaticValue(@Nullable Element element) {
    return element instanceof VariableElement field
        && field.getKind() == ElementKind.FIELD
        && field.getModifiers().containsAll(Set.of(Modifier.STATIC, Modifier.FINAL))
        && field.getConstantValue() == null;
  }

  private void use(Trees trees, TreePath path) {
    if (trees.getElement(path) instanceof VariableElement variable
        && variable.asType().getKind() == TypeKind.ARRAY) {
      arrayUses.computeIfAbsent(variable, unused -> new ArrayList<>()).add(path);
    }
  }

  /** The methods, constructors and static values, in the order of the source. */
  Set<Element> members() {
    return declarations.keySet();
  }

  /** A member's tree, or for an implicit accessor its record's. */
  TreePath declaration(Element member) {
    return requireNonNull(declarations.get(member));
  }

  boolean declares(TypeElement type) {
    return types.containsKey(type);
  }

  TreePath place(TypeElement type) {
    return requireNonNull(types.get(type));
  }

  boolean isImplicitAccessor(Element member) {
    return implicitAccessors.contains(member);
  }

  List<TreePath> uses(Element arrayVariable) {
    return arrayUses.getOrDefault(arrayVariable, List.of());
  }
}
