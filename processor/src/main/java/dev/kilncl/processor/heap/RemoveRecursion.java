package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.GREATER_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.LESS_OR_EQUAL;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.advance;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one loop of functions that call each other. A call saves the live variables in arrays and
 * starts the next round at its callee. A return starts one that skips ahead to that call.
 *
 * <p>The starts of the functions and the calls are numbered in their order. {@code next} is the
 * number to skip to, or 0 once the round has got there.
 */
final class RemoveRecursion {
  private static final Expr RUNNING = Constant.of(0);

  private final Locals locals = new Locals();
  private final int depth;
  private final Position position;
  private final @Nullable Unwinding unwinding;
  private final Map<String, Function> members = new LinkedHashMap<>();
  private final Map<String, Integer> starts = new HashMap<>();

  /** The calls that are followed by more than a return. */
  private final IdentityHashMap<Stmt, Integer> calls = new IdentityHashMap<>();

  private final Set<Stmt> lastCalls = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Stmt, List<Variable>> saved = new IdentityHashMap<>();
  private final Map<Variable, Expr> stacks = new HashMap<>();
  private final Map<Type, Variable> results = new HashMap<>();
  private final List<Stmt> declarations = new ArrayList<>();
  private final Label machine = locals.label("calls");
  private final Expr.Read next = new Expr.Read(locals.variable("next", Primitive.INT));
  private final Expr.Read top = new Expr.Read(locals.variable("depth", Primitive.INT));
  private final Variable returns = locals.variable("returns", Primitive.INT);
  private int numbers;

  private RemoveRecursion(int depth, Position position, @Nullable Unwinding unwinding) {
    this.depth = depth;
    this.position = position;
    this.unwinding = unwinding;
  }

  /**
   * Each call among the members must be a statement of its own. The result stands for the first.
   */
  static Function run(Function first, List<Function> members, Typed typed, int depth) {
    Unwinding unwinding = Unwinding.of(members, typed);
    RemoveRecursion pass = new RemoveRecursion(depth, first.position(), unwinding);
    for (Function given : members) {
      Function member =
          SinkReturns.run(unwinding == null ? CatchExceptions.run(given) : unwinding.apply(given));
      pass.members.put(
          member.id(),
          new Rename(pass.locals, member.parameters(), member.body()).withParameters(member));
    }
    return pass.write(requireNonNull(pass.members.get(first.id())));
  }

  private Function write(Function first) {
    for (Function member : members.values()) {
      starts.put(member.id(), ++numbers);
      number(member.body(), member.result());
      Liveness liveness =
          new Liveness(
              member.body(),
              variable -> variable.number() >= 0 && !isConstant(variable, member),
              calls::containsKey);
      Nodes.find(Stmt.class, member.body()).stream()
          .filter(calls::containsKey)
          .forEach(call -> saved.put(call, liveness.after(call)));
      member.parameters().stream()
          .filter(parameter -> !member.id().equals(first.id()))
          .forEach(this::declare);
    }
    List<Stmt> round = List.of();
    for (Function member : members.values()) {
      Expr start = Constant.of(requireNonNull(starts.get(member.id())));
      List<Stmt> body =
          new ArrayList<>(List.of(when(op(next, EQUAL, start), List.of(assign(next, RUNNING)))));
      body.addAll(resumable(member.body()));
      leave(body);
      round =
          round.isEmpty()
              ? body
              : List.of(new Stmt.If(op(next, GREATER_OR_EQUAL, start), body, round));
    }
    Expr result = first.result() == Primitive.VOID ? null : new Expr.Read(result(first.result()));
    List<Stmt> body = new ArrayList<>(declarations);
    body.add(new Stmt.Declare(top.variable(), Constant.of(0)));
    body.add(
        new Stmt.Declare(next.variable(), Constant.of(requireNonNull(starts.get(first.id())))));
    body.add(new Stmt.Loop(machine, true, Constant.TRUE, round, List.of()));
    if (unwinding != null) {
      body.add(0, new Stmt.Declare(unwinding.pending.variable(), unwinding.none()));
      body.addAll(unwinding.rethrow(first.id(), locals));
    }
    body.add(new Stmt.Return(result));
    Function whole = first.withBody(List.copyOf(body));
    return unwinding == null
        ? whole
        : new Rename(new Locals(), whole.parameters(), whole.body()).withParameters(whole);
  }

  private Expr.@Nullable Call callIn(Stmt statement) {
    Expr value =
        statement instanceof Stmt.Declare s
            ? s.value()
            : statement instanceof Stmt.Evaluate s ? s.value() : null;
    return value instanceof Expr.Call call && members.containsKey(call.function()) ? call : null;
  }

  /** The call's own type may be wider, since it was assumed before the callee's was known. */
  private Type resultOf(Expr.Call call) {
    return requireNonNull(members.get(call.function())).result();
  }

