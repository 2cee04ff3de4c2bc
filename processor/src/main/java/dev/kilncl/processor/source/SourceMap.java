package dev.kilncl.processor.source;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.kilncl.processor.signature.ElementNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** The classes of a compilation, as their trees were before javac lowered them. */
public final class SourceMap {
  private final ProcessingEnvironment environment;
  private final Trees trees;
  private final Map<String, SourceClass> classes = new ConcurrentHashMap<>();
  private @Nullable Lines lines;

  public SourceMap(ProcessingEnvironment environment) {
    this.environment = environment;
    this.trees = Trees.instance(environment);
  }

  /** Takes in a class that javac has just analysed, and those inside it. */
  public void add(TreePath type) throws IOException {
    if (lines == null || !lines.isOf(type.getCompilationUnit())) {
      lines = new Lines(trees, type.getCompilationUnit());
    }
    scan(type);
  }

  private void scan(TreePath type) {
    if (!(trees.getElement(type) instanceof TypeElement element)) {
      return;
    }
    Map<String, SourceMember> members = new HashMap<>();
    MarkScanner statics = scanner(type);
    MarkScanner instances = scanner(type);
    List<TreePath> methods = new ArrayList<>();
    for (Tree member : ((ClassTree) type.getLeaf()).getMembers()) {
      TreePath path = new TreePath(type, member);
      if (member instanceof MethodTree) {
        methods.add(path);
      } else if (member instanceof BlockTree block) {
        (block.isStatic() ? statics : instances).scan(path);
      } else if (member instanceof ClassTree) {
        scan(path);
      } else if (trees.getElement(path) instanceof VariableElement field) {
        String name = field.getSimpleName().toString();
        members.put(name, new SourceMember(statics.spot(path, member), List.of(), List.of()));
        (field.getModifiers().contains(Modifier.STATIC) ? statics : instances).scan(path);
      }
    }
    Spot head = statics.spot(type, type.getLeaf());
    members.put("<clinit>()V", new SourceMember(head, List.of(), statics.marks()));
    for (TreePath path : methods) {
      if (trees.getElement(path) instanceof ExecutableElement method) {
        List<Mark> first =
            method.getKind() == ElementKind.CONSTRUCTOR ? instances.marks() : List.of();
        members.put(ElementNames.member(method, environment), method(path, first));
      }
    }
    String file = type.getCompilationUnit().getSourceFile().getName();
    file = file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
    classes.put(
        environment.getElementUtils().getBinaryName(element).toString(),
        new SourceClass(file, members));
  }

  private SourceMember method(TreePath path, List<Mark> first) {
    MethodTree tree = (MethodTree) path.getLeaf();
    MarkScanner scanner = scanner(path);
    scanner.marks().addAll(first);
    if (tree.getBody() != null) {
      scanner.scan(new TreePath(path, tree.getBody()));
    }
    Spot head = scanner.spot(path, tree.getReturnType() == null ? tree : tree.getReturnType());
    return new SourceMember(head, MarkScanner.names(tree.getParameters()), scanner.marks());
  }

  private MarkScanner scanner(TreePath owner) {
    return new MarkScanner(trees, requireNonNull(lines), owner, this::scan);
  }

  /** Takes a binary name. Any thread may ask. */
  public @Nullable SourceClass find(String className) {
    return classes.get(className);
  }
}
