package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Types one copy of a function: widens each variable's type by all that is assigned to it, until
 * nothing changes. Where a value goes to a place of a wider type, it gets a {@code View}. Code that
 * constants or types keep a kernel from is dropped unseen.
 */
final class InferTypes extends Rewriter {
  private final Body body;
  private final Function function;
  private final ResolveOperations operations;
  private final @Nullable Type wanted;
  private final Map<Integer, Type> types = new HashMap<>();

  /** The variables whose types this round has relied on. */
  private final Set<Integer> used = new HashSet<>();

  private Type result;
  private boolean changed;
  private boolean hasReturned;

  /** The result has the wanted type, if there is one. */
  InferTypes(Body body, List<Type> arguments, @Nullable Type wanted) {
    this.body = body;
    this.wanted = wanted;
    function = body.function;
    operations = new ResolveOperations(body, this);
    result = wanted != null ? wanted : start(function.result());
    for (int i = 0; i < arguments.size(); i++) {
      types.put(function.parameters().get(i).number(), arguments.get(i));
    }
  }

  private static Type start(Type declared) {
    return declared instanceof Primitive ? declared : OpenType.UNKNOWN;
  }

  Function solve() {
    List<Stmt> typed;
    int rounds = 0;
    do {
      if (++rounds > Link.MAX_CALL_DEPTH) {
        throw new Refusal(
            Code.DYNAMIC, "The types in this method never settle", function.position());
      }
      changed = false;
      hasReturned = false;
      used.clear();
      body.restart();
      typed = statements(function.body());
    } while (changed);
    List<Variable> parameters = function.parameters().stream().map(this::variable).toList();
    return new Function(function.id(), function.position(), parameters, result, typed);
  }

