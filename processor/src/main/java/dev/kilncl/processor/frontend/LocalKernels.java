package dev.kilncl.processor.frontend;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/** Finds {@code @Kernel} methods inside bodies, which the rounds never see. */
public final class LocalKernels {
  private LocalKernels() {}

  /** Searches a class that javac has just analysed, if its file imports from Kiln. */
  public static List<Element> find(Trees trees, CompilationUnitTree file, TypeElement type) {
    List<Element> found = new ArrayList<>();
    TreePath root = importsKiln(file) ? trees.getPath(type) : null;
    if (root == null) {
      return found;
    }
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void visitMethod(MethodTree tree, @Nullable Void unused) {
        Element method =
            tree.getModifiers().getAnnotations().isEmpty()
                ? null
                : trees.getElement(getCurrentPath());
        if (method != null
            && ElementNames.annotation(method, ElementNames.KERNEL).isPresent()
            && ElementNames.nesting(method).stream()
                .skip(1)
                .anyMatch(c -> c.getNestingKind() != NestingKind.MEMBER)) {
          found.add(method);
        }
        return super.visitMethod(tree, null);
      }
    }.scan(root, null);
    return found;
  }

  private static boolean importsKiln(CompilationUnitTree file) {
    for (ImportTree imported : file.getImports()) {
      if (imported.getQualifiedIdentifier() instanceof MemberSelectTree name && isInKiln(name)) {
        return true;
      }
    }
    return false;
  }

  /** Printing a tree is slow, so only a name that has the package's last part is printed. */
  private static boolean isInKiln(MemberSelectTree name) {
    return name.getExpression() instanceof MemberSelectTree outer
        && ((outer.getIdentifier().contentEquals("kernel")
                && outer.toString().equals("dev.kilncl.kernel"))
            || isInKiln(outer));
  }
}
