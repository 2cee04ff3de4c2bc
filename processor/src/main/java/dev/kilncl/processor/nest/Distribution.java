package dev.kilncl.processor.nest;

import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.Formulas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loop's body in three parts, which may each run for many rounds before the next does. Only the
 * middle one depends on earlier rounds, so only that keeps Java's order.
 *
 * <p>The parts hand values on in variables that none of them declares.
 *
 * @param before sets the {@code inputs}
 * @param inOrder reads those, and sets the {@code outputs}
 * @param after stores those
 */
public record Distribution(
    List<Stmt> before,
    List<Variable> inputs,
    List<Stmt> inOrder,
    List<Variable> outputs,
    List<Stmt> after) {

  /**
   * Returns null if the parts cannot be told apart. The counter is not among the carried variables.
   */
  public static @Nullable Distribution of(List<Stmt> body, Set<Variable> carried, Locals locals) {
    Set<Variable> own = new HashSet<>();
    Nodes.find(Stmt.Declare.class, body).forEach(declaration -> own.add(declaration.variable()));
    List<Stmt> plain =
        new Formulas(body, variable -> true, v -> !own.contains(v) && !carried.contains(v))
            .statements(withoutContinue(body));
    return plain.stream().anyMatch(Labels::leaves)
        ? null
        : new Splitter(plain, own, carried, locals).split();
  }

  /** Puts what follows {@code if (c) continue} into that statement's other branch. */
  private static List<Stmt> withoutContinue(List<Stmt> body) {
    for (int i = 0; i < body.size(); i++) {
      if (body.get(i) instanceof Stmt.If s && s.whenFalse().isEmpty() && isContinue(s.whenTrue())) {
        List<Stmt> plain = new ArrayList<>(body.subList(0, i));
        plain.add(
            when(Exprs.not(s.condition()), withoutContinue(body.subList(i + 1, body.size()))));
        return plain;
      }
    }
    return body;
  }

  /** The body is of a loop that no jump leaves, so only that can be continued. */
  private static boolean isContinue(List<Stmt> code) {
    List<Stmt> steps = code.stream().filter(step -> !(step instanceof Stmt.Line)).toList();
    return steps.size() == 1 && steps.get(0) instanceof Stmt.Continue;
  }

  /** Whether a node, not counting its operands, takes much longer than an addition. */
  public static boolean isCostly(Node node) {
    return node instanceof Expr.Call
        || (node instanceof Expr.Operation e
            && (!e.operator().isExact()
                || e.operator().divides()
                || e.operator() == Operator.SQRT));
  }

  /** The first part for one round, which leaves the inputs at a place in their arrays. */
  public List<Stmt> before(Map<Variable, Expr> slots, Expr place) {
    return exchange(List.of(), before, inputs, slots, place);
  }

  public List<Stmt> inOrder(Map<Variable, Expr> slots, Expr place) {
    return exchange(inputs, inOrder, outputs, slots, place);
  }

  public List<Stmt> after(Map<Variable, Expr> slots, Expr place) {
    return exchange(outputs, after, List.of(), slots, place);
  }

  private static List<Stmt> exchange(
      List<Variable> taken,
      List<Stmt> code,
      List<Variable> left,
      Map<Variable, Expr> slots,
      Expr place) {
    List<Stmt> out = new ArrayList<>();
    taken.forEach(
        value -> out.add(new Stmt.Declare(value, load(requireNonNull(slots.get(value)), place))));
    left.forEach(value -> out.add(new Stmt.Declare(value, null)));
    out.addAll(code);
    for (Variable value : left) {
      out.add(store(requireNonNull(slots.get(value)), place, new Expr.Read(value)));
    }
    return out;
  }

  private static final class Splitter extends Rewriter {
    private final List<Stmt> body;
    private final Set<Variable> own;
    private final Set<Variable> ordered;
    private final Set<Variable> assigned;
    private final Locals locals;
    private final Map<Variable, Expr> handed = new HashMap<>();
    private final Distribution parts =
        new Distribution(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());

    /** The rounds in which the expression at hand is evaluated, or null if order decides that. */
    private @Nullable Expr guard;

    Splitter(List<Stmt> body, Set<Variable> own, Set<Variable> carried, Locals locals) {
      this.body = body;
      this.own = own;
      this.locals = locals;
      assigned = Nodes.assigned(body);
      ordered = new HashSet<>(carried);
      int known;
      do {
        known = ordered.size();
        for (Stmt statement : body) {
          if (isOrdered(statement)) {
            ordered.addAll(Nodes.assigned(List.of(statement)));
            Nodes.find(Stmt.Declare.class, statement).forEach(s -> ordered.add(s.variable()));
          }
        }
      } while (ordered.size() > known);
    }

    private boolean isOrdered(Node node) {
      return Nodes.any(node, part -> ordered.contains(Nodes.variable(part)));
    }

    @Nullable Distribution split() {
      Set<Integer> stored = ArrayUse.stored(body);
      for (Stmt statement : body) {
        Set<Integer> late = ArrayUse.stored(parts.after);
        if (!Collections.disjoint(late, ArrayUse.loaded(List.of(statement)))
            || !Collections.disjoint(late, ArrayUse.stored(List.of(statement)))) {
          return null;
        }
        handed.keySet().removeAll(assigned);
        guard = Expr.Constant.TRUE;
        if (!isOrdered(statement)) {
          parts.before.add(statement);
        } else if (statement instanceof Stmt.Store s
            && isOutside(s.array())
            && isOutside(s.index())) {
          Variable output = locals.variable("result", s.value().type());
          parts.outputs.add(output);
          parts.inOrder.add(new Stmt.Assign(output, expression(s.value())));
          parts.after.add(store(s.array(), s.index(), new Expr.Read(output)));
        } else {
          parts.inOrder.add(statement(statement));
        }
      }
      boolean isClean =
          !Nodes.any(
                  parts.inOrder, node -> node instanceof Stmt.Store || node instanceof Stmt.Fault)
              && Collections.disjoint(stored, ArrayUse.loaded(parts.inOrder))
              && Stream.concat(parts.inputs.stream(), parts.outputs.stream())
                  .allMatch(v -> v.type() instanceof Primitive);
      return isClean && !parts.inputs.isEmpty() ? parts : null;
    }

    /** Whether an address can be computed from the counter and from what the loop does not set. */
    private boolean isOutside(Expr value) {
      return Nodes.find(Expr.class, value).stream()
          .allMatch(
              part ->
                  part instanceof Expr.Read e
                      ? !own.contains(e.variable()) && !ordered.contains(e.variable())
                      : Formulas.isCheap(part));
    }

    @Override
    public Stmt statement(Stmt node) {
      if (node instanceof Stmt.If s) {
        return new Stmt.If(
            expression(s.condition()),
            under(s.condition(), () -> statements(s.whenTrue())),
            under(Exprs.not(s.condition()), () -> statements(s.whenFalse())));
      }
      boolean isStraight =
          Labels.of(node) == null || (node instanceof Stmt.Block s && !Labels.isTarget(s));
      return isStraight ? super.statement(node) : under(null, () -> super.statement(node));
    }

    private <T> T under(@Nullable Expr condition, Supplier<T> code) {
      Expr around = guard;
      guard =
          around == null || condition == null || isOrdered(condition)
              ? null
              : Exprs.and(around, condition);
      T result = code.get();
      guard = around;
      return result;
    }

    @Override
    public Expr expression(Expr node) {
      if (isOutside(node)) {
        return node;
      } else if (node instanceof Expr.Read read && !isOrdered(node)) {
        return handed.computeIfAbsent(read.variable(), variable -> hand(variable.name(), node));
      } else if (guard != null
          && node.type() instanceof Primitive
          && !isOrdered(node)
          && isWorthHanding(node)) {
        Expr nothing = Exprs.zero(node.type());
        return hand("term", Exprs.conditional(guard, node, nothing));
      } else if (node instanceof Expr.Conditional e) {
        return Exprs.conditional(
            expression(e.condition()),
            under(e.condition(), () -> expression(e.whenTrue())),
            under(Exprs.not(e.condition()), () -> expression(e.whenFalse())));
      }
      return super.expression(node);
    }

    /** Plain arithmetic on a value that is handed on anyway is cheaper than a second value. */
    private boolean isWorthHanding(Expr value) {
      return Nodes.any(
          value,
          part ->
              part instanceof Expr.Load
                  || isCostly(part)
                  || (part instanceof Expr.Read e
                      && own.contains(e.variable())
                      && !handed.containsKey(e.variable())));
    }

    private Expr hand(String name, Expr value) {
      Variable input = locals.variable(name, value.type());
      parts.inputs.add(input);
      parts.before.add(new Stmt.Assign(input, value));
      return new Expr.Read(input);
    }
  }
}
