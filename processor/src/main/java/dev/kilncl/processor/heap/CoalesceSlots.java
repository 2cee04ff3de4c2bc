package dev.kilncl.processor.heap;

import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.UnionType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds places that can share one slot, as registers are coalesced: a variable may hold an object
 * from either, and neither makes one while the other's is in use. A field then needs no choice.
 */
final class CoalesceSlots {
  private final Set<UnionType> unions = new HashSet<>();

  /** For each place, the types of the variables that are live where it makes an object. */
  private final Map<Type, Set<Type>> live = new HashMap<>();

  private CoalesceSlots(Function function, Liveness liveness) {
    function
        .types()
        .filter(UnionType.class::isInstance)
        .forEach(type -> unions.add((UnionType) type));
    for (Stmt.Declare made : Nodes.find(Stmt.Declare.class, function.body())) {
      if (AllocateObjects.isAllocation(made)) {
        Set<Type> holders = live.computeIfAbsent(made.variable().type(), unused -> new HashSet<>());
        liveness.after(made).forEach(holder -> holders.add(holder.type()));
      }
    }
  }

  /** Returns, for some places, an earlier one whose slot they can take. */
  static Map<ObjectType, ObjectType> run(
      Function function, Collection<Slots> all, Liveness liveness) {
    CoalesceSlots pass = new CoalesceSlots(function, liveness);
    Map<ObjectType, ObjectType> sharing = new HashMap<>();
    List<List<Slots>> sets = new ArrayList<>();
    for (Slots own : all) {
      if (own.count > 1 || own.layout.isArray) {
        continue;
      }
      List<Slots> joined =
          sets.stream().filter(set -> pass.suits(own, set)).findFirst().orElse(null);
      if (joined == null) {
        sets.add(new ArrayList<>(List.of(own)));
      } else {
        sharing.put(own.type, joined.get(0).type);
        joined.add(own);
      }
    }
    return sharing;
  }

  private boolean suits(Slots own, List<Slots> set) {
    return own.type.className().equals(set.get(0).type.className())
        && own.layout.types.equals(set.get(0).layout.types)
        && set.stream().anyMatch(other -> meet(own.type, other.type))
        && set.stream().noneMatch(other -> outlives(own, other) || outlives(other, own));
  }

  private boolean meet(Type a, Type b) {
    return unions.stream().anyMatch(union -> union.alternatives().containsAll(List.of(a, b)));
  }

  private boolean outlives(Slots old, Slots made) {
    return live.getOrDefault(made.type, Set.of()).stream()
        .anyMatch(holder -> References.count(holder, old.type) > 0);
  }
}
