package dev.kilncl.processor.team;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The memory in which loops pass values between their parts. One loop after another uses it. */
final class Staging {
  private final Origin.Memory space;
  private final Locals locals;
  private final Map<Type, List<Variable>> arrays = new LinkedHashMap<>();

  Staging(Origin.Memory space, Locals locals) {
    this.space = space;
    this.locals = locals;
  }

  /** Gives each of one loop's values an array. */
  Map<Variable, Expr> slots(List<Variable> values) {
    Map<Variable, Expr> slots = new HashMap<>();
    Map<Type, Integer> used = new HashMap<>();
    for (Variable value : values) {
      List<Variable> ofType = arrays.computeIfAbsent(value.type(), unused -> new ArrayList<>());
      int nth = used.merge(value.type(), 1, Integer::sum) - 1;
      if (nth == ofType.size()) {
        ofType.add(locals.variable("staged", space.of(value.type())));
      }
      slots.put(value, new Expr.Read(ofType.get(nth)));
    }
    return slots;
  }

  List<Variable> parameters() {
    return arrays.values().stream().flatMap(List::stream).toList();
  }

  /** How many bytes one element of each array takes. */
  int bytes() {
    return arrays.entrySet().stream()
        .mapToInt(each -> each.getKey().bytes() * each.getValue().size())
        .sum();
  }
}
