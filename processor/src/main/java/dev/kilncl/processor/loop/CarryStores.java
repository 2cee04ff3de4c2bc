package dev.kilncl.processor.loop;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.dependence.Recurrence;
import dev.kilncl.processor.flatten.SequenceEffects;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Hands what a round stores to the next in a variable, where that would load it again. The rounds
 * then depend on each other only through variables, and a team can share them.
 */
public final class CarryStores extends Rewriter {
  private final Plan plan;
  private final Effects effects;
  private final IdentityHashMap<Stmt, Recurrence> recurrences = new IdentityHashMap<>();
  private Locals locals = new Locals();
  private Term test;

  private CarryStores(Plan plan, Plan.Version fast) {
    this.plan = plan;
    effects = Effects.of(fast.program());
    test = fast.test();
    Recurrence.find(plan.trace(fast.program()))
        .forEach(each -> recurrences.putIfAbsent(each.loop(), each));
  }

  public static Plan run(Plan plan) {
    return plan.restricts() ? plan.mapFast(fast -> carry(plan, fast)) : plan;
  }

  private static Plan.Version carry(Plan plan, Plan.Version fast) {
    if (!fast.program()
        .any(
            node ->
                node instanceof Stmt.Loop s
                    && !Collections.disjoint(
                        ArrayUse.loaded(s.body()), ArrayUse.stored(s.body())))) {
      return fast;
    }
    CarryStores pass = new CarryStores(plan, fast);
    Program carried =
        fast.program()
            .map(
                function -> {
                  pass.locals = new Locals(function);
                  return SequenceEffects.isDeep(function) ? function : pass.rewrite(function);
                });
    return fast.with(carried, null).when(pass.test);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
  protected void append(Stmt node, List<Stmt> out) {
    Recurrence recurrence = recurrences.get(node);
    CountedLoop counted =
        recurrence == null ? null : CountedLoop.of(recurrence.loop(), array -> false);
    Expr.Load first = recurrence == null || counted == null ? null : first(recurrence, counted);
    if (recurrence == null || counted == null || first == null) {
      super.append(node, out);
      return;
    }
    List<Stmt> guarded = new ArrayList<>();
    Expr.Read last = locals.hold("last", first, guarded);
    Stmt.Store store = (Stmt.Store) recurrence.store().node;
    guarded.add(
        new Rewriter() {
          @Override
          public Expr expression(Expr part) {
            return recurrence.loads().stream().anyMatch(load -> load.node == part)
                ? last
                : super.expression(part);
          }

          @Override
          protected void append(Stmt part, List<Stmt> list) {
            if (part == store) {
              list.add(assign(last, expression(store.value())));
              list.add(store(store.array(), store.index(), last));
            } else {
              super.append(part, list);
            }
          }
        }.statement(node));
    test = plan.terms().and(test, recurrence.test());
    test = plan.ifDisjoint(test, Set.of(recurrence.store().parameter()), plan.use().touched());
    out.add(when(counted.test, guarded));
  }

  /**
   * Returns the first round's load, as it can stand before the loop. Returns null unless every
   * round makes the store and that load, and nothing in the loop can fault.
   */
  @SuppressWarnings("ReferenceEquality") // Equal nodes may stand in several places.
  private Expr.@Nullable Load first(Recurrence recurrence, CountedLoop counted) {
    List<Stmt> body = counted.loop.body();
    Expr.Load load = (Expr.Load) recurrence.loads().get(0).node;
    Stmt.Store store = (Stmt.Store) recurrence.store().node;
    boolean isPlain =
        !Nodes.any(
            body,
            node ->
                node instanceof Stmt.Loop
                    || Labels.isJump(node)
                    || node instanceof Expr.Sequence
                    || effects.faults(node));
    Formulas formulas = new Formulas(body, variable -> true, variable -> true);
    Expr.Load first = (Expr.Load) formulas.expression(load);
    Predicate<Variable> isOutside =
        variable ->
            !counted.declared.containsKey(variable) && !Nodes.assigned(body).contains(variable);
    return isPlain
            && !((ArrayType) store.array().type()).isTracked()
            && body.stream().anyMatch(statement -> statement == store)
            && recurrence.loads().stream()
                .allMatch(each -> Nodes.any(body, node -> node == each.node))
            && !Nodes.any(store.index(), Expr.Load.class::isInstance)
            && Loads.certain(body).stream().anyMatch(certain -> certain == load)
            && Loads.isAddress(first.array(), isOutside)
            && Loads.isAddress(first.index(), isOutside)
        ? first
        : null;
  }
}
