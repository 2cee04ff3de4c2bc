package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel once on ranges in place of values, and notes for each check when it cannot fail.
 * Calls are followed. A loop's body is visited once, from a state that covers every iteration.
 */
final class BoundValues {
  private final Program program;
  private final Terms terms;
  private final Ranges ranges;
  private final Proofs proofs;
  private final Reaches reaches;
  private final Conditions conditions;
  private final Counters counters;
  private final Quotients quotients;

  private @Nullable BiConsumer<Expr, Range> observer;
  private Map<Label, State> breaks = new HashMap<>();
  private Map<Label, State> continues = new HashMap<>();
  private List<Value> results = new ArrayList<>();

  private BoundValues(Program program, Terms terms, Reaches reaches) {
    this.reaches = reaches;
    this.program = program;
    this.terms = terms;
    this.ranges = new Ranges(terms);
    this.proofs = new Proofs(terms);
    this.conditions = new Conditions(this, program, terms, ranges, proofs);
    this.quotients = new Quotients(this, terms, ranges, proofs);
    this.counters = new Counters(this, conditions, terms, ranges);
  }

  static Proofs run(Program program, List<Value> arguments, Terms terms, Reaches reaches) {
    BoundValues pass = new BoundValues(program, terms, reaches);
    pass.call(program.kernel(), arguments, terms.constant(1));
    return pass.proofs;
  }

  /** Tells the range of an expression at each visit that a launch may make. */
  static void observe(LinkedKernel kernel, Terms terms, BiConsumer<Expr, Range> observer) {
    BoundValues pass = new BoundValues(kernel.program(), terms, new Reaches(terms));
    pass.observer = observer;
    pass.call(kernel.program().kernel(), Arguments.of(kernel, terms), terms.constant(1));
  }

  private Value call(Function function, List<Value> arguments, Term reached) {
    Map<Label, State> outerBreaks = breaks;
    Map<Label, State> outerContinues = continues;
    List<Value> outerResults = results;
    breaks = new HashMap<>();
    continues = new HashMap<>();
    results = new ArrayList<>();
    State state = new State(reached);
    for (int i = 0; i < arguments.size(); i++) {
      state.variables.put(function.parameters().get(i), arguments.get(i));
    }
    execute(function.body(), state);
    Value result = results.stream().reduce(ranges::join).orElse(ranges.anyValue(function.result()));
    breaks = outerBreaks;
    continues = outerContinues;
    results = outerResults;
    return result;
  }

  private void execute(List<Stmt> statements, State state) {
    for (Stmt statement : statements) {
      execute(statement, state);
    }
  }

  private void execute(Stmt node, State state) {
    if (node instanceof Stmt.Declare s) {
      set(s.variable(), s.value(), state);
    } else if (node instanceof Stmt.Assign s) {
      set(s.variable(), s.value(), state);
    } else if (node instanceof Stmt.Store s) {
      evaluate(s.array(), state);
      Range index = range(s.index(), state);
      evaluate(s.value(), state);
      access(s, s.array(), index, 1, s.check() != null, state);
    } else if (node instanceof Stmt.Evaluate s) {
      evaluate(s.value(), state);
    } else if (node instanceof Stmt.If s) {
      Term before = state.reached;
      State otherwise = conditions.split(s.condition(), state);
      execute(s.whenTrue(), state);
      execute(s.whenFalse(), otherwise);
      merge(state, otherwise, before);
    } else if (node instanceof Stmt.Loop s) {
      loop(s, state);
    } else if (node instanceof Stmt.Block s) {
      execute(s.body(), state);
      land(breaks, s.label(), state);
    } else if (node instanceof Stmt.Switch s) {
      select(s, state);
    } else if (node instanceof Stmt.Break s) {
      jump(breaks, s.label(), state);
    } else if (node instanceof Stmt.Continue s) {
      jump(continues, s.label(), state);
    } else if (node instanceof Stmt.Return s) {
      Value value = s.value() == null ? null : evaluate(s.value(), state);
      if (value != null && !state.isDead()) {
        results.add(value);
      }
      state.reached = terms.constant(0);
    } else if (node instanceof Stmt.Fault s) {
      s.details().forEach(detail -> evaluate(detail, state));

      state.reached = terms.constant(0);
    } else if (node instanceof Stmt.Print s) {
      evaluate(s.arguments(), state);
    } else if (!(node instanceof Stmt.Line)) {
      throw Nodes.unexpected(node);
    }
  }

  private void set(Variable variable, @Nullable Expr value, State state) {
    state.assign(
        variable, value == null ? ranges.anyValue(variable.type()) : evaluate(value, state));
    if (value != null
        && variable.type() == Primitive.BOOLEAN
        && State.isFormula(value)
        && !Nodes.find(Expr.Read.class, value).contains(new Expr.Read(variable))) {
      state.definitions.put(variable, value);
    } else if (value instanceof Expr.Operation sum
        && sum.type().isDiscrete()
        && State.isFormula(value)
        // Evaluating a choice would split the state, and so narrow again.
        && !Nodes.any(value, Expr.Conditional.class::isInstance)) {
      State.Formula formula = State.Formula.of(value);
      if (!formula.reads().contains(variable)) {
        state.formulas.put(variable, formula);
      }
    }
  }

