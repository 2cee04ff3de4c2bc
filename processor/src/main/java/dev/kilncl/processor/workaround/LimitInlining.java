package dev.kilncl.processor.workaround;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Cuts long chains of calls. LLVM inlines from the leaves up and optimises each level anew, so its
 * time would grow with the square of a chain's length.
 */
public final class LimitInlining {
  private static final int MAX_LEVELS = 16;

  private LimitInlining() {}

  public static Program run(Program program) {
    if (program.functions().size() <= MAX_LEVELS) {
      return program;
    }
    // For each function, how many levels of calls its callers take in with it.
    Map<String, Integer> levels = new HashMap<>();
    String kernel = program.kernel().id();
    return program.map(
        function -> {
          int below = 0;
          for (Expr.Call call : Nodes.find(Expr.Call.class, function.body())) {
            below = Math.max(below, levels.getOrDefault(call.function(), 0));
          }
          if (below + 1 < MAX_LEVELS || function.id().equals(kernel)) {
            levels.put(function.id(), below + 1);
            return function;
          }
          return keepApart(function);
        });
  }

  private static Function keepApart(Function function) {
    List<Stmt> body = new ArrayList<>(List.of(new Stmt.NoInline()));
    body.addAll(function.body());
    return function.withBody(body);
  }
}
