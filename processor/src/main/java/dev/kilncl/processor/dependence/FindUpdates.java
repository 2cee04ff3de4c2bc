package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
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
  private final Set<Access> updating = new HashSet<>();
  private final FindRetries retries;

  private FindUpdates(Trace trace) {
    this.trace = trace;
    retries = new FindRetries(trace);
  }

  static List<Update> run(Trace trace) {
    FindUpdates pass = new FindUpdates(trace);
    List<Update> found = new ArrayList<>();
    Map<List<Object>, List<Access>> loaded = new HashMap<>();
    for (Access access : trace.accesses) {
      List<Object> element = List.of(access.array, access.element);
      if (access.isLoad()) {
        pass.loads.put(access.value, access);
        loaded.computeIfAbsent(element, unused -> new ArrayList<>()).add(access);
      } else if (access.isStore()
          && access.array.element() instanceof Primitive
          && loaded.containsKey(element)) {
        Update update = pass.update(access, FindRetries.latest(loaded.get(element)));
        if (update != null) {
          found.add(update);
          pass.updating.add(access);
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
      update.replaced().forEach(load -> roles.put(load, update));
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
        update ->
            mixed.contains(update.store().node)
                || update.replaced().stream().anyMatch(load -> mixed.contains(load.node)));
    return kept;
  }

  @SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
  private static boolean areAlike(Update a, Update b) {
    boolean areAlike =
        a.store().node == b.store().node
            && a.operator() == b.operator()
            && a.isSeparable() == b.isSeparable()
            && a.replaced().size() == b.replaced().size();
    for (int i = 0; areAlike && i < a.replaced().size(); i++) {
      areAlike = a.replaced().get(i).node == b.replaced().get(i).node;
    }
    return areAlike;
  }

  /** Takes the latest loads of the store's element. */
  private @Nullable Update update(Access store, List<Access> own) {
    Update extreme = chosen(store);
    extreme = extreme != null ? extreme : guarded(store);
    Update fold = folded(store);
    if (fold == null && extreme != null) {
      return extreme;
    }
    Update any = fold == null || own.size() > 1 ? retries.any(store, own, updating) : null;
    // A further load may decide whether the fold is made, or what it folds in.
    return fold == null || (any != null && !fold.replaced().containsAll(any.replaced()))
        ? any
        : fold;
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
    boolean isFused = false;
    for (Symbol step : path.subList(1, path.size())) {
      Primitive type = (Primitive) step.type;
      if (type.isFloating() != element.isFloating() || type.bytes() < element.bytes()) {
        return null;
      } else if (step.kind == Symbol.Kind.OPERATION) {
        Operator own =
            step.is(Operator.SUBTRACT) || step.is(Operator.FMA) ? Operator.ADD : step.operator();
        isFused |= step.is(Operator.FMA);
        if (operator != null && operator != own) {
          return null;
        }
        operator = own;
        steps++;
      }
    }
    Access load = requireNonNull(loads.get(path.get(0)));
    if (operator == null) {
      // What the simplifier leaves of an update by an identity, such as *= 1.
      return path.size() == 1 ? retries.fold(store, Operator.ADD, load) : null;
    }
    boolean converts = steps < path.size() - 1;
    boolean isSeparable =
        (operator == Operator.MIN || operator == Operator.MAX)
            ? !converts
            : (!element.isFloating() || (steps == 1 && !converts && !isFused));
    return isSeparable
        ? new Update(store, operator, load, null, true, null)
        : retries.fold(store, operator, load);
  }

  /** Lists, from the old contents up, values that are each used only by the next. */
  private boolean findPath(Symbol value, Access store, List<Symbol> path) {
    if (trace.useCount(value) != 1) {
      return false;
    }
    boolean isFound = isOld(value, store);
    for (Symbol operand : value.isDeep() ? List.<Symbol>of() : ways(value)) {
      isFound = isFound || findPath(operand, store, path);
    }
    if (isFound) {
      path.add(value);
    }
    return isFound;
  }

  /** The operands into which a value folds its others. */
  private static List<Symbol> ways(Symbol value) {
    if (value.kind == Symbol.Kind.CONVERSION || value.is(Operator.SUBTRACT)) {
      return List.of(value.left());
    } else if (value.is(Operator.FMA)) {
      return List.of(value.operands.get(2));
    }
    return value.kind == Symbol.Kind.OPERATION && value.operator().isCommutative()
        ? value.operands
        : List.of();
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
      // The comparison counts as the choice's operand, and as its condition.
      if (extreme != null
          && load != null
          && trace.useCount(choice.left()) == 2
          && trace.useCount(kept) == (isCompared ? 2 : 1)
          && (isCompared || extreme.isSeparable())) {
        return isCompared
            ? retries.fold(store, extreme.operator(), load)
            : new Update(store, extreme.operator(), load, extreme.compared(), true, null);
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
        || (!literal.holds() && ((Primitive) test.left().type).isFloating())) {
      return null;
    }
    Operator order = literal.holds() ? test.operator() : test.operator().inverse();
    boolean isLeft = narrowest(test.left()) == narrowest(value);
    Symbol old = narrowest(isLeft ? test.right() : test.left());
    order = isLeft ? order : order.mirrored();
    if ((!isLeft && narrowest(test.right()) != narrowest(value)) || !isOld(old, store)) {
      return null;
    }
    // Of two zeros, Math.max takes the positive one, and a comparison that admits equals the later.
    boolean isSeparable =
        order == Operator.GREATER
            || order == Operator.LESS
            || !((Primitive) value.type).isFloating();
    boolean rises = order == Operator.GREATER || order == Operator.GREATER_OR_EQUAL;
    return new Update(
        store, rises ? Operator.MAX : Operator.MIN, null, loads.get(old), isSeparable, null);
  }

  /** A value before any conversions that keep it whole. */
  private static Symbol narrowest(Symbol value) {
    boolean widens =
        value.kind == Symbol.Kind.CONVERSION
            && value.type instanceof Primitive to
            && value.left().type instanceof Primitive from
            && (from.isDiscrete()
                ? to.isDiscrete() && to.min() <= from.min() && to.max() >= from.max()
                : to == Primitive.DOUBLE);
    return widens ? narrowest(value.left()) : value;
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
      if (!between.isLoad() && between.sharesOrigin(store) && !areNeighbours(between, store)) {
        return false;
      }
    }
    return trace.barriers.stream().noneMatch(at -> at > load.number && at <= store.number);
  }

  /** Whether two elements are a constant apart, as the parts of a pair are. */
  private boolean areNeighbours(Access a, Access b) {
    LinearForms.Form distance =
        trace.forms.exactSum(
            trace.forms.of(a.element), trace.forms.of(b.element), trace.terms.constant(-1));
    return a.isStore()
        && distance.factors().isEmpty()
        && distance.constant().isConstant()
        && !distance.constant().is(0);
  }

  /** A variable that may be either of two arrays is one of them until it is set again. */
  private boolean isSameArray(Access load, Access store) {
    return load.hasElementOf(store)
        || (((Stmt.Store) store.node).array() instanceof Expr.Read array
            && ((Expr.Load) load.node).array().equals(array)
            && (MakeAtomic.isInside(load, store)
                ? !Nodes.assigned(List.of(store.node)).contains(array.variable())
                : load.source.calls().equals(store.source.calls())
                    && !isEverSet(array.variable())));
  }

  private boolean isEverSet(Variable variable) {
    return trace
        .kernel
        .program()
        .any(node -> node instanceof Stmt.Assign s && s.variable().equals(variable));
  }
}
