package dev.kilncl.processor.prove;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists a kernel's array accesses by how they depend on its indices. Calls are followed. */
final class TraceAccesses {
  /** One load or store, inside so many loops. */
  record Access(ArrayType array, Affine index, boolean isStore, int loopDepth) {}

  /**
   * What the walk found.
   *
   * @param certain the stores, at exact indices, that every work-item makes unless it faults
   * @param races the updates of an element whose index leaves out one of the kernel's
   */
  record Trace(List<Access> accesses, Set<Access> certain, List<Problem> races) {}

  /** Stands for a factor that is known only on the device. */
  private static final long LARGE_STRIDE = 1021;

  /** One call of a function. */
  private static final class Frame {
    final Map<Variable, Affine> variables = new HashMap<>();
    final Set<Variable> reassigned;
    final List<Affine> results = new ArrayList<>();
    final List<Set<Access>> exits = new ArrayList<>();

    Frame(Function function) {
      reassigned = Nodes.assigned(function.body());
    }

    void define(Variable variable, Affine value) {
      variables.put(variable, reassigned.contains(variable) ? value.inexact() : value);
    }
  }

  private final Program program;
  private final Terms terms;
  private final int indexCount;
  private final Affine unknown;
  private final List<Access> accesses = new ArrayList<>();

  /** The stores made on every path to here. */
  private Set<Access> stored = new LinkedHashSet<>();

  private final Set<Problem> races = new LinkedHashSet<>();
  private final Deque<Position> calls = new ArrayDeque<>();
  private Position line;

  /** Whether a test such as {@code i == 0} may have left only some work-items. */
  private boolean picksItems;

  private int loopDepth;

  private TraceAccesses(Program program, int indexCount, Terms terms) {
    this.program = program;
    this.terms = terms;
    this.indexCount = indexCount;
    this.line = program.kernel().position();
    this.unknown = uniform(terms.constant(0)).inexact();
  }

  static Trace run(LinkedKernel linked, Terms terms) {
    Program program = linked.program();
    KernelSpec kernel = linked.spec();
    TraceAccesses pass = new TraceAccesses(program, kernel.indexCount(), terms);
    List<Affine> arguments = new ArrayList<>();
    for (Variable parameter : linked.declaration().parameters()) {
      int p = arguments.size();
      if (p < kernel.indexCount()) {
        List<Term> strides =
            IntStream.range(0, kernel.indexCount())
                .mapToObj(k -> terms.constant(k == p ? 1 : 0))
                .toList();
        arguments.add(new Affine(terms.constant(0), strides, true));
      } else if (parameter.type() instanceof Primitive type && type.isDiscrete()) {
        arguments.add(pass.uniform(terms.scalar(p, type)));
      } else {
        arguments.add(pass.unknown);
      }
    }
    pass.call(program.kernel(), arguments);
    return new Trace(pass.accesses, pass.stored, List.copyOf(pass.races));
  }

  private Affine uniform(Term value) {
    return new Affine(terms.wrap(value), Collections.nCopies(indexCount, terms.constant(0)), true);
  }

  private Affine call(Function function, List<Affine> arguments) {
    Frame frame = new Frame(function);
    for (int i = 0; i < arguments.size(); i++) {
      frame.define(function.parameters().get(i), arguments.get(i));
    }
    walk(function.body(), frame);
    frame.exits.forEach(exit -> stored.retainAll(exit));
    return frame.results.size() == 1 ? frame.results.get(0) : likeliest(frame.results);
  }

  private void walk(List<? extends Node> nodes, Frame frame) {
    for (Node node : nodes) {
      if (node instanceof Expr expression) {
        evaluate(expression, frame);
      } else {
        walk((Stmt) node, frame);
      }
    }
  }

  /** Walks code that may not run, or not to its end, and returns the stores if it does. */
  private Set<Access> branch(Runnable code) {
    Set<Access> before = stored;
    stored = new LinkedHashSet<>(before);
    code.run();
    Set<Access> after = stored;
    stored = before;
    return after;
  }

  private void walk(Stmt node, Frame frame) {
    if (node instanceof Stmt.Line s) {
      line = s.position();
    } else if (node instanceof Stmt.Declare s) {
      frame.define(s.variable(), s.value() == null ? unknown : evaluate(s.value(), frame));
    } else if (node instanceof Stmt.Store s) {
      store(s, frame);
    } else if (node instanceof Stmt.If s) {
      evaluate(s.condition(), frame);
      Set<Access> first = branch(() -> walk(s.whenTrue(), frame));
      Set<Access> second = branch(() -> walk(s.whenFalse(), frame));
      // A side that returns has handed in its stores, and does not get past the statement.
      if (returns(s.whenTrue())) {
        stored = second;
      } else {
        stored = first;
        if (!returns(s.whenFalse())) {
          stored.retainAll(second);
        }
      }
    } else if (node instanceof Stmt.Loop s) {
      loopDepth++;
      Stream.of(List.of(s.test()), s.body(), s.update())
          .forEach(part -> branch(() -> walk(part, frame)));
      loopDepth--;
    } else if (node instanceof Stmt.Switch s) {
      Affine selector = evaluate(s.selector(), frame);
      picksItems |= selector.isExact() && !selector.isUniform();
      s.cases().forEach(choice -> branch(() -> walk(choice.body(), frame)));
    } else if (node instanceof Stmt.Block s
        && Nodes.find(Stmt.Break.class, s).contains(new Stmt.Break(s.label()))) {
      branch(() -> walk(s.body(), frame));
    } else if (node instanceof Stmt.Return s) {
      frame.results.add(s.value() == null ? unknown : evaluate(s.value(), frame));
      frame.exits.add(new HashSet<>(stored));
    } else {
      walk(Nodes.children(node), frame);
    }
  }

