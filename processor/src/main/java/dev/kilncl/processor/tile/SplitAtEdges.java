package dev.kilncl.processor.tile;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Index-set splitting: cuts a strip short where a clamp, a wrap or a guard on its index would part
 * its lanes. Up to there each is linear in the lane, and a stencil loads neighbouring elements.
 *
 * <p>A variable that moves with the lane then holds the first lane's value. Which variables do is
 * assumed, and the code is written again until no assumption fails.
 */
final class SplitAtEdges {
  private final Stmt givingUp;
  private final Locals locals;
  private final LaneValues values;
  private final Map<Variable, Integer> slopes = new HashMap<>();
  private final Set<Variable> varying = new HashSet<>();

  /** The loops, blocks and switches that lanes run differently. */
  private final Set<Label> parted = new HashSet<>();

  /** The blocks that a jump leaves after a store. */
  private final Set<Label> leftAfterStore = new HashSet<>();

  private boolean hasChanged;
  private boolean hasStored;

  SplitAtEdges(
      Variable index, LaneValues.Strip strip, Locals locals, Predicate<ArrayType> isInput) {
    this.locals = locals;
    givingUp = strip.givingUp();
    slopes.put(index, 1);
    values = new LaneValues(strip, locals, isInput, this::slope);
  }

  private @Nullable Integer slope(Variable variable) {
    return varying.contains(variable) ? null : slopes.getOrDefault(variable, 0);
  }

  /** Takes the code of a {@link LoopNest}, whose only effects are stores. */
  List<Stmt> run(List<Stmt> body) {
    values.assigned = Nodes.assigned(body);
    List<Stmt> code;
    do {
      hasChanged = false;
      hasStored = false;
      values.edges = 0;
      values.guards = 0;
      code = statements(body, false);
    } while (hasChanged);
    return code;
  }

  boolean hasEdges() {
    return values.edges > 0;
  }

  boolean hasGuards() {
    return values.guards > 0;
  }

  private List<Stmt> statements(List<Stmt> list, boolean isParted) {
    List<Stmt> out = new ArrayList<>();
    list.forEach(statement -> append(statement, isParted, out));
    return out;
  }

  private void append(Stmt node, boolean around, List<Stmt> out) {
    Label label = Labels.of(node);
    boolean isParted = around || parted.contains(label);
    List<Stmt> cuts = isParted || hasStored ? null : out;
    values.isConditional = isParted;
    if (label != null && Labels.isJump(node)) {
      hasChanged |= around && parted.add(label);
      if (hasStored) {
        leftAfterStore.add(label);
      }
      hasStored = false;
      out.add(node);
    } else if (node instanceof Stmt.Declare s) {
      out.add(new Stmt.Declare(s.variable(), set(s.variable(), s.value(), around, cuts, true)));
    } else if (node instanceof Stmt.Assign s) {
      Expr value = set(s.variable(), s.value(), around, cuts, false);
      out.add(value == null ? givingUp : new Stmt.Assign(s.variable(), value));
    } else if (node instanceof Stmt.If s) {
      LaneValues.Value condition = values.of(s.condition(), cuts);
      boolean before = hasStored;
      List<Stmt> whenTrue = statements(s.whenTrue(), isParted || !condition.isFixed());
      boolean inFirst = hasStored;
      hasStored = before;
      List<Stmt> whenFalse = statements(s.whenFalse(), isParted || !condition.isFixed());
      hasStored |= inFirst;
      out.add(new Stmt.If(condition.each(), whenTrue, whenFalse));
    } else if (node instanceof Stmt.Loop s) {
      out.add(loop(cuts == null ? s : withBoundBefore(s, out), isParted));
    } else if (node instanceof Stmt.Block s) {
      List<Stmt> body = statements(s.body(), isParted);
      hasStored |= leftAfterStore.contains(s.label());
      out.addAll(Labels.isTarget(s) ? List.of(new Stmt.Block(s.label(), body)) : body);
    } else if (node instanceof Stmt.Switch s) {
      Expr selector = selector(s.selector(), s.label(), cuts);
      boolean stores = hasStored || Nodes.any(s, Stmt.Store.class::isInstance);
      List<Stmt.Case> cases = new ArrayList<>();
      for (Stmt.Case choice : s.cases()) {
        hasStored = stores;
        cases.add(
            new Stmt.Case(choice.keys(), choice.isDefault(), statements(choice.body(), isParted)));
      }
      hasStored = stores;
      out.add(new Stmt.Switch(s.label(), selector, cases));
    } else {
      out.add(values.each(node, cuts));
      hasStored |= node instanceof Stmt.Store;
    }
  }

  /** Computes a bound such as {@code min(i + radius, last)} once, where a cut has room. */
  private Stmt.Loop withBoundBefore(Stmt.Loop loop, List<Stmt> out) {
    Set<Variable> assigned = Nodes.assigned(List.of(loop));
    if (!loop.testsFirst()
        || !(loop.test() instanceof Expr.Operation test && test.operator().isComparison())
        || Exprs.isLeaf(test.right())
        || Nodes.any(
            test.right(), part -> !Exprs.isPure(part) || assigned.contains(Nodes.variable(part)))) {
      return loop;
    }
    Variable bound = locals.variable("bound", test.right().type());
    append(new Stmt.Declare(bound, test.right()), false, out);
    Expr plain = Exprs.apply(test.operator(), test.left(), new Expr.Read(bound));
    return new Stmt.Loop(loop.label(), true, plain, loop.body(), loop.update());
  }

  /** Neither the test nor the update has room for a cut. */
  private Stmt loop(Stmt.Loop node, boolean isParted) {
    boolean stores = hasStored || Nodes.any(node, Stmt.Store.class::isInstance);
    Expr test = selector(node.test(), node.label(), null);
    hasStored = stores;
    List<Stmt> body = statements(node.body(), isParted);
    hasStored = true;
    List<Stmt> update = statements(node.update(), isParted);
    hasStored = stores;
    return new Stmt.Loop(node.label(), node.testsFirst(), test, body, update);
  }

  private Expr selector(Expr node, Label label, @Nullable List<Stmt> cuts) {
    LaneValues.Value value = values.of(node, cuts);
    hasChanged |= !value.isFixed() && parted.add(label);
    return value.each();
  }

  /**
   * Returns what a variable is to hold. Where an assignment is the clamp itself, as in {@code if (x
   * < 0) x = 0}, returns null.
   */
  private @Nullable Expr set(
      Variable variable,
      @Nullable Expr node,
      boolean isParted,
      @Nullable List<Stmt> cuts,
      boolean isDeclaration) {
    hasChanged |= isParted && varying.add(variable) && !isDeclaration;
    if (node == null) {
      return null;
    }
    LaneValues.Value value = values.of(node, cuts);
    Integer assumed = slope(variable);
    if (assumed == null) {
      return value.each();
    }
    value = values.exact(value, cuts);
    int order = Integer.compare(LaneValues.rank(value.slope()), LaneValues.rank(assumed));
    if (value.first() != null && order > 0) {
      slopes.put(variable, value.slope());
      hasChanged |= !isDeclaration;
    } else if (value.first() != null && order < 0 && !isDeclaration && cuts != null) {
      values.edges++;
      return null;
    } else if (value.first() == null || value.slope() != assumed) {
      varying.add(variable);
      hasChanged |= !isDeclaration;
      return value.each();
    }
    return value.first();
  }
}
