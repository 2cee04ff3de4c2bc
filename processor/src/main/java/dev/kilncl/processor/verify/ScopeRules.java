package dev.kilncl.processor.verify;

import static dev.kilncl.processor.verify.Violation.require;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the numbers of one function's variables and labels, and where they are used. */
final class ScopeRules {
  private final Set<Integer> numbers = new HashSet<>();
  private final Set<Variable> visible = new HashSet<>();

  /** The visible variables, the latest on top. */
  private final Deque<Variable> declared = new ArrayDeque<>();

  /** The statements around this place that a jump can reach. */
  private Map<Label, Stmt> targets = new HashMap<>();

  private int sequences;

  private ScopeRules() {}

  static void check(Function function) {
    ScopeRules rules = new ScopeRules();
    function.parameters().forEach(rules::declare);
    rules.scope(function.body());
  }

  private void define(int number, String name) {
    if (!numbers.add(number)) {
      throw new Violation("the number of " + name + "#" + number + " is taken");
    }
  }

  private void declare(Variable variable) {
    define(variable.number(), variable.name());
    visible.add(variable);
    declared.push(variable);
  }

  private void use(Variable variable, Node node) {
    require(visible.contains(variable), "no such variable is in scope", node);
  }

  private void scope(List<? extends Node> nodes) {
    int outer = declared.size();
    visit(nodes);
    while (declared.size() > outer) {
      visible.remove(declared.pop());
    }
  }

  private void visit(List<? extends Node> nodes) {
    for (Node node : nodes) {
      visit(node);
    }
  }

  private void visit(Node node) {
    if (node instanceof Expr.Read e) {
      use(e.variable(), e);
    } else if (node instanceof Expr.Sequence e) {
      sequence(e);
    } else if (node instanceof Stmt.If s) {
      visit(s.condition());
      scope(s.whenTrue());
      scope(s.whenFalse());
    } else if (node instanceof Stmt.Loop s) {
      visit(s.test());
      enter(s.label(), s);
      scope(s.body());
      targets.remove(s.label());
      scope(s.update());
    } else if (node instanceof Stmt.Catch s) {
      enter(s.label(), s);
      visit(s.body());
      targets.remove(s.label());
    } else if (node instanceof Stmt.Block || node instanceof Stmt.Switch) {
      Label label = requireNonNull(Labels.of((Stmt) node));
      enter(label, (Stmt) node);
      scope(Nodes.children(node));
      targets.remove(label);
    } else {
      visit(Nodes.children(node));
      afterOperands(node);
    }
  }

  private void afterOperands(Node node) {
    if (node instanceof Stmt.Declare s) {
      declare(s.variable());
    } else if (node instanceof Stmt.Assign s) {
      use(s.variable(), s);
    } else if (node instanceof Stmt.Pause s) {
      s.saved().forEach(variable -> use(variable, s));
      s.recomputed().forEach(variable -> use(variable, s));
    } else if (node instanceof Stmt.Break s) {
      require(targets.containsKey(s.label()), "no statement around the jump has its label", s);
    } else if (node instanceof Stmt.Continue s) {
      require(
          targets.get(s.label()) instanceof Stmt.Loop, "no loop around the jump has its label", s);
    } else if (node instanceof Stmt.Return) {
      require(sequences == 0, "a return leaves a sequence", node);
    }
  }

  private void enter(Label label, Stmt statement) {
    define(label.number(), label.name());
    targets.put(label, statement);
  }

  private void sequence(Expr.Sequence node) {
    Map<Label, Stmt> outer = targets;
    targets = new HashMap<>();
    sequences++;
    scope(Nodes.children(node));
    sequences--;
    targets = outer;
  }
}