  private void store(Stmt.Store node, Frame frame) {
    Position at = line;
    evaluate(node.array(), frame);
    Affine index = evaluate(node.index(), frame);
    int before = accesses.size();
    evaluate(node.value(), frame);
    ArrayType array = (ArrayType) node.array().type();
    if (!picksItems
        && index.isExact()
        && index.strides().stream().anyMatch(stride -> stride.is(0))
        && array.origins().stream().allMatch(o -> o instanceof Origin.Argument a && a.level() == 0)
        && array.origins().size() == 1
        && accesses
            .subList(before, accesses.size())
            .contains(new Access(array, index, false, loopDepth))) {
      String text = "Several work-items update this element at once, so updates get lost";
      races.add(new Problem(Code.RACE, text, at).calledFrom(calls));
    }
    Access store = new Access(array, index, true, loopDepth);
    add(store);
    if (index.isExact()) {
      stored.add(store);
    }
  }

  /** Local arrays and tables say nothing about how a kernel walks memory. */
  private void add(Access access) {
    if (access.array().origins().stream().anyMatch(Origin.Argument.class::isInstance)) {
      accesses.add(access);
    }
  }

  private static boolean returns(List<Stmt> statements) {
    return !statements.isEmpty() && statements.get(statements.size() - 1) instanceof Stmt.Return;
  }

  private Affine evaluate(Expr node, Frame frame) {
    if (node instanceof Expr.Constant e) {
      return e.type().isDiscrete() ? uniform(terms.constant(e.bits())) : unknown;
    } else if (node instanceof Expr.Read e) {
      return frame.variables.getOrDefault(e.variable(), unknown);
    } else if (node instanceof Expr.Convert e) {
      Affine operand = evaluate(e.operand(), frame);
      return e.type().isDiscrete() && e.type().bytes() >= Integer.BYTES
          ? operand
          : operand.inexact();
    } else if (node instanceof Expr.Operation e) {
      List<Affine> operands = evaluate(e.operands(), frame);
      picksItems |=
          (e.operator() == Operator.EQUAL
                  || e.operator() == Operator.NOT_EQUAL
                  || (e.operator().isComparison()
                      && e.operands().stream()
                          .anyMatch(o -> o instanceof Expr.Constant c && c.bits() <= 1)))
              && operands.stream().allMatch(Affine::isExact)
              && !operands.stream().allMatch(Affine::isUniform);
      Affine result = operate(e.operator(), operands);
      return e.type().isFloating() ? result.inexact() : result;
    } else if (node instanceof Expr.Conditional e) {
      evaluate(e.condition(), frame);
      List<Affine> sides = new ArrayList<>();
      branch(() -> sides.add(evaluate(e.whenTrue(), frame)));
      branch(() -> sides.add(evaluate(e.whenFalse(), frame)));
      return likeliest(sides);
    } else if (node instanceof Expr.Load e) {
      evaluate(e.array(), frame);
      Affine index = evaluate(e.index(), frame);
      add(new Access((ArrayType) e.array().type(), index, false, loopDepth));
      return unknown;
    } else if (node instanceof Expr.Length e) {
      evaluate(e.array(), frame);
      List<Origin> origins = ((ArrayType) e.array().type()).origins();
      return origins.size() == 1 ? uniform(terms.length(origins.get(0))) : unknown;
    } else if (node instanceof Expr.Call e) {
      List<Affine> arguments = evaluate(e.arguments(), frame);
      calls.push(e.position());
      Affine result = call(program.callee(e), arguments);
      calls.pop();
      return result;
    } else if (node instanceof Expr.Sequence e) {
      walk(e.statements(), frame);
      return evaluate(e.value(), frame);
    }
    walk(Nodes.children(node), frame);
    return unknown;
  }

  private List<Affine> evaluate(List<Expr> nodes, Frame frame) {
    List<Affine> values = new ArrayList<>();
    nodes.forEach(node -> values.add(evaluate(node, frame)));
    return values;
  }

  private Affine operate(Operator operator, List<Affine> operands) {
    Affine a = operands.get(0);
    Affine b = operands.get(operands.size() - 1);
    return switch (operator) {
      case ADD -> a.zip(b, terms::add).map(terms::wrap);
      case SUBTRACT -> a.zip(b, terms::sub).map(terms::wrap);
      case MULTIPLY -> b.isUniform() ? scale(a, b) : scale(b, a);
      case SHIFT_LEFT -> scale(a, unknown);
      default -> likeliest(operands);
    };
  }

  private Affine scale(Affine value, Affine factor) {
    boolean isKnown = factor.isExact() && factor.isUniform();
    Term by = isKnown ? factor.constant() : terms.constant(LARGE_STRIDE);
    Affine product = value.map(part -> terms.wrap(terms.mul(part, by)));
    return isKnown ? product : product.inexact();
  }

  /** Guesses that a clamp, a mask or a choice walks memory like its first operand that varies. */
  private Affine likeliest(List<Affine> candidates) {
    return candidates.stream().filter(c -> !c.isUniform()).findFirst().orElse(unknown).inexact();
  }
}
