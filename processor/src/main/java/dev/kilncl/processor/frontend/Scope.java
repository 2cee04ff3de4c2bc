package dev.kilncl.processor.frontend;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** The translation of one function: its variables, its problems, and javac's answers about it. */
final class Scope {
  /** What the receiver is bound to, as other variables are to their elements. */
  static final Object THIS = "this";

  private static final int MAX_NESTING = 1000;

  private final UnitTranslator unit;
  private final String id;
  private final TypeElement owner;
  private final String method;
  private final Locals locals = new Locals();
  private final Map<Object, Variable> variables = new HashMap<>();
  private final List<Variable> parameters = new ArrayList<>();
  private final List<Expr.Call> calls = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final StatementTranslator statements = new StatementTranslator(this);
  private final ExpressionTranslator expressions = new ExpressionTranslator(this);

  /** For a lambda: the scope around it, and its own copies of that scope's variables. */
  private @Nullable Scope outer;

  private final Map<Variable, Variable> captures = new LinkedHashMap<>();
  private Type result = Primitive.VOID;
  private int depth;
  private int ids;

  Scope(UnitTranslator unit, String id, TypeElement owner, String method) {
    this.unit = unit;
    this.id = id;
    this.owner = owner;
    this.method = method;
  }

  /** Starts a lambda in this function. */
  Scope lambda() {
    Scope inner = new Scope(unit, newId(), owner, outer == null ? "lambda$" + method : method);
    inner.outer = this;
    inner.depth = depth;
    return inner;
  }

  /** Hands the function to its unit. */
  void finish(Position position, List<Stmt> body) {
    List<Stmt> all = new ArrayList<>(body);
    if (!problems.isEmpty()) {
      // The function will not be compiled, but the link should still reach all that it calls.
      calls.forEach(
          call ->
              all.add(
                  new Stmt.Evaluate(
                      new Expr.Call(call.function(), call.type(), List.of(), call.position()))));
    }
    unit.add(
        new Function(id, position, List.copyOf(parameters), result, List.copyOf(all)),
        List.copyOf(problems));
  }

  String id() {
    return id;
  }

  /** An id for a lambda or an array in this function. */
  String newId() {
    return id + "$(" + ids++ + ")";
  }

  TypeElement owner() {
    return owner;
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

  void returns(Type type) {
    result = type;
  }

  /** A lambda's variables, by those of the scope around it that they copy. */
  Map<Variable, Variable> captures() {
    return captures;
  }

  Variable bind(Object key, String name, Type type) {
    Variable variable = locals.variable(name, type);
    variables.put(key, variable);
    return variable;
  }

  Variable declare(TreePath declaration) {
    Element element = element(declaration);
    String name = element.getSimpleName().toString();
    return bind(element, name.isEmpty() ? "unused" : name, type(element.asType(), declaration));
  }

  Variable parameter(TreePath declaration) {
    parameters.add(declare(declaration));
    return parameters.get(parameters.size() - 1);
  }

  Variable parameter(Object key, String name, Type type) {
    parameters.add(bind(key, name, type));
    return parameters.get(parameters.size() - 1);
  }

  boolean isBound(Object key) {
    return variables.containsKey(key) || (outer != null && outer.isBound(key));
  }

  /** Finds a variable, whose declaration may have been refused, and captures it if need be. */
  Variable variable(Object key) {
    Variable variable = variables.get(key);
    if (variable != null) {
      return variable;
    } else if (outer == null) {
      throw Refusal.alreadyReported();
    }
    Variable captured = outer.variable(key);
    Variable copy = bind(key, captured.name(), captured.type());
    captures.put(captured, copy);
    return copy;
  }

  Element element(TreePath path) {
    return unit.trees().getElement(path);
  }

  TypeMirror mirror(TreePath expression) {
    TypeMirror mirror = unit.trees().getTypeMirror(expression);
    if (mirror == null) {
      throw Refusal.alreadyReported();
    }
    return mirror;
  }

  Type type(TreePath expression) {
    return type(mirror(expression), expression);
  }

  Type type(TypeMirror mirror, TreePath place) {
    return new TypeTranslator(this, place).translate(mirror);
  }

  /** The position where a tree starts. */
  Position position(TreePath path) {
    return positionBefore(path, path.getLeaf());
  }

  /** The position of an operator, which stands on one line with the operand after it. */
  Position positionBefore(TreePath path, Tree operand) {
    return unit.position(owner, method, path, start(path, operand));
  }

  /** The position of the bracket that follows {@code part}. */
  Position positionAfter(TreePath path, Tree part) {
    long end = unit.trees().getSourcePositions().getEndPosition(path.getCompilationUnit(), part);
    return unit.position(owner, method, path, end < 0 ? start(path, part) : end);
  }

  private long start(TreePath path, Tree tree) {
    return unit.trees().getSourcePositions().getStartPosition(path.getCompilationUnit(), tree);
  }

  Refusal refusal(Code code, String text, TreePath place) {
    return new Refusal(code, text, position(place));
  }

  /** Refuses a kind of tree that has no more specific message. */
  Refusal unsupported(TreePath place) {
    Tree.Kind tree = place.getLeaf().getKind();
    String kind =
        tree == Tree.Kind.INSTANCE_OF
            ? "instanceof test"
            : tree.name().toLowerCase(Locale.ROOT).replace('_', ' ');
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

  /** Does the same for a piece of source, and after a refusal searches the rest of it. */
  void attempt(TreePath piece, Runnable step) {
    try {
      step.run();
    } catch (Refusal refusal) {
      refusal.problem().ifPresent(problems::add);
      if (refusal.problem().stream().noneMatch(problem -> problem.code() == Code.TOO_LARGE)) {
        expressions.searchRest(piece);
      }
    }
  }

  void noteCall(Expr value) {
    if (value instanceof Expr.Call call) {
      calls.add(call);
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
