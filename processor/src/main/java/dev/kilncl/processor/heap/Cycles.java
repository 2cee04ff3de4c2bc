package dev.kilncl.processor.heap;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the functions that call each other in a circle, by Tarjan's search. */
final class Cycles {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<Function> open = new ArrayList<>();
  private final Map<String, List<Function>> cycles = new HashMap<>();

  /** Those in the circle of a function that has been added, or none. */
  List<Function> around(Function function) {
    return requireNonNull(cycles.get(function.id()));
  }

  /** Adds a function and its callees. Returns the least number of an open one that they call. */
  int add(Function function, Typed typed) {
    Integer known = numbers.putIfAbsent(function.id(), numbers.size());
    if (known != null) {
      return cycles.containsKey(function.id()) ? Integer.MAX_VALUE : known;
    }
    int own = numbers.size() - 1;
    int start = open.size();
    open.add(function);
    int least = Integer.MAX_VALUE;
    for (Expr.Call call : Nodes.find(Expr.Call.class, function.body())) {
      least = Math.min(least, add(typed.callee(call), typed));
    }
    if (least < own) {
      return least;
    }
    List<Function> members = open.subList(start, open.size());
    List<Function> cycle = least == own ? List.copyOf(members) : List.of();
    members.forEach(member -> cycles.put(member.id(), cycle));
    members.clear();
    return Integer.MAX_VALUE;
  }
}
