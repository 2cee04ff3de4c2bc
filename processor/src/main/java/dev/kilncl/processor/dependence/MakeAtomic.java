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
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Turns updates into atomic operations. Where no other work-item meets one, it gives Java's bits.
 * An operation that devices lack becomes a loop around a comparing exchange.
 */
public final class MakeAtomic extends Rewriter {
  private final IdentityHashMap<Node, Update> updates = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Position> compared = new IdentityHashMap<>();
  private Locals locals = new Locals();

  private MakeAtomic() {}

  /** Takes the program that was traced. */
  public static Program run(Program program, List<Update> updates) {
    if (updates.isEmpty()) {
      return program;
    }
    MakeAtomic pass = new MakeAtomic();
    for (Update update : updates) {
      pass.updates.put(update.store().node, update);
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
    if (update == null && position == null) {
      return super.expression(node);
    }
    List<Stmt> out = new ArrayList<>();
    List<Expr> element = check((Expr.Load) node, out);
    return new Expr.Sequence(
        List.copyOf(out),
        update == null
            ? new Expr.Intrinsic(Builtin.GET, node.type(), element, requireNonNull(position))
            : requireNonNull(update.operator()).identity(node.primitive()));
  }

  /** Evaluates and checks a load's array and index, and returns them. */
  List<Expr> check(Expr.Load load, List<Stmt> out) {
    Expr array = hold("array", load.array(), out);
    Expr index = expression(load.index());
    index = load.check() == null ? index : new Expr.Within(array, index, 1, load.check());
    return List.of(array, locals.hold("index", index, out));
  }

  boolean replaces(Expr load) {
    return updates.containsKey(load) || compared.containsKey(load);
  }

  @Override
  public List<Stmt> statements(List<Stmt> list) {
    for (int i = 0; i < list.size(); i++) {
      Update update = updates.get(list.get(i));
      if (update != null && !update.isSeparable() && update.load() != null) {
        List<Stmt> region = Retry.region(list, update.load().node, list.get(i));
        List<Stmt> out = new ArrayList<>(super.statements(list.subList(0, i + 1 - region.size())));
        Retry.write(region, update, this, locals, out);
        out.addAll(statements(list.subList(i + 1, list.size())));
        return out;
      }
    }
    return super.statements(list);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Update update = updates.get(node);
    if (update == null) {
      super.append(node, out);
      return;
    }
    Stmt.Store store = (Stmt.Store) node;
    Primitive type = store.value().primitive();
    Position at = update.store().position();
    Expr array = hold("array", store.array(), out);
    // A load has checked this index.
    Expr index = hold("index", store.index(), out);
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
    retry(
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

  private void retry(Expr.Intrinsic get, UnaryOperator<Expr> next, List<Stmt> out) {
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
