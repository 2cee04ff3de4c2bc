package dev.kilncl.processor.schedule;

import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.store;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
record Distribution(
    List<Stmt> before,
    List<Variable> inputs,
    List<Stmt> inOrder,
    List<Variable> outputs,
    List<Stmt> after) {

  /**
   * Returns null if the parts cannot be told apart. The counter is not among the carried variables.
   */
  static @Nullable Distribution of(List<Stmt> body, Set<Variable> carried, Locals locals) {
    Set<Variable> own = new HashSet<>();
    Nodes.find(Stmt.Declare.class, body).forEach(declaration -> own.add(declaration.variable()));
    List<Stmt> plain =
        new Formulas(body, variable -> true, v -> !own.contains(v) && !carried.contains(v))
            .statements(body);
    return plain.stream().anyMatch(Labels::leaves)
        ? null
        : new Splitter(plain, own, carried, locals).split();
  }

  /** Whether a node, not counting its operands, takes much longer than an addition. */
  static boolean isCostly(Node node) {
    return node instanceof Expr.Call
        || (node instanceof Expr.Operation e
            && (!e.operator().isExact()
                || e.operator().divides()
                || e.operator() == Operator.SQRT));
  }

  /** The first part for one round, which leaves the inputs at a place in their arrays. */
  List<Stmt> before(Map<Variable, Expr> slots, Expr place) {
    return exchange(List.of(), before, inputs, slots, place);
  }

  List<Stmt> inOrder(Map<Variable, Expr> slots, Expr place) {
    return exchange(inputs, inOrder, outputs, slots, place);
  }

  List<Stmt> after(Map<Variable, Expr> slots, Expr place) {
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

    /** Whether the expression at hand is evaluated in every round. */
    private boolean isCertain;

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
      Set<Integer> stored = arrays(Stmt.Store.class, body);
      for (Stmt statement : body) {
        Set<Integer> late = arrays(Stmt.Store.class, parts.after);
        if (!Collections.disjoint(late, arrays(Expr.Load.class, List.of(statement)))
            || !Collections.disjoint(late, arrays(Stmt.Store.class, List.of(statement)))) {
          return null;
        }
        handed.keySet().removeAll(assigned);
        isCertain = true;
        if (!isOrdered(statement)) {
          parts.before.add(statement);
        } else if (statement instanceof Stmt.Store s
            && isOutside(s.array())
            && isOutside(s.index())) {
          Variable output = locals.variable("result", s.value().type());
          parts.outputs.add(output);
          parts.inOrder.add(new Stmt.Assign(output, expression(s.value())));
          parts.after.add(store(s.array(), s.index(), new Expr.Read(output)));
        } else if (statement instanceof Stmt.If s) {
          Expr condition = expression(s.condition());
          isCertain = false;
          parts.inOrder.add(
              new Stmt.If(condition, statements(s.whenTrue()), statements(s.whenFalse())));
        } else {
          isCertain = statement instanceof Stmt.Assign || statement instanceof Stmt.Declare;
          parts.inOrder.add(statement(statement));
        }
      }
      boolean isClean =
          !Nodes.any(
                  parts.inOrder, node -> node instanceof Stmt.Store || node instanceof Stmt.Fault)
              && Collections.disjoint(stored, arrays(Expr.Load.class, parts.inOrder))
              && Stream.concat(parts.inputs.stream(), parts.outputs.stream())
                  .allMatch(v -> v.type() instanceof Primitive);
      return isClean && !parts.inputs.isEmpty() ? parts : null;
    }

    private static Set<Integer> arrays(Class<? extends Node> access, List<Stmt> code) {
      return ArrayUse.parameters(
          Nodes.find(access, code).stream().map(node -> (Expr) Nodes.children(node).get(0)));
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
    public Expr expression(Expr node) {
      if (isOutside(node)) {
        return node;
      } else if (node instanceof Expr.Read read && !isOrdered(node)) {
        return handed.computeIfAbsent(read.variable(), variable -> hand(variable.name(), node));
      } else if (isCertain
          && node.type() instanceof Primitive
          && !isOrdered(node)
          && isWorthHanding(node)) {
        return hand("term", node);
      } else if (node instanceof Expr.Conditional e) {
        Expr condition = expression(e.condition());
        boolean before = isCertain;
        isCertain = false;
        Expr choice =
            Exprs.conditional(condition, expression(e.whenTrue()), expression(e.whenFalse()));
        isCertain = before;
        return choice;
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
