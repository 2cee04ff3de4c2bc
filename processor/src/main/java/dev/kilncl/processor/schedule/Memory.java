package dev.kilncl.processor.schedule;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The arrays that an entry allocates for a scheduled function, which takes them last. */
final class Memory {
  private final Map<Variable, Expr> lengths = new LinkedHashMap<>();

  Expr add(Variable parameter, Expr length) {
    lengths.put(parameter, length);
    return new Expr.Read(parameter);
  }

  void addAll(List<Variable> parameters, Expr length) {
    parameters.forEach(parameter -> add(parameter, length));
  }

  List<Variable> parameters() {
    return List.copyOf(lengths.keySet());
  }

  List<Expr> lengths() {
    return List.copyOf(lengths.values());
  }
}
