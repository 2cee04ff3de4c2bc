package dev.kilncl.processor.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Position;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.util.ElementFilter;

/** Translates some methods of a top-level class, and those that they call in it. */
public final class UnitTranslator {
  private final ProcessingEnvironment environment;
  private final Trees trees;
  private final Reporter reporter;
  private final TreePath root;
  private final Map<Element, TreePath> declarations = new LinkedHashMap<>();
  private final Set<ExecutableElement> wanted = new HashSet<>();
  private final Deque<ExecutableElement> pending = new ArrayDeque<>();

  /** Call this when javac has just analysed the class: it lowers the trees right after. */
  public UnitTranslator(ProcessingEnvironment environment, Reporter reporter, TreePath root) {
    this.environment = environment;
    this.trees = Trees.instance(environment);
    this.reporter = reporter;
    this.root = root;
    index(root);
  }

  // Trees.getPath searches the whole file, which would be quadratic in the number of methods.
  private void index(TreePath type) {
    for (Tree member : ((ClassTree) type.getLeaf()).getMembers()) {
      TreePath path = new TreePath(type, member);
      if (member instanceof ClassTree) {
        index(path);
      } else if (member instanceof MethodTree || member instanceof VariableTree) {
        declarations.put(trees.getElement(path), path);
      }
    }
  }

  /** Translates the methods with these ids, and all that they call. */
  public Unit translate(Set<String> ids) {
    ElementFilter.methodsIn(declarations.keySet()).stream()
        .filter(method -> ids.contains(id(method)))
        .forEach(this::want);
    Map<String, Function> functions = new LinkedHashMap<>();
    Map<String, List<Problem>> problems = new HashMap<>();
    while (!pending.isEmpty()) {
      ExecutableElement method = pending.remove();
      Scope scope = new Scope(this, method);
      Function function = scope.translate(id(method), requireNonNull(declarations.get(method)));
      functions.put(function.id(), function);
      problems.put(function.id(), scope.problems());
    }
    return new Unit(functions, problems);
  }

  /** Whether a method or field is declared in this top-level class. */
  boolean declares(Element member) {
    return declarations.containsKey(member);
  }

  /** Has a method of this class translated too, and returns its id. */
  String want(ExecutableElement method) {
    if (wanted.add(method)) {
      pending.add(method);
    }
    return id(method);
  }

  private String id(ExecutableElement method) {
    return ElementNames.id(method, environment);
  }

  Trees trees() {
    return trees;
  }

  /** The position of a character in a method, which diagnostics show at {@code place}. */
  Position position(Element method, TreePath place, long offset) {
    CompilationUnitTree file = root.getCompilationUnit();
    String path = file.getSourceFile().getName();
    Position position =
        new Position(
            environment.getElementUtils().getBinaryName(ElementNames.owner(method)).toString(),
            method.getSimpleName().toString(),
            path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1),
            offset < 0 ? 0 : (int) file.getLineMap().getLineNumber(offset));
    reporter.locate(position, place);
    return position;
  }
}