  /** Whether a parameter gets no other value than its own in any call. */
  private boolean isConstant(Variable variable, Function owner) {
    int p = owner.parameters().indexOf(variable);
    return p >= 0
        && !Nodes.assigned(owner.body()).contains(variable)
        && members.values().stream()
            .flatMap(member -> Nodes.find(Expr.Call.class, member.body()).stream())
            .allMatch(
                call ->
                    !call.function().equals(owner.id())
                        || Nodes.isRead(call.arguments().get(p), variable));
  }

  private void number(List<Stmt> code, Type result) {
    List<Stmt> steps =
        code.stream()
            .filter(
                step ->
                    !(step instanceof Stmt.Line)
                        && (unwinding == null || !unwinding.passesOn(step)))
            .toList();
    for (int i = 0; i < steps.size(); i++) {
      Stmt step = steps.get(i);
      Stmt following = i + 1 < steps.size() ? steps.get(i + 1) : null;
      Expr.Call call = callIn(step);
      if (call != null) {
        boolean isReturned =
            step instanceof Stmt.Declare s
                && new Stmt.Return(new Expr.Read(s.variable())).equals(following);
        if (resultOf(call).equals(result) && (isReturned || Shorthand.RETURN.equals(following))) {
          lastCalls.add(step);
        } else {
          calls.put(step, ++numbers);
        }
      } else {
        lists(step).forEach(inner -> number(inner, result));
      }
    }
  }

  private static List<List<Stmt>> lists(Stmt node) {
    if (node instanceof Stmt.If s) {
      return List.of(s.whenTrue(), s.whenFalse());
    } else if (node instanceof Stmt.Switch s) {
      return s.cases().stream().map(Stmt.Case::body).toList();
    }
    return node instanceof Stmt.Loop s
        ? List.of(s.body())
        : node instanceof Stmt.Block s ? List.of(s.body()) : List.of();
  }

  /** The greatest number of a call in some code, or 0. */
  private int lastIn(List<Stmt> code) {
    return Nodes.find(Stmt.class, code).stream()
        .mapToInt(statement -> calls.getOrDefault(statement, 0))
        .max()
        .orElse(0);
  }

  private void declare(Variable variable) {
    declarations.add(new Stmt.Declare(variable, new Expr.Undefined(variable.type())));
  }

  private Variable result(Type type) {
    if (!results.containsKey(type)) {
      results.put(type, locals.variable("result", type));
      declare(results.get(type));
    }
    return results.get(type);
  }

  /** Code that a round may enter at one of its calls. Its variables outlive the rounds. */
  private List<Stmt> resumable(List<Stmt> code) {
    if (lastIn(code) == 0) {
      return new Leaving().statements(code);
    }
    List<Stmt> out = new ArrayList<>();
    List<Stmt> skipped = new ArrayList<>();
    int last = code.size() - 1;
    while (lastIn(code.subList(last, last + 1)) == 0) {
      last--;
    }
    for (Stmt statement : code.subList(0, last + 1)) {
      int end = lastIn(List.of(statement));
      if (end == 0 && statement instanceof Stmt.Declare s) {
        hoist(s, skipped);
      } else if (end == 0) {
        skipped.addAll(new Leaving().statements(List.of(statement)));
      } else if (calls.containsKey(statement)) {
        call(statement, skipped);
        flush(skipped, out);
        out.add(when(op(next, EQUAL, end), resume(statement)));
      } else {
        flush(skipped, out);
        out.add(when(op(next, LESS_OR_EQUAL, end), List.of(compound(statement))));
      }
    }
    out.addAll(new Leaving().statements(code.subList(last + 1, code.size())));
    return out;
  }

  private void flush(List<Stmt> skipped, List<Stmt> out) {
    if (!skipped.isEmpty()) {
      out.add(when(op(next, EQUAL, RUNNING), List.copyOf(skipped)));
      skipped.clear();
    }
  }

  /** What makes an object stays the whole value of a declaration. */
  private void hoist(Stmt.Declare node, List<Stmt> out) {
    declare(node.variable());
    Expr value = node.value();
    if (value != null && Unnest.isStep(value)) {
      value = locals.hold(node.variable().name(), value, out);
    }
    out.add(
        new Stmt.Assign(
            node.variable(), value == null ? new Expr.Undefined(node.variable().type()) : value));
  }

