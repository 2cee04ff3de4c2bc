package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns updates into atomic operations. Where no other work-item meets one, it gives Java's bits.
 * An operation that devices lack becomes a loop around a comparing exchange.
 */
public final class MakeAtomic extends Rewriter {
  private final IdentityHashMap<Node, Update> updates = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Position> compared = new IdentityHashMap<>();

  /** The updates that are retried, by the first statements of their regions. */
  private final IdentityHashMap<Stmt, List<Update>> starting = new IdentityHashMap<>();

  /** For each store that waits for an update, what is left of it once its operands are held. */
  private final IdentityHashMap<Stmt, Stmt> deferred = new IdentityHashMap<>();

  private Locals locals = new Locals();
  private Retry retry = new Retry(locals);

  private MakeAtomic() {}

  /** Takes the program that was traced. */
  public static Program run(Program program, List<Update> updates) {
    if (updates.isEmpty()) {
      return program;
    }
    MakeAtomic pass = new MakeAtomic();
    for (Update update : updates) {
      if (update.region() != null) {
        update.region().deferred().forEach(store -> pass.deferred.put(store, store));
      }
    }
    for (Update update : updates) {
      // A store that waits has an element of its own, and a helper's comes once for each call.
      if (pass.deferred.containsKey(update.store().node)
          || pass.updates.putIfAbsent(update.store().node, update) != null) {
        continue;
      }
      if (update.region() != null) {
        pass.starting
            .computeIfAbsent(update.region().first(), unused -> new ArrayList<>())
            .add(update);
      }
      if (update.load() != null) {
        pass.updates.put(update.load().node, update);
      }
      if (update.compared() != null) {
        pass.compared.put(update.compared().node, update.compared().position());
      }
    }
    return program.map(
        function -> {
          pass.locals = new Locals(function);
          pass.retry = new Retry(pass.locals);
          return pass.rewrite(function);
        });
  }

  /** Whether only operations and conversions lie between a load and the store of the result. */
  static boolean isInside(Access load, Access store) {
    return leadsTo(((Stmt.Store) store.node).value(), load.node);
  }

  @SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
  private static boolean leadsTo(Node value, Node load) {
    return value == load
        || ((value instanceof Expr.Operation || value instanceof Expr.Convert)
            && Nodes.children(value).stream().anyMatch(child -> leadsTo(child, load)));
  }

  /**
   * A load that stands apart from its store gives the identity, and the store folds that in. One
   * that is only compared becomes atomic itself.
   */
  @Override
  public Expr expression(Expr node) {
    Update update = updates.get(node);
    Position position = compared.get(node);
    if (update == null && position == null && !retry.replaces(node)) {
      return super.expression(node);
    }
    List<Stmt> out = new ArrayList<>();
    List<Expr> element = check((Expr.Load) node, out);
    Expr value;
    if (update != null) {
      value = requireNonNull(update.operator()).identity(node.primitive());
    } else if (retry.replaces(node)) {
      value = retry.load(node, element, out);
    } else {
      value = new Expr.Intrinsic(Builtin.GET, node.type(), element, requireNonNull(position));
    }
    return new Expr.Sequence(List.copyOf(out), value);
  }

  /** Evaluates and checks a load's array and index, and returns them. */
  private List<Expr> check(Expr.Load load, List<Stmt> out) {
    Expr array = hold("array", load.array(), out);
    return check(array, expression(load.index()), load.check(), out);
  }

  private List<Expr> check(Expr array, Expr index, @Nullable Position check, List<Stmt> out) {
    Expr checked = check == null ? index : new Expr.Within(array, index, 1, check);
    return List.of(array, locals.hold("index", checked, out));
  }

