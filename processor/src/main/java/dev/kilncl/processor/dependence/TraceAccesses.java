package dev.kilncl.processor.dependence;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel once on symbols. Calls are followed. A loop's body is visited once, in a round that
 * stands for all.
 */
public final class TraceAccesses {
  /** What a return aims at. */
  private static final Label END = new Label(-1, "end");

  /** One call of a function. */
  private static final class Frame {
    final Set<Variable> reassigned;
    final Variable result;
    final Map<Variable, Symbol> fixed = new HashMap<>();
    final Map<Label, List<State>> breaks = new LinkedHashMap<>();
    final Map<Label, List<State>> continues = new LinkedHashMap<>();

    Frame(Function function) {
      reassigned = Nodes.assigned(function.body());
      result = new Variable(-1, "result", function.result());
    }
  }

  private final Program program;
  private final Trace trace;
  private final Symbols symbols;
  private final Set<Integer> written;
  private final Symbol zero;
  private List<Position> calls = List.of();
  private Position line;
  private Frame frame;

  private TraceAccesses(LinkedKernel kernel, ArrayUse use, Terms terms) {
    program = kernel.program();
    trace = new Trace(kernel, terms);
    symbols = trace.symbols;
    written = use.written();
    zero = symbols.constant(Primitive.INT, 0);
    line = program.kernel().position();
    frame = new Frame(program.kernel());
  }

  public static Trace run(LinkedKernel kernel, ArrayUse use, Terms terms) {
    TraceAccesses pass = new TraceAccesses(kernel, use, terms);
    State state = new State(new Place(List.of(), List.of()), new HashMap<>());
    pass.use(pass.call(kernel.program().kernel(), pass.trace.space.arguments, state), state);
    return pass.trace;
  }

  private Symbol call(Function function, List<Symbol> arguments, State caller) {
    Frame outer = frame;
    frame = new Frame(function);
    State state = new State(caller.place, new HashMap<>());
    for (int i = 0; i < arguments.size(); i++) {
      set(function.parameters().get(i), arguments.get(i), state);
    }
    execute(function.body(), state);
    land(frame.breaks, END, state);
    Symbol result = state.isLive() ? state.variables.get(frame.result) : null;
    frame = outer;
    return result == null ? symbols.unknown(function.result(), List.of()) : result;
  }

  private void set(Variable variable, Symbol value, State state) {
    (frame.reassigned.contains(variable) ? state.variables : frame.fixed).put(variable, value);
  }

  private Symbol use(Symbol value, State state) {
    trace.uses.add(new Trace.Use(value, state.place));
    return value;
  }

  private void execute(List<Stmt> statements, State state) {
    for (int i = 0; i < statements.size() && state.isLive(); i++) {
      execute(statements.get(i), state);
    }
  }

  private void execute(Stmt node, State state) {
    if (node instanceof Stmt.Line s) {
      line = s.position();
    } else if (node instanceof Stmt.Declare s) {
      Type type = s.variable().type();
      Expr value = s.value();
      set(
          s.variable(),
          value == null ? symbols.unknown(type, List.of()) : evaluate(value, state),
          state);
    } else if (node instanceof Stmt.Assign s) {
      set(s.variable(), evaluate(s.value(), state), state);
    } else if (node instanceof Stmt.Store s) {
      Position at = s.check() == null ? line : s.check();
      Symbol start = evaluate(s.array(), state);
      Symbol index = evaluate(s.index(), state);
      Symbol value = evaluate(s.value(), state);
      check(s, s.check(), s.array().type(), index, 1, state);
      if (!note(s, s.array(), start, index, value, at, state)) {
        use(value, state);
      }
    } else if (node instanceof Stmt.Evaluate s) {
      evaluate(s.value(), state);
    } else if (node instanceof Stmt.If s) {
      State otherwise = split(test(s.condition(), state), state);
      execute(s.whenTrue(), state);
      execute(s.whenFalse(), otherwise);
      state.join(otherwise, symbols);
    } else if (node instanceof Stmt.Loop s) {
      loop(s, state);
    } else if (node instanceof Stmt.Block s) {
      execute(s.body(), state);
      land(frame.breaks, s.label(), state);
    } else if (node instanceof Stmt.Switch s) {
      select(s, state);
    } else if (node instanceof Stmt.Break s) {
      jump(frame.breaks, s.label(), state);
    } else if (node instanceof Stmt.Continue s) {
      jump(frame.continues, s.label(), state);
    } else if (node instanceof Stmt.Return s) {
      if (s.value() != null) {
        state.variables.put(frame.result, evaluate(s.value(), state));
      }
      jump(frame.breaks, END, state);
    } else {
      for (Node child : Nodes.children(node)) {
        use(evaluate((Expr) child, state), state);
      }
      state.hasFaulted = node instanceof Stmt.Fault;
    }
  }

