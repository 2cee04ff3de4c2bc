package dev.kilncl.processor.output;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a kernel that takes and gives only floats computes in doubles, as {@code 0.5 * x}
 * does.
 */
final class StrayDoubles {
  private StrayDoubles() {}

  /** Returns the first such line, or null. */
  static @Nullable Position find(LinkedKernel kernel) {
    Set<Type> declared =
        kernel.declaration().signature().flatMap(Type::parts).collect(Collectors.toSet());
    if (declared.contains(Primitive.DOUBLE) || !declared.contains(Primitive.FLOAT)) {
      return null;
    }
    for (Function function : kernel.program().functions().values()) {
      Position line = function.position();
      for (Node node : Nodes.find(Node.class, function.body())) {
        if (node instanceof Stmt.Line s) {
          line = s.position();
        } else if (node instanceof Expr.Operation e && e.type() == Primitive.DOUBLE) {
          return line;
        }
      }
    }
    return null;
  }
}
