package dev.kilncl.processor.nest;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The arrays that an entry allocates for a scheduled function, which takes them last. */
public final class Memory {
  private final Map<Variable, Expr> lengths = new LinkedHashMap<>();

  public Expr add(Variable parameter, Expr length) {
    lengths.put(parameter, length);
    return new Expr.Read(parameter);
  }

  public void addAll(List<Variable> parameters, Expr length) {
    parameters.forEach(parameter -> add(parameter, length));
  }

  List<Variable> parameters() {
    return List.copyOf(lengths.keySet());
  }

  public List<Expr> lengths() {
    return List.copyOf(lengths.values());
  }
}
