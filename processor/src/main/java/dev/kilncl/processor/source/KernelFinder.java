package dev.kilncl.processor.source;

import com.sun.source.tree.MethodTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Finds every {@code @Kernel} method in a class's trees, also those that no round has seen. */
public final class KernelFinder extends TreePathScanner<@Nullable Void, @Nullable Void> {
  private final Trees trees;
  private final List<Element> found = new ArrayList<>();

  private KernelFinder(Trees trees) {
    this.trees = trees;
  }

  /** Searches a class that javac has just analysed. */
  public static List<Element> find(Trees trees, TreePath type) {
    KernelFinder finder = new KernelFinder(trees);
    finder.scan(type, null);
    return finder.found;
  }

  @Override
  public @Nullable Void visitMethod(MethodTree tree, @Nullable Void unused) {
    Element method =
        tree.getModifiers().getAnnotations().isEmpty() ? null : trees.getElement(getCurrentPath());
    if (method != null && ElementNames.annotation(method, ElementNames.KERNEL).isPresent()) {
      found.add(method);
    }
    return super.visitMethod(tree, null);
  }
}