  /** Narrows the variables that were computed from one which a condition has just narrowed. */
  void narrowDependants(Variable narrowed, State state) {
    Set<Variable> changed = new HashSet<>(Set.of(narrowed));
    Variable whole = quotients.narrowWhole(narrowed, state);
    if (whole != null) {
      changed.add(whole);
    }
    state.formulas.forEach(
        (variable, formula) -> {
          if (!Collections.disjoint(changed, formula.reads())
              && state.variables.get(variable) instanceof Range old
              && !old.isExact()
              && !variable.equals(narrowed)) {
            Range fresh = proofs.tentatively(() -> range(formula.value(), state));
            state.variables.put(variable, ranges.meet(old, fresh));
            changed.add(variable);
          }
        });
  }

  /** Joins the two sides of a choice. If both go on, the old condition is the shorter term. */
  private void merge(State state, State other, Term before) {
    boolean both = !state.isDead() && !other.isDead();
    state.join(other, terms, ranges);
    if (both) {
      state.reached = before;
    }
  }

  private void jump(Map<Label, State> jumps, Label label, State state) {
    jumps.computeIfAbsent(label, unused -> new State(terms.constant(0))).join(state, terms, ranges);
    state.reached = terms.constant(0);
  }

  private void land(Map<Label, State> jumps, Label label, State state) {
    State arriving = jumps.remove(label);
    if (arriving != null) {
      state.join(arriving, terms, ranges);
    }
  }

  private void loop(Stmt.Loop loop, State state) {
    Term before = state.reached;
    List<Counters.Counter> found = proofs.tentatively(() -> counters.enter(loop, state));
    State exit = new State(terms.constant(0));
    if (loop.testsFirst()) {
      exit = conditions.split(loop.test(), state);
      found.forEach(counter -> counters.align(counter, state));
    }
    execute(loop.body(), state);
    land(continues, loop.label(), state);
    execute(loop.update(), state);
    if (!loop.testsFirst()) {
      exit = conditions.split(loop.test(), state);
    }
    state.become(exit);
    land(breaks, loop.label(), state);
    if (!state.isDead()) {
      state.reached = before;
    }
  }

  private void select(Stmt.Switch node, State state) {
    Range selector = range(node.selector(), state);
    State entry = state.copy();
    state.reached = terms.constant(0);
    for (Stmt.Case choice : node.cases()) {
      if (choice.isDefault()) {
        state.join(entry, terms, ranges);
      }
      for (int key : choice.keys()) {
        State taken = entry.copy();
        conditions.restrict(node.selector(), selector, Range.exactly(terms.constant(key)), taken);
        state.join(taken, terms, ranges);
      }
      execute(choice.body(), state);
    }
    if (node.cases().stream().noneMatch(Stmt.Case::isDefault)) {
      state.join(entry, terms, ranges);
    }
    land(breaks, node.label(), state);
  }

  Range range(Expr discrete, State state) {
    return (Range) evaluate(discrete, state);
  }

  Value evaluate(Expr node, State state) {
    Value value = bound(node, state);
    if (observer != null
        && value instanceof Range range
        && !proofs.isTentative()
        && !state.isDead()) {
      observer.accept(node, range);
    }
    return value;
  }

  private Value bound(Expr node, State state) {
    if (node instanceof Expr.Constant e) {
      return e.type().isDiscrete()
          ? Range.exactly(terms.constant(e.bits()))
          : Value.Unknown.UNKNOWN;
    } else if (node instanceof Expr.Read e) {
      return state.variables.getOrDefault(e.variable(), ranges.anyValue(e.type()));
    } else if (node instanceof Expr.Convert e) {
      return evaluate(e.operand(), state) instanceof Range operand && e.type().isDiscrete()
          ? ranges.convert(operand, e.operand().primitive(), e.type())
          : ranges.anyValue(e.type(), Check.Reason.FLOATING);
    } else if (node instanceof Expr.Operation e) {
      return narrowed(e, operate(e, state), state);
    } else if (node instanceof Expr.Field e) {
      return narrowed(
          e,
          evaluate(e.record(), state) instanceof Value.Parts record
              ? record.components().get(e.index())
              : ranges.anyValue(e.type()),
          state);
    } else if (node instanceof Expr.Construct e) {
      return new Value.Parts(evaluate(e.components(), state));
    } else if (node instanceof Expr.View e) {
      return evaluate(e.operand(), state);
    } else if (node instanceof Expr.NewArray e) {
      evaluate(e.elements(), state);
      return Value.Unknown.UNKNOWN;
    } else if (node instanceof Expr.Table
        || node instanceof Expr.Asserting
        || node instanceof Expr.Undefined) {
      return ranges.anyValue(node.type());
    } else if (node instanceof Expr.NonZero e) {
      Range divisor = range(e.divisor(), state);
      Term safe = terms.or(terms.le(1, divisor.low()), terms.le(divisor.high(), -1));
      proofs.note(e, state, safe, divisor);
      return ranges.without(divisor, terms.constant(0));
    } else if (node instanceof Expr.Conditional e) {
      return choose(e, state);
    } else if (node instanceof Expr.Load e) {
      evaluate(e.array(), state);
      Range index = range(e.index(), state);
      access(e, e.array(), index, 1, e.check() != null, state);
      return ranges.anyValue(e.type(), Check.Reason.ELEMENT);
    } else if (node instanceof Expr.Within e) {
      Range index = range(e.index(), state);
      access(e, e.array(), index, e.span(), true, state);
      return index;
    } else if (node instanceof Expr.Intrinsic e) {
      List<Value> operands = evaluate(e.operands(), state);
      if (e.builtin().kind() == Builtin.Kind.ATOMIC) {
        access(e.operands().get(1), e.operands().get(0), (Range) operands.get(1), 1, false, state);
      }
      return ranges.anyValue(e.type(), Check.Reason.INTRINSIC);
    } else if (node instanceof Expr.Length e) {
      evaluate(e.array(), state);
      return length(e.array());
    } else if (node instanceof Expr.Call e) {
      List<Value> arguments = evaluate(e.arguments(), state);
      return proofs.isFarFetched()
          ? ranges.anyValue(e.type())
          : call(program.callee(e), arguments, state.reached);
    } else if (node instanceof Expr.Sequence e) {
      execute(e.statements(), state);
      return evaluate(e.value(), state);
    }
    throw Nodes.unexpected(node);
  }

