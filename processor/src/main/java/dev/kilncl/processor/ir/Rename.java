package dev.kilncl.processor.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies code, with new labels and variables in place of those that it defines. */
public class Rename extends Rewriter {
  private final Map<Variable, Variable> variables = new HashMap<>();
  private final Map<Label, Label> labels = new HashMap<>();

  public Rename(Locals locals, List<Variable> parameters, List<Stmt> code) {
    List<Variable> defined = new ArrayList<>(parameters);
    for (Stmt statement : Nodes.find(Stmt.class, code)) {
      Label label = Labels.of(statement);
      if (statement instanceof Stmt.Declare s) {
        defined.add(s.variable());
      } else if (label != null && !Labels.isJump(statement)) {
        labels.put(label, locals.label(label.name()));
      }
    }
    defined.forEach(old -> variables.put(old, locals.variable(old.name(), old.type())));
  }

  @Override
  protected Variable variable(Variable variable) {
    return variables.getOrDefault(variable, variable);
  }

  @Override
  public Stmt statement(Stmt node) {
    return Labels.replace(super.statement(node), label -> labels.getOrDefault(label, label));
  }

  /** Copies the function whose parameters and body this was made for. */
  public final Function withParameters(Function function) {
    List<Variable> parameters = function.parameters().stream().map(this::variable).toList();
    return new Function(
        function.id(),
        function.position(),
        parameters,
        function.result(),
        statements(function.body()));
  }
}
