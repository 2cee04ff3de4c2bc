package dev.kilncl.processor.heap;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.HostInput;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Makes the hidden parameters real ones, of the kernel's function and of each that needs them. */
final class PassHidden extends Rewriter {
  private final Map<String, List<Integer>> needs;
  private final Map<Integer, Variable> variables = new TreeMap<>();

  private PassHidden(Map<String, List<Integer>> needs) {
    this.needs = needs;
  }

  /** The program's last function takes all of them, unless it is a combiner that needs none. */
  static Program run(Program program, Typed typed, EraseTypes erasure, boolean isKernel) {
    List<HostInput.Parameter> hidden = typed.host().parameters();
    if (hidden.isEmpty()) {
      return program;
    }
    Map<String, List<Integer>> needs = new HashMap<>();
    return program.map(
        function -> {
          Set<Integer> needed = new TreeSet<>();
          for (Expr node : Nodes.find(Expr.class, function.body())) {
            if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.Hidden own) {
              needed.add(own.parameter());
            } else if (node instanceof Expr.Call call) {
              needed.addAll(requireNonNull(needs.get(call.function())));
            }
          }
          if (function.id().equals(program.kernel().id()) && (isKernel || !needed.isEmpty())) {
            IntStream.range(0, hidden.size()).forEach(p -> needed.add(typed.declared() + p));
          }
          needs.put(function.id(), List.copyOf(needed));
          PassHidden pass = new PassHidden(needs);
          Locals locals = new Locals(function);
          for (int p : needed) {
            HostInput.Parameter parameter = hidden.get(p - typed.declared());
            pass.variables.put(
                p, locals.variable(parameter.name(), erasure.erase(parameter.type())));
          }
          List<Variable> parameters = new ArrayList<>(function.parameters());
          parameters.addAll(pass.variables.values());
          return new Function(
              function.id(),
              function.position(),
              parameters,
              function.result(),
              pass.statements(function.body()));
        });
  }

  private Expr read(int parameter) {
    return new Expr.Read(requireNonNull(variables.get(parameter)));
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.Hidden own) {
      return read(own.parameter());
    } else if (node instanceof Expr.Call call) {
      List<Expr> arguments = new ArrayList<>(expressions(call.arguments()));
      requireNonNull(needs.get(call.function())).forEach(p -> arguments.add(read(p)));
      return new Expr.Call(call.function(), call.type(), List.copyOf(arguments), call.position());
    }
    return super.expression(node);
  }
}