  private Value narrowed(Expr formula, Value value, State state) {
    Range known = state.bounds.isEmpty() ? null : state.bounds.get(formula);
    return known == null ? value : ranges.meet((Range) value, known);
  }

  private List<Value> evaluate(List<Expr> nodes, State state) {
    List<Value> values = new ArrayList<>();
    nodes.forEach(node -> values.add(evaluate(node, state)));
    return values;
  }

  private Value choose(Expr.Conditional node, State state) {
    Term before = state.reached;
    State otherwise = conditions.split(node.condition(), state);
    Value first = evaluate(node.whenTrue(), state);
    Value second = evaluate(node.whenFalse(), otherwise);
    Value value = state.isDead() ? second : otherwise.isDead() ? first : ranges.join(first, second);
    merge(state, otherwise, before);
    return value;
  }

  private Value operate(Expr.Operation node, State state) {
    List<Value> operands = evaluate(node.operands(), state);
    Primitive type = node.type();
    if (type == Primitive.BOOLEAN
        || type != node.left().type()
        || !(operands.get(0) instanceof Range a)
        || !(operands.get(operands.size() - 1) instanceof Range b)) {
      return ranges.anyValue(type);
    }
    Operator operator = node.operator();
    Range exact = ranges.unwrapped(operator, a, b);
    if (exact == null) {
      Range result = ranges.apply(operator, type, a, b);
      if (operator == Operator.DIVIDE || operator == Operator.REMAINDER) {
        // Only a divisor of -1 can overflow.
        proofs.note(node, state, terms.le(0, b.low()), b);
        return result.from(new Range.Source(node));
      }
      return result;
    }
    if (operator == Operator.SUBTRACT) {
      Range rest = quotients.remainder(node, a, state);
      if (rest != null) {
        return rest;
      }
      exact = conditions.difference(node, exact, state);
    }
    Term fits = ranges.fits(exact, type);
    proofs.note(node, state, fits, exact);
    // The host can wrap a value that is the same throughout the launch.
    boolean isKnown = type == Primitive.INT && exact.isExact();
    Range result =
        isKnown ? Range.exactly(terms.wrap(exact.low())) : ranges.when(fits, exact, type);
    return result.from(new Range.Source(node, a, b));
  }

  private void access(
      Node node, Expr array, Range index, int span, boolean isChecked, State state) {
    if (!proofs.isTentative()) {
      reaches.note(node, array, index, span, state);
    }
    if (isChecked) {
      Term last = terms.add(length(array).low(), -span);
      Term below =
          span == 1 && isTested(node, array, state)
              ? terms.constant(1)
              : terms.le(index.high(), last);
      proofs.note(node, state, terms.and(terms.le(0, index.low()), below), index);
    }
  }

  /** Whether an access is under {@code k < a.length}, which holds whichever array {@code a} is. */
  private static boolean isTested(Node access, Expr array, State state) {
    return !state.orders.isEmpty()
        && array instanceof Expr.Read
        && Nodes.children(access).get(1) instanceof Expr.Read index
        && state.orders.contains(new State.Order(index, new Expr.Length(array), true))
        && Nodes.assigned(List.of(access)).isEmpty();
  }

  private Range length(Expr array) {
    Range unknown = new Range(terms.constant(0), terms.constant(Integer.MAX_VALUE), true, false);
    return (Range)
        ((ArrayType) array.type())
            .origins().stream()
                .<Value>map(origin -> Range.exactly(terms.length(origin)))
                .reduce(ranges::join)
                .orElse(unknown);
  }
}
