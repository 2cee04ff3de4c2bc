package dev.kilncl.processor.frontend;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Reporter;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Unit;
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
import javax.lang.model.element.TypeElement;

/** Translates some members of a top-level class, and those that they use in it. */
public final class UnitTranslator {
  private final ProcessingEnvironment environment;
  private final Trees trees;
  private final Reporter reporter;
  private final TreePath root;
  private final ClassIndex index;
  private final Set<Element> wanted = new HashSet<>();
  private final Deque<Element> pending = new ArrayDeque<>();
  private final Map<String, Function> functions = new LinkedHashMap<>();
  private final Map<String, List<Problem>> problems = new HashMap<>();

  /** Call this when javac has just analysed the class: it lowers the trees right after. */
  public UnitTranslator(ProcessingEnvironment environment, Reporter reporter, TreePath root) {
    this.environment = environment;
    this.trees = Trees.instance(environment);
    this.reporter = reporter;
    this.root = root;
    this.index = new ClassIndex(trees, root);
  }

  /** Translates the methods with these ids, all {@code @DeviceCode}, and all that they use. */
  public Unit translate(Set<String> ids) {
    for (Element member : index.members()) {
      if (ElementNames.isDeviceCode(member)
          || (member instanceof ExecutableElement && ids.contains(id(member)))) {
        want(member);
      }
    }
    while (!pending.isEmpty()) {
      Element next = pending.remove();
      if (next instanceof TypeElement record) {
        new Bridges(this, record).add(binaryName(record), record, index.place(record));
      } else {
        new MemberTranslator(this, next).translate();
      }
    }
    return new Unit(functions, problems);
  }

  void add(Function function, List<Problem> itsProblems) {
    functions.put(function.id(), function);
    problems.put(function.id(), itsProblems);
  }

  /** Has a member of this class translated too, and returns its id. */
  String want(Element member) {
    if (index.members().contains(member) && wanted.add(member)) {
      pending.add(member);
    }
    return id(member);
  }

  /** Has the bridges of a record made, if it is declared here. */
  void wantBridges(TypeElement record) {
    if (!record.getInterfaces().isEmpty() && index.declares(record) && wanted.add(record)) {
      pending.add(record);
    }
  }

  String id(Element member) {
    return ElementNames.id(member, environment);
  }

  String binaryName(TypeElement type) {
    return environment.getElementUtils().getBinaryName(type).toString();
  }

  ClassIndex index() {
    return index;
  }

  Trees trees() {
    return trees;
  }

  ProcessingEnvironment environment() {
    return environment;
  }

  /** The position of a character in a method, which diagnostics show at {@code place}. */
  Position position(TypeElement owner, String method, TreePath place, long offset) {
    CompilationUnitTree file = root.getCompilationUnit();
    String path = file.getSourceFile().getName();
    Position position =
        new Position(
            binaryName(owner),
            method,
            path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1),
            offset < 0 ? 0 : (int) file.getLineMap().getLineNumber(offset));
    reporter.locate(position, place);
    return position;
  }
}
