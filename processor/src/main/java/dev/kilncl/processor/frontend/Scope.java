package dev.kilncl.processor.frontend;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Position;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;

/** The translation of one method: its variables, its problems, and javac's answers about it. */
final class Scope {
  /** Drivers' parsers give up at 256 levels of brackets, and checks add some levels. */
  private static final int MAX_NESTING = 200;

  private final UnitTranslator unit;
  private final ExecutableElement method;
  private final Locals locals = new Locals();
  private final Map<Element, Variable> variables = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private final StatementTranslator statements = new StatementTranslator(this);
  private final ExpressionTranslator expressions = new ExpressionTranslator(this);
  private Type result = Primitive.VOID;
  private int depth;

  Scope(UnitTranslator unit, ExecutableElement method) {
    this.unit = unit;
    this.method = method;
  }

  Function translate(String id, TreePath path) {
    MethodTree tree = (MethodTree) path.getLeaf();
    List<Variable> parameters = new ArrayList<>();
    for (VariableTree parameter : tree.getParameters()) {
      attempt(() -> parameters.add(declare(new TreePath(path, parameter))));
    }
    attempt(() -> result = type(method.getReturnType(), path));
    List<Stmt> body = List.of();
    if (tree.getBody() == null) {
      refuse(Code.UNSUPPORTED, ElementNames.display(method) + " has no Java body", path);
    } else {
      body = statements.list(new TreePath(path, tree.getBody()));
    }
    if (method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
      refuse(Code.SYNCHRONIZED, ElementNames.display(method) + " is synchronized", path);
    }
    Tree head = tree.getReturnType() == null ? tree : tree.getReturnType();
    Position position = unit.position(method, path, start(path, head));
    return new Function(id, position, List.copyOf(parameters), result, body);
  }

  UnitTranslator unit() {
    return unit;
  }

  Locals locals() {
    return locals;
  }

  StatementTranslator statements() {
    return statements;
  }

  ExpressionTranslator expressions() {
    return expressions;
  }

  Type result() {
    return result;
  }

  List<Problem> problems() {
    return List.copyOf(problems);
  }

  Variable declare(TreePath declaration) {
    Element element = element(declaration);
    Variable variable =
        locals.variable(element.getSimpleName().toString(), type(element.asType(), declaration));
    variables.put(element, variable);
    return variable;
  }

  /** Finds a local variable or parameter, whose declaration may have been refused. */
  Variable variable(Element element) {
    Variable variable = variables.get(element);
    if (variable == null) {
      throw Refusal.alreadyReported();
    }
    return variable;
  }

  Element element(TreePath path) {
    return unit.trees().getElement(path);
  }

  Type type(TreePath expression) {
    return type(unit.trees().getTypeMirror(expression), expression);
  }

  Type type(TypeMirror mirror, TreePath place) {
    return TypeTranslator.translate(mirror, this, place);
  }

  /** The position where a tree starts. */
  Position position(TreePath path) {
    return unit.position(method, path, start(path, path.getLeaf()));
  }

  /** The position of an operator or bracket, which stands on one line with the operand after it. */
  Position positionBefore(TreePath path, Tree operand) {
    return unit.position(method, path, start(path, operand));
  }

  /** The position of the bracket that follows {@code part}. */
  Position positionAfter(TreePath path, Tree part) {
    long end = unit.trees().getSourcePositions().getEndPosition(path.getCompilationUnit(), part);
    return unit.position(method, path, end < 0 ? start(path, part) : end);
  }

  private long start(TreePath path, Tree tree) {
    return unit.trees().getSourcePositions().getStartPosition(path.getCompilationUnit(), tree);
  }

  Refusal refusal(Code code, String text, TreePath place) {
    return new Refusal(code, text, position(place));
  }

  /** Refuses a kind of tree that has no more specific message. */
  Refusal unsupported(TreePath place) {
    String kind = place.getLeaf().getKind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return refusal(Code.UNSUPPORTED, "Device code cannot hold this " + kind, place);
  }

  void refuse(Code code, String text, TreePath place) {
    problems.add(new Problem(code, text, position(place)));
  }

  /** Runs a step and notes its refusal, so that the problems after it are found as well. */
  void attempt(Runnable step) {
    try {
      step.run();
    } catch (Refusal refusal) {
      refusal.problem().ifPresent(problems::add);
    }
  }

  /** Translates one level further down. */
  <T> T nested(TreePath place, Supplier<T> step) {
    if (depth >= MAX_NESTING) {
      throw refusal(Code.TOO_LARGE, "Code is nested over " + MAX_NESTING + " levels deep", place);
    }
    depth++;
    try {
      return step.get();
    } finally {
      depth--;
    }
  }
}
