package dev.kilncl.processor.loop;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.flatten.SequenceEffects;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an element that a loop updates, as in {@code c[i] += a[k]}, in a variable while the loop
 * runs. The version then needs that array apart from the loop's others.
 */
public final class PromoteElements extends Rewriter {
  private final Plan plan;
  private final Program program;
  private Locals locals = new Locals();
  private Term test;

  private PromoteElements(Plan plan, Plan.Version fast) {
    this.plan = plan;
    program = fast.program();
    test = fast.test();
  }

  public static Plan run(Plan plan) {
    return plan.restricts() ? plan.mapFast(fast -> promote(plan, fast)) : plan;
  }

  private static Plan.Version promote(Plan plan, Plan.Version fast) {
    if (!fast.program()
        .any(
            node ->
                node instanceof Stmt.Loop loop && Nodes.any(loop, Stmt.Store.class::isInstance))) {
      return fast;
    }
    PromoteElements pass = new PromoteElements(plan, fast);
    Program promoted =
        fast.program()
            .map(
                function -> {
                  pass.locals = new Locals(function);
                  return SequenceEffects.isDeep(function) ? function : pass.rewrite(function);
                });
    return fast.with(promoted, null).when(pass.test);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    CountedLoop counted =
        node instanceof Stmt.Loop loop && !Labels.leaves(loop)
            ? CountedLoop.of(loop, plan::isInput)
            : null;
    List<Expr.Load> elements = counted == null ? List.of() : elements(counted);
    if (counted == null || elements.isEmpty()) {
      super.append(node, out);
      return;
    }
    List<Stmt> guarded = new ArrayList<>();
    Map<Type, Expr.Read> variables = new LinkedHashMap<>();
    for (Expr.Load element : elements) {
      variables.put(element.array().type(), locals.hold("element", element, guarded));
    }
    guarded.add(statement(new Replace(variables).statement(node)));
    for (Expr.Load element : elements) {
      guarded.add(
          store(
              element.array(),
              element.index(),
              requireNonNull(variables.get(element.array().type()))));
    }
    Set<Integer> kept = ArrayUse.parameters(elements.stream().map(Expr.Load::array));
    test = plan.ifDisjoint(test, kept, plan.use().touched());
    if (Nodes.any(counted.test, Expr.Load.class::isInstance)) {
      test = plan.ifDisjoint(test);
    }
    // Only a loop that runs has shown the index to be within its array.
    out.add(when(counted.test, guarded));
  }

  /**
   * The elements that are all that a loop touches of their arrays, as loads that can stand before
   * it.
   */
  private List<Expr.Load> elements(CountedLoop counted) {
    List<Expr.Load> found = new ArrayList<>();
    Set<Type> seen = new HashSet<>();
    for (Stmt statement : counted.loop.body()) {
      if (statement instanceof Stmt.Store store && seen.add(store.array().type())) {
        Expr.Load element = element(store, counted);
        if (element != null && isAlone(element, counted)) {
          found.add(element);
        }
      } else if (Labels.leaves(statement) || Nodes.any(statement, Stmt.Fault.class::isInstance)) {
        break;
      }
    }
    return found;
  }

  /**
   * Returns null unless an access is unchecked, and of the same element of a parameter in each
   * round.
   */
  private static Expr.@Nullable Load element(Node access, CountedLoop counted) {
    List<Node> parts = Nodes.children(access);
    Position check = access instanceof Stmt.Store s ? s.check() : ((Expr.Load) access).check();
    Expr array =
        parts.get(0) instanceof Expr.Load row
            ? element(row, counted)
            : counted.invariant((Expr) parts.get(0));
    Expr index = counted.invariant((Expr) parts.get(1));
    if (check != null || array == null || index == null) {
      return null;
    }
    ArrayType type = (ArrayType) array.type();
    return type.origins().size() == 1
            && type.origins().get(0) instanceof Origin.Argument
            && !type.isTracked()
        ? new Expr.Load(array, index, null)
        : null;
  }

  private boolean isAlone(Expr.Load element, CountedLoop counted) {
    Origin origin = ((ArrayType) element.array().type()).origins().get(0);
    Predicate<Node> touches =
        node ->
            (node instanceof Expr.Load
                    || node instanceof Stmt.Store
                    || node instanceof Expr.Intrinsic)
                && !Nodes.children(node).isEmpty()
                && ((Expr) Nodes.children(node).get(0)).type() instanceof ArrayType array
                && array.origins().contains(origin);
    Set<String> touching = Inline.holding(program, touches);
    return !Nodes.any(
        counted.loop,
        node ->
            node instanceof Expr.Call call
                ? touching.contains(call.function())
                : touches.test(node)
                    && (node instanceof Expr.Intrinsic || !element.equals(element(node, counted))));
  }

  /** Puts variables in the place of all accesses to some arrays. */
  private static final class Replace extends Rewriter {
    private final Map<Type, Expr.Read> variables;

    Replace(Map<Type, Expr.Read> variables) {
      this.variables = variables;
    }

    @Override
    public Expr expression(Expr node) {
      Expr variable = node instanceof Expr.Load e ? variables.get(e.array().type()) : null;
      return variable == null ? super.expression(node) : variable;
    }

    @Override
    public Stmt statement(Stmt node) {
      Expr.Read variable = node instanceof Stmt.Store s ? variables.get(s.array().type()) : null;
      return variable == null
          ? super.statement(node)
          : assign(variable, expression(((Stmt.Store) node).value()));
    }
  }
}