  private Symbol test(Expr condition, State state) {
    return use(evaluate(condition, state), state);
  }

  /** Narrows a state to where a condition holds, and returns the state where it does not. */
  private State split(Symbol condition, State state) {
    State otherwise =
        state.where(
            condition.isConstant()
                ? symbols.constant(Primitive.BOOLEAN, condition.is(0) ? 1 : 0)
                : symbols.not(condition));
    state.place = state.place.where(condition);
    state.hasLeft |= condition.is(0);
    return otherwise;
  }

  private void jump(Map<Label, List<State>> jumps, Label label, State state) {
    State copy = new State(state.place, new HashMap<>(state.variables));
    jumps.computeIfAbsent(label, unused -> new ArrayList<>()).add(copy);
    state.hasLeft = true;
  }

  /** The latest jump joins first, since it shares most of its guard with the way straight on. */
  private void land(Map<Label, List<State>> jumps, Label label, State state) {
    List<State> arriving = jumps.remove(label);
    for (int i = arriving == null ? -1 : arriving.size() - 1; arriving != null && i >= 0; i--) {
      state.join(arriving.get(i), symbols);
    }
  }

  private void select(Stmt.Switch node, State state) {
    Symbol selector = use(evaluate(node.selector(), state), state);
    List<Symbol> matches = new ArrayList<>();
    Symbol any = symbols.constant(Primitive.BOOLEAN, 0);
    for (Stmt.Case choice : node.cases()) {
      Symbol match = symbols.constant(Primitive.BOOLEAN, 0);
      for (int key : choice.keys()) {
        Symbol constant = symbols.constant(Primitive.INT, key);
        match = symbols.either(match, symbols.apply(Operator.EQUAL, selector, constant));
      }
      matches.add(match);
      any = symbols.either(any, match);
    }
    Place before = state.place;
    State entry = state.where(symbols.constant(Primitive.BOOLEAN, 1));
    State unmatched = entry.where(symbols.not(any));
    state.hasLeft = true;
    for (int c = 0; c < matches.size(); c++) {
      state.join(entry.where(matches.get(c)), symbols);
      if (node.cases().get(c).isDefault()) {
        state.join(unmatched, symbols);
        unmatched.hasLeft = true;
      }
      execute(node.cases().get(c).body(), state);
    }
    state.join(unmatched, symbols);
    land(frame.breaks, node.label(), state);
    if (!Labels.leaves(node)) {
      state.place = before;
    }
  }

  private void loop(Stmt.Loop loop, State state) {
    Place before = state.place;
    int depth = ++symbols.depth;
    Loop visit =
        new Loop(
            loop,
            symbols.coordinate(
                Primitive.INT, trace.space.coordinates.size() + depth - 1, Space.FARTHEST, depth));
    Map<Variable, Symbol> after = new HashMap<>(state.variables);
    Map<Variable, Symbol> carried = new LinkedHashMap<>();
    for (Variable variable : Nodes.assigned(List.of(loop))) {
      Symbol first = state.variables.get(variable);
      if (first != null) {
        carried.put(variable, symbols.carried(first));
      }
    }
    state.variables.putAll(carried);
    state.place = before.in(visit);
    trace.loops.add(visit);
    List<State> exits = new ArrayList<>();
    Symbol test = loop.testsFirst() ? test(loop.test(), state) : null;
    if (test != null) {
      exits.add(split(test, state));
    }
    execute(loop.body(), state);
    land(frame.continues, loop.label(), state);
    execute(loop.update(), state);
    if (test == null && state.isLive()) {
      exits.add(split(test(loop.test(), state), state));
    }
    if (state.isLive()) {
      visit.passed = state.place.literals();
      carried.forEach(
          (v, start) -> visit.resolve(start, state.variables.getOrDefault(v, zero), symbols));
      exits.add(state);
    }
    if (test != null && !Labels.endsEarly(loop) && Nodes.assigned(List.of(loop.test())).isEmpty()) {
      visit.endsBy(test);
    }
    exits.addAll(frame.breaks.getOrDefault(loop.label(), List.of()));
    frame.breaks.remove(loop.label());
    symbols.depth--;
    carried.forEach(
        (variable, start) -> after.put(variable, last(variable, start, visit, exits, before)));
    state.become(new State(leave(before, carried.keySet()), after));
  }