  private Stmt compound(Stmt node) {
    Expr isRunning = op(next, EQUAL, RUNNING);
    if (node instanceof Stmt.If s) {
      Expr takesFirst = op(next, LESS_OR_EQUAL, lastIn(s.whenTrue()));
      return new Stmt.If(
          Exprs.conditional(isRunning, s.condition(), takesFirst),
          resumable(s.whenTrue()),
          resumable(s.whenFalse()));
    } else if (node instanceof Stmt.Loop s) {
      return new Stmt.Loop(
          s.label(),
          s.testsFirst(),
          Exprs.or(Exprs.not(isRunning), s.test()),
          resumable(s.body()),
          s.update());
    } else if (node instanceof Stmt.Block s) {
      return new Stmt.Block(s.label(), resumable(s.body()));
    }
    Stmt.Switch choice = (Stmt.Switch) node;
    Set<Integer> keys = new HashSet<>();
    choice.cases().forEach(each -> keys.addAll(each.keys()));
    int unused =
        IntStream.iterate(0, key -> key + 1)
            .filter(key -> !keys.contains(key))
            .findFirst()
            .orElseThrow();
    Expr key = Constant.of(unused);
    List<Stmt.Case> cases = new ArrayList<>();
    for (int i = choice.cases().size() - 1; i >= 0; i--) {
      Stmt.Case each = choice.cases().get(i);
      if (lastIn(each.body()) > 0) {
        Expr own = Constant.of(each.keys().isEmpty() ? unused : each.keys().get(0));
        key = Exprs.conditional(op(next, LESS_OR_EQUAL, lastIn(each.body())), own, key);
      }
      cases.add(0, new Stmt.Case(each.keys(), each.isDefault(), resumable(each.body())));
    }
    return new Stmt.Switch(
        choice.label(), Exprs.conditional(isRunning, choice.selector(), key), cases);
  }

  /** An element is never an array itself, which would be taken for a row. */
  private Expr stack(Variable variable) {
    Expr stack = stacks.get(variable);
    if (stack == null) {
      Type element =
          variable.type() instanceof ArrayType
              ? new RecordType("Saved", List.of(new RecordType.Component("array", variable.type())))
              : variable.type();
      stack =
          Slots.array(variable.name() + "_saved", element, depth, position, locals, declarations);
      stacks.put(variable, stack);
    }
    return stack;
  }

  private void call(Stmt statement, List<Stmt> out) {
    Expr.Call call = requireNonNull(callIn(statement));
    Function callee = requireNonNull(members.get(call.function()));
    List<Stmt> passing = new ArrayList<>();
    for (int p = 0; p < call.arguments().size(); p++) {
      Variable parameter = callee.parameters().get(p);
      if (!Nodes.isRead(call.arguments().get(p), parameter)) {
        passing.add(
            new Stmt.Assign(
                parameter, locals.hold(parameter.name(), call.arguments().get(p), out)));
      }
    }
    if (calls.containsKey(statement)) {
      String text = "Calls nest over " + depth + " deep. @Kernel(depth = n) allows more";
      Stmt overflow =
          new Stmt.Fault(Site.thrown(call.position(), StackOverflowError.class, text), List.of());
      out.add(when(op(top, EQUAL, depth), List.of(overflow)));
      for (Variable variable : requireNonNull(saved.get(statement))) {
        Expr stack = stack(variable);
        Type element = ((ArrayType) stack.type()).element();
        Expr value = new Expr.Read(variable);
        out.add(
            store(
                stack,
                top,
                element.equals(value.type())
                    ? value
                    : new Expr.Construct((RecordType) element, List.of(value))));
      }
      out.add(store(stack(returns), top, Constant.of(requireNonNull(calls.get(statement)))));
      out.add(advance(top, Constant.of(1)));
    }
    out.addAll(passing);
    out.add(assign(next, Constant.of(requireNonNull(starts.get(callee.id())))));
    out.add(new Stmt.Continue(machine));
  }

  private List<Stmt> resume(Stmt statement) {
    List<Stmt> out = new ArrayList<>(List.of(assign(next, RUNNING)));
    for (Variable variable : requireNonNull(saved.get(statement))) {
      Expr value = load(stack(variable), top);
      out.add(
          new Stmt.Assign(
              variable,
              value.type().equals(variable.type())
                  ? value
                  : new Expr.Field(variable.type(), value, 0)));
      if (References.isHeld(value.type())) {
        // The collector looks at all of the stack.
        out.add(store(stack(variable), top, Slots.zero(value.type(), position)));
      }
    }
    if (statement instanceof Stmt.Declare s) {
      declare(s.variable());
      Expr value = new Expr.Read(result(resultOf(requireNonNull(callIn(s)))));
      out.add(new Stmt.Assign(s.variable(), Exprs.view(value, s.variable().type(), position)));
    }
    return out;
  }

  private void leave(List<Stmt> out) {
    if (calls.isEmpty()) {
      out.add(new Stmt.Break(machine));
      return;
    }
    out.add(when(op(top, EQUAL, 0), List.of(new Stmt.Break(machine))));
    out.add(assign(top, op(top, SUBTRACT, 1)));
    out.add(assign(next, load(stack(returns), top)));
    out.add(new Stmt.Continue(machine));
  }

  /** Rewrites the returns and the last calls in code that no round enters in its middle. */
  private final class Leaving extends Rewriter {
    @Override
    public Expr expression(Expr node) {
      return node;
    }

    @Override
    public List<Stmt> statements(List<Stmt> code) {
      List<Stmt> out = new ArrayList<>();
      for (Stmt statement : code) {
        if (lastCalls.contains(statement)) {
          call(statement, out);
          break;
        } else if (statement instanceof Stmt.Return s) {
          if (s.value() != null) {
            out.add(new Stmt.Assign(result(s.value().type()), s.value()));
          }
          leave(out);
        } else {
          out.add(statement(statement));
        }
      }
      return out;
    }
  }
}
