package dev.kilncl.processor.structure;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Declares each variable as late and as deep as its uses allow. Every path to a read passes an
 * assignment, so one that is used only inside a loop carries nothing from round to round.
 */
final class DeclareVariables {
  /** A list of statements, which is part of the statement at {@code index} of another. */
  private static final class Scope {
    final @Nullable Scope outer;
    final int index;
    final int depth;

    /** By the index of the statement that they go before. */
    final Map<Integer, List<Variable>> declarations = new HashMap<>();

    Scope(@Nullable Scope outer, int index) {
      this.outer = outer;
      this.index = index;
      this.depth = outer == null ? 0 : outer.depth + 1;
    }
  }

  /** The statements of one list that hold all uses of a variable. */
  private static final class Extent {
    Scope scope;
    int first;
    int last;
    boolean isRead;

    Extent(Scope scope, int index) {
      this.scope = scope;
      this.first = index;
    }

    void include(Scope other, int index) {
      while (scope != other) {
        if (scope.depth >= other.depth) {
          first = scope.index;
          scope = requireNonNull(scope.outer);
        } else {
          index = other.index;
          other = requireNonNull(other.outer);
        }
      }
      last = index;
    }
  }

  private final Set<Variable> variables;
  private final Locals locals;
  private final Map<Variable, Extent> extents = new LinkedHashMap<>();

  /** In the order in which both walks meet their lists. */
  private final Queue<Scope> scopes = new ArrayDeque<>();

  private DeclareVariables(Set<Variable> variables, Locals locals) {
    this.variables = variables;
    this.locals = locals;
  }

  static List<Stmt> run(List<Stmt> body, Set<Variable> variables, Locals locals) {
    DeclareVariables pass = new DeclareVariables(variables, locals);
    pass.measure(body, new Scope(null, 0));
    for (Map.Entry<Variable, Extent> entry : pass.extents.entrySet()) {
      Extent extent = entry.getValue();
      extent
          .scope
          .declarations
          .computeIfAbsent(extent.first, unused -> new ArrayList<>())
          .add(entry.getKey());
    }
    return pass.declare(body);
  }

  private void measure(List<Stmt> statements, Scope scope) {
    scopes.add(scope);
    for (int i = 0; i < statements.size(); i++) {
      Stmt statement = statements.get(i);
      if (statement instanceof Stmt.If s) {
        use(s.condition(), scope, i);
        measure(s.whenTrue(), new Scope(scope, i));
        measure(s.whenFalse(), new Scope(scope, i));
      } else if (statement instanceof Stmt.Loop s) {
        use(s.test(), scope, i);
        for (Stmt step : s.update()) {
          use(step, scope, i);
        }
        measure(s.body(), new Scope(scope, i));
      } else if (statement instanceof Stmt.Block s) {
        measure(s.body(), new Scope(scope, i));
      } else if (statement instanceof Stmt.Switch s) {
        use(s.selector(), scope, i);
        for (Stmt.Case choice : s.cases()) {
          measure(choice.body(), new Scope(scope, i));
        }
      } else if (!(statement instanceof Stmt.Line)) {
        use(statement, scope, i);
      }
    }
  }

  private void use(Node root, Scope scope, int index) {
    for (Node node : Nodes.find(Node.class, root)) {
      Variable variable =
          node instanceof Expr.Read e
              ? e.variable()
              : node instanceof Stmt.Assign s ? s.variable() : null;
      if (variable != null && variables.contains(variable)) {
        Extent extent = extents.get(variable);
        if (extent == null) {
          extent = new Extent(scope, index);
          extents.put(variable, extent);
        }
        extent.include(scope, index);
        extent.isRead |= node instanceof Expr.Read;
      }
    }
  }

  private List<Stmt> declare(List<Stmt> statements) {
    Scope scope = scopes.remove();
    List<Stmt> out = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      Stmt statement = inside(statements.get(i));
      for (Variable variable : scope.declarations.getOrDefault(i, List.of())) {
        if (statement instanceof Stmt.Assign s && s.variable().equals(variable)) {
          statement = new Stmt.Declare(variable, s.value());
        } else {
          out.add(new Stmt.Declare(variable, null));
        }
      }
      if (statement instanceof Stmt.Loop loop && endsWithCounter(out, loop, i)) {
        out.remove(out.size() - 1);
        Stmt counter = out.remove(out.size() - 1);
        out.add(new Stmt.Block(locals.label("block"), List.of(counter, loop)));
      } else if (isUnused(statement)) {
        out.remove(out.size() - 1);
      } else {
        out.add(statement);
      }
    }
    return List.copyOf(out);
  }

  private Stmt inside(Stmt node) {
    if (node instanceof Stmt.If s) {
      return new Stmt.If(s.condition(), declare(s.whenTrue()), declare(s.whenFalse()));
    } else if (node instanceof Stmt.Loop s) {
      return new Stmt.Loop(s.label(), s.testsFirst(), s.test(), declare(s.body()), s.update());
    } else if (node instanceof Stmt.Block s) {
      return new Stmt.Block(s.label(), declare(s.body()));
    } else if (node instanceof Stmt.Switch s) {
      List<Stmt.Case> cases = new ArrayList<>();
      for (Stmt.Case choice : s.cases()) {
        cases.add(new Stmt.Case(choice.keys(), choice.isDefault(), declare(choice.body())));
      }
      return new Stmt.Switch(s.label(), s.selector(), List.copyOf(cases));
    }
    return node;
  }

  /** Whether a loop's own counter has just been declared, with only the loop's line since. */
  private boolean endsWithCounter(List<Stmt> out, Stmt.Loop loop, int index) {
    return out.size() >= 2
        && out.get(out.size() - 1) instanceof Stmt.Line
        && out.get(out.size() - 2) instanceof Stmt.Declare counter
        && requireNonNull(extents.get(counter.variable())).last == index
        && Nodes.assigned(loop.update()).contains(counter.variable());
  }

  /** Such as a constant, which javac stores only for a debugger. It goes with its line. */
  private boolean isUnused(Stmt statement) {
    return statement instanceof Stmt.Declare s
        && s.value() instanceof Expr.Constant
        && !requireNonNull(extents.get(s.variable())).isRead;
  }
}