  private Symbol last(
      Variable variable, Symbol start, Loop visit, List<State> exits, Place before) {
    Symbol known = visit.last(start, symbols);
    if (known != null) {
      return known;
    }
    List<Symbol> values = new ArrayList<>();
    for (State exit : exits) {
      values.add(exit.variables.getOrDefault(variable, zero));
    }
    Symbol last = symbols.unknown(start.type, values);
    // What a round leaves may be what a use in the next has seen.
    trace.uses.add(new Trace.Use(last, before.where(unknownCondition())));
    return last;
  }

  /** Brings the jumps out of a loop to its outside, and returns the place after it. */
  private Place leave(Place before, Set<Variable> assigned) {
    Place after = before;
    for (Map<Label, List<State>> jumps : List.of(frame.breaks, frame.continues)) {
      for (List<State> states : jumps.values()) {
        for (State jump : states) {
          if (jump.place.loops().size() > before.loops().size()) {
            Symbol isTaken = unknownCondition();
            jump.place = after.where(isTaken);
            after = after.where(symbols.not(isTaken));
            jump.variables.replaceAll(
                (variable, value) ->
                    assigned.contains(variable) || value.depth > before.loops().size()
                        ? symbols.unknown(value.type, List.of(value))
                        : value);
          }
        }
      }
    }
    return after;
  }

  private Symbol unknownCondition() {
    return symbols.unknown(Primitive.BOOLEAN, List.of());
  }

  private List<Symbol> evaluate(List<Expr> nodes, State state) {
    List<Symbol> values = new ArrayList<>(nodes.size());
    for (Expr node : nodes) {
      values.add(evaluate(node, state));
    }
    return values;
  }

  /** An array stands for the number of its first element, which only a row's is not 0. */
  private Symbol evaluate(Expr node, State state) {
    Symbol value = compute(node, state);
    boolean isWhole =
        node.type() instanceof ArrayType array
            && array.origins().size() == 1
            && array.origins().get(0) instanceof Origin.Argument argument
            && argument.level() == 0;
    return isWhole ? zero : value;
  }

  private Symbol compute(Expr node, State state) {
    if (node instanceof Expr.Read e) {
      Symbol value = state.variables.getOrDefault(e.variable(), frame.fixed.get(e.variable()));
      trace.keepsConditions |= e.type() == Primitive.BOOLEAN && value != null && value.varies;
      return value == null ? symbols.unknown(e.type(), List.of()) : value;
    } else if (node instanceof Expr.Constant e) {
      return e.type().isDiscrete()
          ? symbols.constant(e.type(), e.bits())
          : symbols.function(e.type(), e.bits(), List.of());
    } else if (node instanceof Expr.Operation e) {
      List<Symbol> operands = evaluate(e.operands(), state);
      if (e.operator().divides()) {
        trace.divisions.add(new Trace.Division(e, operands.get(0), operands.get(1)));
      }
      return symbols.apply(e.operator(), e.type(), operands);
    } else if (node instanceof Expr.Load e) {
      return load(e, state);
    } else if (node instanceof Expr.Convert e) {
      return symbols.convert(e.type(), evaluate(e.operand(), state));
    } else if (node instanceof Expr.Conditional e) {
      Symbol condition = test(e.condition(), state);
      Place before = state.place;
      State otherwise = split(condition, state);
      Symbol whenTrue = state.isLive() ? evaluate(e.whenTrue(), state) : zero;
      Symbol whenFalse = otherwise.isLive() ? evaluate(e.whenFalse(), otherwise) : zero;
      state.join(otherwise, symbols);
      state.place = before;
      return symbols.choose(condition, whenTrue, whenFalse);
    } else if (node instanceof Expr.Call e) {
      List<Symbol> arguments = evaluate(e.arguments(), state);
      List<Position> outer = calls;
      Position at = line;
      calls = new ArrayList<>(outer);
      calls.add(0, e.position());
      Symbol result = call(program.callee(e), arguments, state);
      trace.keepsConditions |= e.type() == Primitive.BOOLEAN;
      calls = outer;
      line = at;
      return result;
    } else if (node instanceof Expr.Sequence e) {
      execute(e.statements(), state);
      return state.isLive() ? evaluate(e.value(), state) : symbols.unknown(e.type(), List.of());
    } else if (node instanceof Expr.Length e) {
      evaluate(e.array(), state);
      return length(e.array().type());
    } else if (node instanceof Expr.Field e) {
      return symbols.component(e.type(), evaluate(e.record(), state), e.index());
    } else if (node instanceof Expr.Construct e) {
      return symbols.record(e.type(), evaluate(e.components(), state));
    } else if (node instanceof Expr.View e) {
      return evaluate(e.operand(), state);
    } else if (node instanceof Expr.NonZero e) {
      return use(evaluate(e.divisor(), state), state);
    } else if (node instanceof Expr.Within e) {
      Symbol index = use(evaluate(e.index(), state), state);
      check(e, e.check(), e.array().type(), index, e.span(), state);
      return index;
    }
    return other(node, state);
  }