  @Override
  public List<Stmt> statements(List<Stmt> list) {
    List<Stmt> out = new ArrayList<>();
    List<Update> retried = new ArrayList<>();
    Set<Stmt> awaited = Collections.newSetFromMap(new IdentityHashMap<>());
    int first = 0;
    for (int i = 0; i < list.size(); i++) {
      for (Update update : starting.getOrDefault(list.get(i), List.of())) {
        retried.add(update);
        awaited.add(requireNonNull(update.region()).last());
      }
      awaited.remove(list.get(i));
      if (awaited.isEmpty()) {
        List<Stmt> region = list.subList(first, i + 1);
        if (retried.isEmpty()) {
          append(list.get(i), out);
        } else {
          retry.write(retried, () -> super.statements(region), out);
        }
        retried.clear();
        first = i + 1;
      }
    }
    return Collections.unmodifiableList(out);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Update update = updates.get(node);
    if (update == null && !deferred.containsKey(node)) {
      super.append(node, out);
      return;
    }
    Stmt.Store store = (Stmt.Store) node;
    Expr array = hold("array", store.array(), out);
    Expr index = hold("index", store.index(), out);
    if (update != null && update.region() == null) {
      // A load has checked the index.
      fold(update, array, index, out);
      return;
    }
    Expr value = hold("next", store.value(), out);
    List<Expr> element = check(array, index, store.check(), out);
    if (update == null) {
      deferred.put(store, new Stmt.Store(array, element.get(1), value, null));
    } else {
      retry.store(store, element, value, out);
      requireNonNull(update.region())
          .deferred()
          .forEach(other -> out.add(requireNonNull(deferred.get(other))));
    }
  }

  private void fold(Update update, Expr array, Expr index, List<Stmt> out) {
    Stmt.Store store = (Stmt.Store) update.store().node;
    Primitive type = store.value().primitive();
    Position at = update.store().position();
    Access load = update.load();
    Operator operator = requireNonNull(update.operator());
    Expr operand =
        load != null && isInside(load, update.store())
            ? without(store.value(), load.node, operator.identity(type), out)
            : expression(store.value());
    if (update.isSeparable() && operator != Operator.MULTIPLY && type.bytes() >= Integer.BYTES) {
      Builtin builtin = Builtin.valueOf(operator.name());
      out.add(
          new Stmt.Evaluate(new Expr.Intrinsic(builtin, type, List.of(array, index, operand), at)));
      return;
    }
    Expr value = locals.hold("value", operand, out);
    Operator beats = operator == Operator.MAX ? Operator.GREATER_OR_EQUAL : Operator.LESS_OR_EQUAL;
    exchange(
        new Expr.Intrinsic(Builtin.GET, type, List.of(array, index), at),
        old ->
            update.isSeparable()
                ? fold(operator, old, value)
                : Exprs.conditional(Exprs.apply(beats, value, old), value, old),
        out);
  }

  private Expr hold(String name, Expr value, List<Stmt> out) {
    return value instanceof Expr.Constant ? value : locals.hold(name, expression(value), out);
  }

  /**
   * Evaluates the other operands in their order, and returns the value as if a load gave the
   * identity.
   */
  private Expr without(Expr value, Node load, Expr identity, List<Stmt> out) {
    if (!leadsTo(value, load)) {
      return hold("operand", value, out);
    } else if (value instanceof Expr.Convert e) {
      return Exprs.convert(without(e.operand(), load, identity, out), e.type());
    } else if (value instanceof Expr.Operation e) {
      Expr left = without(e.left(), load, identity, out);
      return apply(e.operator(), left, without(e.right(), load, identity, out));
    }
    check((Expr.Load) value, out);
    return identity;
  }

  private static Expr apply(Operator operator, Expr a, Expr b) {
    if (operator == Operator.SUBTRACT) {
      return a.equals(Operator.ADD.identity(a.primitive()))
          ? Exprs.apply(Operator.NEGATE, b)
          : Exprs.apply(operator, a, b);
    }
    Expr identity = operator.identity(a.primitive());
    return a.equals(identity) ? b : b.equals(identity) ? a : Exprs.apply(operator, a, b);
  }

  private static Expr fold(Operator operator, Expr old, Expr value) {
    Primitive wide = old.primitive().promoted();
    return Exprs.convert(
        Exprs.apply(operator, Exprs.convert(old, wide), Exprs.convert(value, wide)), old.type());
  }

  private void exchange(Expr.Intrinsic get, UnaryOperator<Expr> next, List<Stmt> out) {
    Expr.Read seen = locals.hold("seen", get, out);
    Expr.Read old = locals.hold("old", seen, out);
    Expr exchange =
        new Expr.Intrinsic(
            Builtin.COMPARE_AND_EXCHANGE,
            get.type(),
            List.of(get.operands().get(0), get.operands().get(1), old, next.apply(old)),
            get.position());
    out.add(
        new Stmt.Loop(
            locals.label("retry"),
            false,
            Exprs.differ(seen, old),
            List.of(
                new Stmt.Assign(old.variable(), seen), new Stmt.Assign(seen.variable(), exchange)),
            List.of()));
  }
}
