package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Update}s in a trace, however they are spelt and through whatever helpers. */
final class FindUpdates {
  private final Trace trace;
  private final Map<Symbol, Access> loads = new HashMap<>();

  private FindUpdates(Trace trace) {
    this.trace = trace;
  }

  static List<Update> run(Trace trace) {
    FindUpdates pass = new FindUpdates(trace);
    List<Update> found = new ArrayList<>();
    Set<List<Object>> loaded = new HashSet<>();
    for (Access access : trace.accesses) {
      if (access.isLoad()) {
        pass.loads.put(access.value, access);
        loaded.add(List.of(access.array, access.element));
      } else if (access.isStore()
          && access.array.element() instanceof Primitive
          && loaded.contains(List.of(access.array, access.element))) {
        Update update = pass.update(access);
        if (update != null) {
          found.add(update);
        }
      }
    }
    return found.isEmpty() ? found : pass.consistent(found);
  }

  /** A helper has one body, so its load and its store must be one update in all of its calls. */
  private List<Update> consistent(List<Update> updates) {
    Map<Access, Update> roles = new HashMap<>();
    for (Update update : updates) {
      roles.put(update.store(), update);
      if (update.load() != null) {
        roles.put(update.load(), update);
      }
    }
    IdentityHashMap<Node, Update> first = new IdentityHashMap<>();
    Set<Node> mixed = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Access access : trace.accesses) {
      Update role = roles.get(access);
      if (role == null || !areAlike(role, first.computeIfAbsent(access.node, unused -> role))) {
        mixed.add(access.node);
      }
    }
    List<Update> kept = new ArrayList<>(updates);
    kept.removeIf(
        u -> mixed.contains(u.store().node) || (u.load() != null && mixed.contains(u.load().node)));
    return kept;
  }

  @SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
  private static boolean areAlike(Update a, Update b) {
    return a.store().node == b.store().node
        && (a.load() == null
            ? b.load() == null
            : (b.load() != null && a.load().node == b.load().node))
        && a.operator() == b.operator()
        && a.isSeparable() == b.isSeparable();
  }

  private @Nullable Update update(Access store) {
    Update update = folded(store);
    update = update != null ? update : chosen(store);
    return update != null ? update : guarded(store);
  }

  /** Such as {@code a[k] = a[k] + u - v}. */
  private @Nullable Update folded(Access store) {
    List<Symbol> path = new ArrayList<>();
    if (!findPath(store.value, store, path)) {
      return null;
    }
    Primitive element = (Primitive) store.array.element();
    Operator operator = null;
    int steps = 0;
    for (Symbol step : path.subList(1, path.size())) {
      Primitive type = (Primitive) step.type;
      if (type.isFloating() != element.isFloating() || type.bytes() < element.bytes()) {
        return null;
      } else if (step.kind == Symbol.Kind.OPERATION) {
        Operator own = step.is(Operator.SUBTRACT) ? Operator.ADD : step.operator();
        if (operator != null && operator != own) {
          return null;
        }
        operator = own;
        steps++;
      }
    }
    if (operator == null) {
      return null;
    }
    boolean converts = steps < path.size() - 1;
    boolean isSeparable =
        operator == Operator.MIN || operator == Operator.MAX
            ? !converts
            : (!element.isFloating() || (steps == 1 && !converts));
    Access load = requireNonNull(loads.get(path.get(0)));
    return isSeparable || element.isFloating() || MakeAtomic.isInside(load, store)
        ? new Update(store, operator, load, null, isSeparable)
        : null;
  }

  /** Lists, from the old contents up, values that are each used only by the next. */
  private boolean findPath(Symbol value, Access store, List<Symbol> path) {
    if (trace.useCount(value) != 1) {
      return false;
    }
    boolean isFound = isOld(value, store);
    int ways =
        value.isDeep()
            ? 0
            : value.kind == Symbol.Kind.CONVERSION || value.is(Operator.SUBTRACT)
                ? 1
                : value.kind == Symbol.Kind.OPERATION && value.operator().isCommutative() ? 2 : 0;
    for (int i = 0; i < ways && !isFound; i++) {
      isFound = findPath(value.operands.get(i), store, path);
    }
    if (isFound) {
      path.add(value);
    }
    return isFound;
  }

  /** Such as {@code m[k] = v > m[k] ? v : m[k]}. */
  private @Nullable Update chosen(Access store) {
    Symbol choice = store.value;
    if (choice.kind != Symbol.Kind.CHOICE || trace.useCount(choice) != 1) {
      return null;
    }
    for (int side = 1; side <= 2; side++) {
      Symbol kept = choice.operands.get(3 - side);
      Place.Literal test = new Place.Literal(choice.left(), side == 1);
      Update extreme = isOld(kept, store) ? extreme(store, test, choice.operands.get(side)) : null;
      Access load = loads.get(kept);
      boolean isCompared = extreme != null && extreme.compared() == load;
      // Without the comparison, a zero would replace one of the other sign.
      if (extreme != null
          && trace.useCount(kept) == (isCompared ? 2 : 1)
          && !(isCompared && ((Primitive) kept.type).isFloating())) {
        return new Update(store, extreme.operator(), load, extreme.compared(), true);
      }
    }
    return null;
  }

  /** Such as {@code if (v > m[k]) m[k] = v}. */
  private @Nullable Update guarded(Access store) {
    for (Place.Literal test : store.place.literals()) {
      Update update = extreme(store, test, store.value);
      if (update != null
          && trace.useCount(requireNonNull(update.compared()).value) == 1
          && trace.accesses.stream()
              .noneMatch(
                  other ->
                      other != store
                          && !other.isLoad()
                          && other.place.literals().stream()
                              .anyMatch(each -> each.condition() == test.condition()))) {
        return update;
      }
    }
    return null;
  }

  /** The update of a store that is made where a value beats the old contents in a comparison. */
  private @Nullable Update extreme(Access store, Place.Literal literal, Symbol value) {
    Symbol test = literal.condition();
    if (test.kind != Symbol.Kind.OPERATION
        || !test.operator().isComparison()
        || test.operator().isEquality()
        || trace.useCount(test) != 1
        || (!literal.holds() && ((Primitive) test.left().type).isFloating())) {
      return null;
    }
    Operator order = literal.holds() ? test.operator() : test.operator().inverse();
    boolean isLeft = test.left() == value;
    Symbol old = isLeft ? test.right() : test.left();
    order = isLeft ? order : order.mirrored();
    boolean isStrict = order == Operator.GREATER || order == Operator.LESS;
    if ((!isLeft && test.right() != value)
        || !isOld(old, store)
        || (!isStrict && ((Primitive) value.type).isFloating())) {
      return null;
    }
    boolean rises = order == Operator.GREATER || order == Operator.GREATER_OR_EQUAL;
    return new Update(store, rises ? Operator.MAX : Operator.MIN, null, loads.get(old), true);
  }

  /** Whether a value was loaded from a store's element, and its work-item has kept off it since. */
  private boolean isOld(Symbol value, Access store) {
    Access load = loads.get(value);
    if (load == null
        || load.element != store.element
        || !isSameArray(load, store)
        || !load.place.loops().equals(store.place.loops())) {
      return false;
    }
    for (Access between : trace.accesses.subList(load.number + 1, store.number)) {
      if (!between.isLoad()
          && between.array.element().equals(store.array.element())
          && between.array.isShared() == store.array.isShared()) {
        return false;
      }
    }
    return trace.barriers.stream().noneMatch(at -> at > load.number && at <= store.number);
  }

  /** A variable that may be either of two arrays is one of them within a statement. */
  private static boolean isSameArray(Access load, Access store) {
    return load.hasElementOf(store)
        || (MakeAtomic.isInside(load, store)
            && ((Stmt.Store) store.node).array() instanceof Expr.Read array
            && ((Expr.Load) load.node).array().equals(array)
            && !Nodes.assigned(List.of(store.node)).contains(array.variable()));
  }
}