  @Override
  protected Variable variable(Variable variable) {
    used.add(variable.number());
    Type type = types.get(variable.number());
    return new Variable(
        variable.number(), variable.name(), type == null ? start(variable.type()) : type);
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.Conditional e) {
      Expr condition = expression(e.condition());
      Constant known = body.constants.of(condition);
      return known != null
          ? expression(known.bits() != 0 ? e.whenTrue() : e.whenFalse())
          : fit(
              body.attempt(
                  () ->
                      body.conditional(
                          condition, expression(e.whenTrue()), expression(e.whenFalse()))),
              e.type());
    } else if (!ResolveOperations.handles(node)) {
      return super.expression(node);
    }
    Expr resolved = body.attempt(() -> operations.resolve(node));
    body.copies.link.effort.spend(resolved.type().alternatives().size());
    return fit(resolved, node.type());
  }

  /** The JVM has one instruction for the elements of {@code byte[]} and {@code boolean[]}. */
  private Expr fit(Expr value, Type declared) {
    if (!(declared instanceof Primitive) || value.type() == declared) {
      return value;
    } else if (declared == Primitive.VOID || !(value.type() instanceof Primitive)) {
      return new Expr.Sequence(List.of(new Stmt.Evaluate(value)), Exprs.zero(declared));
    }
    return Exprs.convert(Exprs.promote(value), declared);
  }

  @Override
  public List<Stmt> statements(List<Stmt> statements) {
    List<Stmt> out = new ArrayList<>();
    addAll(statements, out);
    return List.copyOf(out);
  }

  /** Returns whether control may get past them. */
  private boolean addAll(List<Stmt> statements, List<Stmt> out) {
    for (Stmt statement : statements) {
      if (!add(statement, out)) {
        return false;
      }
    }
    return true;
  }

  private boolean add(Stmt node, List<Stmt> out) {
    if (node instanceof Stmt.If s) {
      return branch(s, out);
    } else if (node instanceof Stmt.Switch s) {
      select(s, out);
      return true;
    } else if (node instanceof Stmt.Block s) {
      List<Stmt> inside = new ArrayList<>();
      boolean completes = addAll(s.body(), inside);
      Stmt.Block block = new Stmt.Block(s.label(), List.copyOf(inside));
      out.add(block);
      return completes || Labels.isTarget(block);
    } else if (node instanceof Stmt.Fault s) {
      out.add(new Throws(body).raise(s.site(), List.of()));
      return false;
    } else if (node instanceof Stmt.Evaluate s && Nodes.is(s.value(), ObjectOp.Plain.UNREACHABLE)) {
      return false;
    }
    out.add(statement(node));
    return !Labels.isJump(node)
        && !(node instanceof Stmt.Evaluate s && Nodes.is(s.value(), ObjectOp.Plain.THROW));
  }

  private boolean branch(Stmt.If node, List<Stmt> out) {
    Expr condition = expression(node.condition());
    Constant known =
        body.constants.of(condition instanceof Expr.Sequence e ? e.value() : condition);
    if (known != null) {
      out.addAll(condition instanceof Expr.Sequence e ? e.statements() : List.of());
      return addAll(known.bits() != 0 ? node.whenTrue() : node.whenFalse(), out);
    }
    List<Stmt> first = new ArrayList<>();
    List<Stmt> second = new ArrayList<>();
    boolean completes = addAll(node.whenTrue(), first);
    completes |= addAll(node.whenFalse(), second);
    out.add(new Stmt.If(condition, List.copyOf(first), List.copyOf(second)));
    return completes;
  }

  private void select(Stmt.Switch node, List<Stmt> out) {
    Expr selector = expression(node.selector());
    Constant known = body.constants.of(selector);
    Integer key = known == null ? null : (int) known.bits();
    boolean isListed = key != null && node.cases().stream().anyMatch(c -> c.keys().contains(key));
    List<Stmt.Case> cases = new ArrayList<>();
    boolean isFallenInto = false;
    for (Stmt.Case choice : node.cases()) {
      if (key == null
          || isFallenInto
          || (isListed ? choice.keys().contains(key) : choice.isDefault())) {
        List<Stmt> inside = new ArrayList<>();
        isFallenInto = addAll(choice.body(), inside);
        cases.add(new Stmt.Case(choice.keys(), choice.isDefault(), List.copyOf(inside)));
      }
    }
    out.add(
        key == null
            ? new Stmt.Switch(node.label(), selector, List.copyOf(cases))
            : new Stmt.Block(
                node.label(), cases.stream().flatMap(choice -> choice.body().stream()).toList()));
  }

  @Override
  public Stmt statement(Stmt node) {
    if (node instanceof Stmt.Line s) {
      body.line = s.position();
    } else if (node instanceof Stmt.Declare s && s.value() != null) {
      Expr value = assigned(s.variable(), expression(s.value()));
      Stmt.Declare typed = new Stmt.Declare(variable(s.variable()), value);
      body.constants.note(typed);
      return typed;
    } else if (node instanceof Stmt.Assign s) {
      Expr value = assigned(s.variable(), expression(s.value()));
      return new Stmt.Assign(variable(s.variable()), value);
    } else if (node instanceof Stmt.Store s) {
      return Elements.statement(body.attempt(() -> operations.store(s)));
    } else if (node instanceof Stmt.Evaluate s) {
      Expr value = expression(s.value());
      return value.type() == Primitive.VOID ? Elements.statement(value) : new Stmt.Evaluate(value);
    } else if (node instanceof Stmt.Return s && s.value() != null) {
      return new Stmt.Return(returned(expression(s.value())));
    }
    return super.statement(node);
  }

  private Expr returned(Expr value) {
    if (wanted != null) {
      return Exprs.view(
          body.attempt(() -> new Fields(body).toValue(value, wanted, body.line)),
          wanted,
          body.line);
    }
    Type wider = result.join(value.type());
    if (wider == OpenType.CONFLICT) {
      return Exprs.view(conflict(), result, body.line);
    }
    // Earlier returns have the old type.
    changed |= hasReturned && !wider.equals(result);
    hasReturned = true;
    result = wider;
    return Exprs.view(value, result, body.line);
  }

  private Expr assigned(Variable variable, Expr value) {
    Type type = types.getOrDefault(variable.number(), start(variable.type()));
    Type wider = type.join(value.type());
    if (wider == OpenType.CONFLICT) {
      return Exprs.view(conflict(), type, body.line);
    }
    changed |= used.contains(variable.number()) && !wider.equals(type);
    types.put(variable.number(), wider);
    return Exprs.view(value, wider, body.line);
  }

  private Expr conflict() {
    return body.refuse(
        new Problem(Code.DYNAMIC, "This can be arrays of different primitives", body.line));
  }
}
