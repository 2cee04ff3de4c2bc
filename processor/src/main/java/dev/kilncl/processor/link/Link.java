package dev.kilncl.processor.link;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.frontend.Unit;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Nodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds what is wrong in the code that a kernel reaches: refused constructs, and recursion. */
public final class Link {
  private final Unit unit;
  private final KernelSpec kernel;
  private final Set<String> done = new HashSet<>();
  private final Set<String> active = new HashSet<>();
  private final List<Problem> problems = new ArrayList<>();

  private Link(Unit unit, KernelSpec kernel) {
    this.unit = unit;
    this.kernel = kernel;
  }

  public static List<Problem> problems(Unit unit, KernelSpec kernel) {
    Link link = new Link(unit, kernel);
    link.visit(kernel.function());
    return List.copyOf(link.problems);
  }

  private void visit(String id) {
    Function function = requireNonNull(unit.functions().get(id));
    active.add(id);
    unit.problems().getOrDefault(id, List.of()).forEach(problem -> add(id, problem));
    for (Expr.Call call : Nodes.find(Expr.Call.class, function.body())) {
      if (active.contains(call.function())) {
        add(id, new Problem(Code.RECURSION, "This call is recursive", call.position()));
      } else if (!done.contains(call.function())) {
        visit(call.function());
      }
    }
    active.remove(id);
    done.add(id);
  }

  private void add(String function, Problem problem) {
    String reached =
        function.equals(kernel.function()) ? "" : " (reached from kernel " + kernel.name() + ")";
    problems.add(new Problem(problem.code(), problem.text() + reached, problem.position()));
  }
}
