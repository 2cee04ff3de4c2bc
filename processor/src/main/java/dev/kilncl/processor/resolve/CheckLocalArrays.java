package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Refuses a local array that could outlive its storage. Each {@code new} has one piece of memory in
 * its function, which the next call or the next iteration uses again.
 */
final class CheckLocalArrays {
  private CheckLocalArrays() {}

  static void run(Function function) {
    if (Nodes.find(Expr.NewArray.class, function.body()).isEmpty()) {
      return;
    }
    check(function.body(), Stream.of(function.result()), "is returned");
    Set<Variable> reassigned = reassigned(function);
    for (Stmt.Loop loop : Nodes.find(Stmt.Loop.class, function.body())) {
      Set<Variable> outside = Nodes.assigned(List.of(loop));
      outside.retainAll(reassigned);
      Nodes.find(Stmt.Declare.class, loop).forEach(inside -> outside.remove(inside.variable()));
      check(List.of(loop), outside.stream().map(Variable::type), "outlives its loop iteration");
    }
  }

  /** A variable that is set in one place only is set again before each use of a newer array. */
  private static Set<Variable> reassigned(Function function) {
    Set<Variable> set = new HashSet<>(function.parameters());
    Set<Variable> again = new HashSet<>();
    for (Stmt statement : Nodes.find(Stmt.class, function.body())) {
      Variable variable =
          statement instanceof Stmt.Assign s
              ? s.variable()
              : statement instanceof Stmt.Declare s && s.value() != null ? s.variable() : null;
      if (variable != null && !set.add(variable)) {
        again.add(variable);
      }
    }
    return again;
  }

  private static void check(List<Stmt> scope, Stream<Type> escaping, String how) {
    Set<Origin> origins = escaping.flatMap(Type::allOrigins).collect(Collectors.toSet());
    for (Expr.NewArray array : Nodes.find(Expr.NewArray.class, scope)) {
      if (!array.type().isShared() && array.type().allOrigins().anyMatch(origins::contains)) {
        throw new Refusal(Code.ARRAY_ESCAPE, "This local array " + how, array.position());
      }
    }
  }
}
