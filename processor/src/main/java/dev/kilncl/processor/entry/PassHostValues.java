package dev.kilncl.processor.entry;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives an entry a parameter for each {@link Expr.HostValue}, and hands it down to where it is
 * used.
 */
public final class PassHostValues extends Rewriter {
  /** For each function so far, the values that it takes after its own parameters. */
  private final Map<String, List<Expr.HostValue>> taken = new HashMap<>();

  private final Map<Expr.HostValue, Variable> parameters = new LinkedHashMap<>();
  private Locals locals = new Locals();

  private PassHostValues() {}

  public static KernelEntries run(KernelEntries kernel) {
    return kernel.mapEntries(entry -> pass(entry, kernel.plan().terms()));
  }

  private static Entry pass(Entry entry, Terms terms) {
    if (!entry.program().any(Expr.HostValue.class::isInstance)) {
      return entry;
    }
    PassHostValues pass = new PassHostValues();
    Program program = entry.program().map(pass::rewrite);
    List<Binding> bindings = new ArrayList<>(entry.bindings());
    pass.parameters
        .keySet()
        .forEach(value -> bindings.add(new Binding.Computed("term", terms.of(value))));
    return new Entry(program, List.copyOf(bindings));
  }

  @Override
  public Function rewrite(Function function) {
    locals = new Locals(function);
    parameters.clear();
    List<Stmt> body = statements(function.body());
    taken.put(function.id(), List.copyOf(parameters.keySet()));
    List<Variable> all = new ArrayList<>(function.parameters());
    all.addAll(parameters.values());
    return new Function(function.id(), function.position(), all, function.result(), body);
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.HostValue value) {
      return new Expr.Read(
          parameters.computeIfAbsent(value, unused -> locals.variable(value.name(), value.type())));
    } else if (node instanceof Expr.Call e) {
      List<Expr> arguments = new ArrayList<>(expressions(e.arguments()));
      taken
          .getOrDefault(e.function(), List.of())
          .forEach(value -> arguments.add(expression(value)));
      return new Expr.Call(e.function(), e.type(), arguments, e.position());
    }
    return super.expression(node);
  }
}