  /** An intrinsic, a new array, a table or an assertion's status. */
  private Symbol other(Expr node, State state) {
    List<Symbol> operands = new ArrayList<>();
    for (Node child : Nodes.children(node)) {
      operands.add(use(evaluate((Expr) child, state), state));
    }
    Symbol result =
        node.type() instanceof ArrayType ? zero : symbols.unknown(node.type(), List.of());
    if (node instanceof Expr.Intrinsic e) {
      if (e.builtin().readsArray() || e.builtin().writesArray()) {
        Symbol value =
            e.builtin() == Builtin.LOAD
                ? result
                : e.builtin() == Builtin.STORE ? operands.get(2) : zero;
        note(e, e.operands().get(0), operands.get(0), operands.get(1), value, e.position(), state);
      }
      if (e.builtin().isCollective()) {
        trace.barriers.add(trace.accesses.size());
      }
    }
    return result;
  }

  private Symbol load(Expr.Load node, State state) {
    Symbol start = evaluate(node.array(), state);
    Symbol index = evaluate(node.index(), state);
    Symbol element = symbols.apply(Operator.ADD, start, index);
    ArrayType array = (ArrayType) node.array().type();
    Symbol value;
    if (node.type() instanceof ArrayType row) {
      value = symbols.apply(Operator.MULTIPLY, element, length(row));
      trace.rows.put(value, new Trace.Row(start, index, length(array)));
    } else {
      value = symbols.element(node.type(), isConstant(array) ? array : null, element);
    }
    check(node, node.check(), array, index, 1, state);
    note(
        node, node.array(), start, index, value, node.check() == null ? line : node.check(), state);
    return value;
  }

  /** Whether it is one array, which the kernel does not write. */
  private boolean isConstant(ArrayType array) {
    Origin origin = array.origins().size() == 1 ? array.origins().get(0) : null;
    return origin instanceof Origin.Argument argument
        ? !written.contains(argument.parameter())
        : origin instanceof Origin.Fixed fixed && fixed.isTable();
  }

  private Symbol length(Type array) {
    List<Origin> origins = ((ArrayType) array).origins();
    return origins.size() == 1
        ? symbols.known(Primitive.INT, symbols.terms.length(origins.get(0)))
        : symbols.unknown(Primitive.INT, List.of());
  }

  private void check(
      Node node, @Nullable Position check, Type array, Symbol index, int span, State state) {
    if (check != null) {
      trace.checks.add(new Trace.Check(node, index, span, length(array), state.place));
    }
  }

  /** Adds an access to the trace, unless only its work-item can see the array. */
  private boolean note(
      Node node, Expr array, Symbol start, Symbol index, Symbol value, Position at, State state) {
    ArrayType type = (ArrayType) array.type();
    Symbol element = use(symbols.apply(Operator.ADD, start, index), state);
    for (Origin origin : type.origins()) {
      if (!(origin instanceof Origin.Fixed)) {
        Access.Source source = new Access.Source(at, calls);
        trace.accesses.add(
            new Access(
                trace.accesses.size(), node, type, index, element, value, state.place, source));
        return true;
      }
    }
    return false;
  }
}
