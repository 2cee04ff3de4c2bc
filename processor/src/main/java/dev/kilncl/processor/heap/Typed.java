package dev.kilncl.processor.heap;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.HostInput;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What specialisation leaves.
 *
 * @param inlined the functions that share objects, arrays or exceptions with their callers
 * @param thrown for each callee, what it throws to handlers
 * @param declared how many parameters the kernel's method has
 */
public record Typed(
    Map<String, Function> functions,
    Set<String> inlined,
    Map<String, Type> thrown,
    Map<ObjectType, ObjectLayout> layouts,
    Tags tags,
    HostInput host,
    int declared) {

  /** Lists some functions and all that they call, in the order in which the calls stand. */
  public List<Function> reachedFrom(List<Function> roots) {
    Map<String, Function> found = new LinkedHashMap<>();
    roots.forEach(root -> add(root, found));
    return List.copyOf(found.values());
  }

  private void add(Function function, Map<String, Function> found) {
    if (found.putIfAbsent(function.id(), function) == null) {
      Nodes.find(Expr.Call.class, function.body()).forEach(call -> add(callee(call), found));
    }
  }

  Function callee(Expr.Call call) {
    return requireNonNull(functions.get(call.function()), call.function());
  }
}
