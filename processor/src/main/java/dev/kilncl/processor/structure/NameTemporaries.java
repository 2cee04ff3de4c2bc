package dev.kilncl.processor.structure;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names a temporary after the variable that only copies it, as in {@code int kind = switch ...}.
 * The simplifier drops the copy.
 */
final class NameTemporaries extends Rewriter {
  private final Map<Variable, Variable> renamed = new HashMap<>();

  private NameTemporaries() {}

  static List<Stmt> run(List<Stmt> body, Set<Variable> temporaries) {
    if (temporaries.isEmpty()) {
      return body;
    }
    NameTemporaries pass = new NameTemporaries();
    Set<Variable> reassigned = Nodes.assigned(body);
    for (Stmt.Declare copy : Nodes.find(Stmt.Declare.class, body)) {
      if (copy.value() instanceof Expr.Read read
          && temporaries.contains(read.variable())
          && !temporaries.contains(copy.variable())
          && !reassigned.contains(copy.variable())) {
        Variable own = read.variable();
        pass.renamed.put(own, new Variable(own.number(), copy.variable().name(), own.type()));
      }
    }
    return pass.renamed.isEmpty() ? body : pass.statements(body);
  }

  @Override
  protected Variable variable(Variable variable) {
    return renamed.getOrDefault(variable, variable);
  }
}
