package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces a boolean parameter by the constant that all calls give it. Such a flag often picks an
 * index, and would hide from the schedules how that moves.
 */
final class PropagateFlags extends Rewriter {
  private final Map<Variable, Expr> flags = new HashMap<>();

  private PropagateFlags() {}

  static Program run(Program program) {
    Map<String, List<Expr.Call>> calls = new HashMap<>();
    for (Expr.Call call : program.find(Expr.Call.class)) {
      calls.computeIfAbsent(call.function(), id -> new ArrayList<>()).add(call);
    }
    return calls.isEmpty()
        ? program
        : program.map(function -> run(function, calls.getOrDefault(function.id(), List.of())));
  }

  private static Function run(Function function, List<Expr.Call> calls) {
    PropagateFlags pass = new PropagateFlags();
    for (int p = 0; p < function.parameters().size() && !calls.isEmpty(); p++) {
      Variable parameter = function.parameters().get(p);
      if (parameter.type() == Primitive.BOOLEAN
          && calls.get(0).arguments().get(p) instanceof Expr.Constant flag
          && allGive(calls, p, flag)
          && !Nodes.assigned(function.body()).contains(parameter)) {
        pass.flags.put(parameter, flag);
      }
    }
    return pass.flags.isEmpty() ? function : pass.rewrite(function);
  }

  private static boolean allGive(List<Expr.Call> calls, int parameter, Expr flag) {
    return calls.stream().allMatch(call -> call.arguments().get(parameter).equals(flag));
  }

  @Override
  public Expr expression(Expr node) {
    return node instanceof Expr.Read read
        ? flags.getOrDefault(read.variable(), node)
        : super.expression(node);
  }
}
