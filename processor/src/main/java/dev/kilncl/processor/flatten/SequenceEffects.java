package dev.kilncl.processor.flatten;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves everything that has an effect or can fault into statements of its own, in Java's order,
 * since C evaluates operands in any order. That gives the {@linkplain Form#FLAT flat form}.
 */
public final class SequenceEffects {
  /** Deeper expressions are cut up, to stay far from the limit of drivers' parsers. */
  private static final int MAX_DEPTH = 24;

  /** Drivers' parsers give up at 256 levels of brackets. */
  private static final int MAX_NESTING = 200;

  private final Effects effects;
  private final Locals locals;

  /** For loops whose body became a block, that block. */
  private final Map<Label, Label> bodies = new HashMap<>();

  private final Set<String> held;

  private int depth;

  private SequenceEffects(Effects effects, Set<String> held, Function function) {
    this.held = held;
    this.effects = effects;
    this.locals = new Locals(function);
  }

  public static Program run(Program program) {
    return run(program, Set.of());
  }

  /** Also treats the calls of some functions as effects, so that they can be inlined. */
  static Program run(Program program, Set<String> held) {
    Effects effects = Effects.of(program);
    return program.map(f -> new SequenceEffects(effects, held, f).flatten(f));
  }

  private Function flatten(Function function) {
    List<Stmt> body = flatten(function.body());
    if (nesting(body) > MAX_NESTING) {
      throw new Refusal(
          Code.TOO_LARGE,
          "With its checks, this method has blocks over " + MAX_NESTING + " levels deep",
          function.position());
    }
    return function.withBody(body);
  }

  /** Whether a function is so near the limit of nesting that no optional pass may add to it. */
  public static boolean isDeep(Function function) {
    return nesting(function.body()) > MAX_NESTING / 4;
  }

  private static int nesting(List<? extends Node> nodes) {
    int deepest = 0;
    for (Node node : nodes) {
      if (node instanceof Stmt) {
        deepest =
            Math.max(deepest, nesting(Nodes.children(node)) + (node instanceof Stmt.Block ? 0 : 1));
      }
    }
    return deepest;
  }

  private List<Stmt> flatten(List<Stmt> statements) {
    List<Stmt> out = new ArrayList<>();
    statements.forEach(statement -> flatten(statement, out));
    return out;
  }

  private void flatten(Stmt node, List<Stmt> out) {
    if (node instanceof Stmt.Declare s && s.value() != null) {
      out.add(new Stmt.Declare(s.variable(), whole(s.value(), out)));
    } else if (node instanceof Stmt.Evaluate s) {
      Expr value = whole(s.value(), out);
      if (value instanceof Expr.NewArray array && array.type().isShared()) {
        locals.hold("unused", value, out);
      } else if (!(value instanceof Expr.NewArray) && hasEffect(value)) {
        out.add(new Stmt.Evaluate(value));
      }
    } else if (node instanceof Stmt.Store s) {
      List<Expr> parts = operands(List.of(s.array(), s.index(), s.value()), out);
      Expr.Load element = checked(parts.get(0), parts.get(1), s.check(), out);
      out.add(new Stmt.Store(element.array(), element.index(), parts.get(2), null));
    } else if (node instanceof Stmt.If s) {
      out.add(new Stmt.If(pure(s.condition(), out), flatten(s.whenTrue()), flatten(s.whenFalse())));
    } else if (node instanceof Stmt.Loop s) {
      out.add(loop(s));
    } else if (node instanceof Stmt.Block s) {
      out.add(new Stmt.Block(s.label(), flatten(s.body())));
    } else if (node instanceof Stmt.Switch s) {
      Expr selector = pure(s.selector(), out);
      List<Stmt.Case> cases =
          s.cases().stream()
              .map(c -> new Stmt.Case(c.keys(), c.isDefault(), flatten(c.body())))
              .toList();
      out.add(new Stmt.Switch(s.label(), selector, cases));
    } else if (node instanceof Stmt.Continue s && bodies.containsKey(s.label())) {
      out.add(new Stmt.Break(bodies.get(s.label())));
    } else {
      out.add(pureOperands(node, out).statement(node));
    }
  }

  private Stmt loop(Stmt.Loop loop) {
    List<Stmt> testing = new ArrayList<>();
    Expr test = pure(loop.test(), testing);
    List<Stmt> update = flatten(loop.update());
    boolean plainUpdate = update.stream().allMatch(Stmt.Assign.class::isInstance);
    boolean testsInside = !testing.isEmpty();
    if (testsInside) {
      Stmt leave = new Stmt.Break(loop.label());
      testing.add(new Stmt.If(Exprs.apply(Operator.NOT, test), List.of(leave), List.of()));
      test = Expr.Constant.TRUE;
    }
    List<Stmt> tail = new ArrayList<>(plainUpdate ? List.of() : update);
    List<Stmt> body = new ArrayList<>();
    (loop.testsFirst() ? body : tail).addAll(testing);
    if (tail.isEmpty()) {
      body.addAll(flatten(loop.body()));
    } else {
      Label block = locals.label("body");
      bodies.put(loop.label(), block);
      body.add(new Stmt.Block(block, flatten(loop.body())));
      body.addAll(tail);
    }
    return new Stmt.Loop(
        loop.label(),
        loop.testsFirst() || testsInside,
        test,
        body,
        plainUpdate ? update : List.of());
  }

  /** Flattens an expression down to one that is pure. */
  private Expr pure(Expr node, List<Stmt> out) {
    depth++;
    Expr value = whole(node, out);
    boolean tooDeep = depth-- % MAX_DEPTH == 0 && !Exprs.isLeaf(value);
    return hasEffect(value) || tooDeep ? locals.hold(nameFor(value), value, out) : value;
  }

  private static String nameFor(Expr value) {
    return value instanceof Expr.Call
        ? "result"
        : value instanceof Expr.NewArray ? "array" : "value";
  }

  private boolean hasEffect(Expr value) {
    return effects.faults(value)
        || effects.writes(value)
        || value instanceof Expr.NewArray
        || (value instanceof Expr.Call call && held.contains(call.function()));
  }

  /** A quick look for the usual arithmetic and unchecked loads, with so many levels of operands. */
  private static boolean isPlain(Expr node, int levels) {
    if (node instanceof Expr.Operation e) {
      for (int i = 0; i < e.operands().size(); i++) {
        if (levels == 0 || !isPlain(e.operands().get(i), levels - 1)) {
          return false;
        }
      }
      return true;
    } else if (node instanceof Expr.Load e) {
      return e.check() == null
          && levels > 0
          && isPlain(e.array(), levels - 1)
          && isPlain(e.index(), levels - 1);
    }
    return node instanceof Expr.Read
        || node instanceof Expr.Constant
        || node instanceof Expr.BuildValue;
  }

  /** Flattens an expression down to one that is pure, or a call with pure arguments. */
  private Expr whole(Expr node, List<Stmt> out) {
    if (isPlain(node, MAX_DEPTH - 1 - depth % MAX_DEPTH)) {
      return node;
    } else if (node instanceof Expr.Sequence e) {
      e.statements().forEach(statement -> flatten(statement, out));
      return whole(e.value(), out);
    } else if (node instanceof Expr.NonZero e) {
      Expr divisor = leaf("divisor", pure(e.divisor(), out), out);
      Expr zero = new Expr.Constant(divisor.primitive(), 0);
      out.add(check(Exprs.apply(Operator.EQUAL, divisor, zero), e.site()));
      return divisor instanceof Expr.Constant ? locals.hold("divisor", divisor, out) : divisor;
    } else if (node instanceof Expr.Load e) {
      List<Expr> parts = operands(List.of(e.array(), e.index()), out);
      return checked(parts.get(0), parts.get(1), e.check(), out);
    } else if (node instanceof Expr.Within e) {
      return within(e, out);
    } else if (node instanceof Expr.Conditional e) {
      return conditional(e, out);
    }
    return pureOperands(node, out).expression(node);
  }

  private Expr conditional(Expr.Conditional node, List<Stmt> out) {
    Expr condition = pure(node.condition(), out);
    List<Stmt> first = new ArrayList<>();
    List<Stmt> second = new ArrayList<>();
    Expr whenTrue = pure(node.whenTrue(), first);
    Expr whenFalse = pure(node.whenFalse(), second);
    if (first.isEmpty() && second.isEmpty()) {
      return new Expr.Conditional(node.type(), condition, whenTrue, whenFalse);
    }
    Variable chosen = locals.variable("chosen", node.type());
    first.add(new Stmt.Assign(chosen, whenTrue));
    second.add(new Stmt.Assign(chosen, whenFalse));
    out.add(new Stmt.Declare(chosen, null));
    out.add(new Stmt.If(condition, first, second));
    return new Expr.Read(chosen);
  }

  /** Flattens a node's operands, and returns what copies the node with them. */
  private Rewriter pureOperands(Node node, List<Stmt> out) {
    List<Expr> children = new ArrayList<>();
    for (Node child : Nodes.children(node)) {
      children.add((Expr) child);
    }
    Iterator<Expr> operands = operands(children, out).iterator();
    return new Rewriter() {
      @Override
      public Expr expression(Expr child) {
        return child == node ? super.expression(child) : operands.next();
      }
    };
  }

  /** Flattens operands in order, and holds those that the statements of later ones could change. */
  private List<Expr> operands(List<Expr> nodes, List<Stmt> out) {
    List<List<Stmt>> preludes = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (Expr node : nodes) {
      List<Stmt> prelude = new ArrayList<>();
      values.add(pure(node, prelude));
      preludes.add(prelude);
    }
    for (int i = 0; i < values.size(); i++) {
      out.addAll(preludes.get(i));
      List<Stmt> later = new ArrayList<>();
      for (int next = i + 1; next < values.size(); next++) {
        later.addAll(preludes.get(next));
      }
      if (!later.isEmpty() && changes(later, values.get(i))) {
        values.set(i, locals.hold("operand", values.get(i), out));
      }
    }
    return values;
  }

  private boolean changes(List<Stmt> statements, Expr value) {
    Set<Variable> assigned = Nodes.assigned(statements);
    boolean writes = Nodes.any(statements, effects::writes);
    return Nodes.any(
        value,
        part ->
            part instanceof Expr.Read read
                ? assigned.contains(read.variable())
                : writes
                    && (part instanceof Expr.Load
                        || part instanceof Expr.Call
                        || part instanceof Expr.Intrinsic));
  }

  /** Checks an access. Its index is read once, since another work-item may change memory. */
  private Expr.Load checked(Expr array, Expr index, @Nullable Position check, List<Stmt> out) {
    if (check == null) {
      return new Expr.Load(array, index, null);
    }
    Expr.Load element = new Expr.Load(leaf("array", array, out), leaf("index", index, out), null);
    List<Expr> details = List.of(element.index(), new Expr.Length(element.array()));
    Expr outside = Exprs.apply(Operator.IS_OUTSIDE, Primitive.BOOLEAN, details);
    out.add(check(outside, new Site.BadIndex(check), details.toArray(Expr[]::new)));
    return element;
  }

  /** Names the first bad index, as the accesses to single elements in Java do. */
  private Expr within(Expr.Within node, List<Stmt> out) {
    Expr index = checked(node.array(), pure(node.index(), out), node.check(), out).index();
    if (node.span() > 1) {
      Expr length = new Expr.Length(node.array());
      Expr room =
          new Expr.Operation(Operator.SUBTRACT, Primitive.INT, List.of(length, index), true);
      out.add(
          check(
              Exprs.apply(Operator.LESS, room, Expr.Constant.of(node.span())),
              new Site.BadIndex(node.check()),
              length,
              length));
    }
    return index;
  }

  private Expr leaf(String name, Expr value, List<Stmt> out) {
    return Exprs.isLeaf(value) ? value : locals.hold(name, value, out);
  }

  private static Stmt check(Expr failure, Site site, Expr... details) {
    return new Stmt.If(failure, List.of(new Stmt.Fault(site, List.of(details))), List.of());
  }
}
