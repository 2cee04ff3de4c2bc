package dev.kilncl.processor.heap;

import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Makes some nodes whole statements or the whole values of declarations, in Java's order, and takes
 * apart the sequences and blocks that nothing needs. Other expressions keep their shape.
 */
public final class Unnest {
  private final Predicate<Node> wanted;
  private final Locals locals;
  private final Map<Label, Label> bodies = new HashMap<>();

  private Unnest(Function function, Predicate<Node> wanted) {
    this.wanted = wanted;
    locals = new Locals(function);
  }

  public static Function run(Function function, Predicate<Node> wanted) {
    return function.withBody(new Unnest(function, wanted).statements(function.body()));
  }

  /** Whether a node makes an object or an array, throws to a handler, or is one. */
  static boolean isStep(Node node) {
    return node instanceof Stmt.Catch
        || node instanceof Expr.NewArray
        || Nodes.is(node, ObjectOp.Plain.ALLOCATE)
        || Nodes.is(node, ObjectOp.Plain.THROW);
  }

  private List<Stmt> statements(List<Stmt> code) {
    List<Stmt> out = new ArrayList<>();
    code.forEach(statement -> add(statement, out));
    return List.copyOf(out);
  }

  private void add(Stmt node, List<Stmt> out) {
    if (node instanceof Stmt.Declare s && s.value() != null) {
      out.add(new Stmt.Declare(s.variable(), whole(s.value(), out)));
    } else if (node instanceof Stmt.Evaluate s) {
      Expr value = whole(s.value(), out);
      if (value.type() != Primitive.VOID && wanted.test(value)) {
        locals.hold("unused", value, out);
      } else if (!Exprs.isWhollyPure(value)) {
        out.add(new Stmt.Evaluate(value));
      }
    } else if (node instanceof Stmt.Return s && s.value() != null) {
      leave(s.value(), out);
    } else if (node instanceof Stmt.If s) {
      out.add(
          new Stmt.If(
              operand(s.condition(), out), statements(s.whenTrue()), statements(s.whenFalse())));
    } else if (node instanceof Stmt.Loop s) {
      out.add(loop(s));
    } else if (node instanceof Stmt.Block s) {
      Stmt.Block block = new Stmt.Block(s.label(), statements(s.body()));
      out.addAll(block.isForLoop() || Labels.isTarget(block) ? List.of(block) : block.body());
    } else if (node instanceof Stmt.Catch s) {
      out.add(new Stmt.Catch(s.label(), statements(s.body())));
    } else if (node instanceof Stmt.Switch s) {
      Expr selector = operand(s.selector(), out);
      List<Stmt.Case> cases =
          s.cases().stream()
              .map(c -> new Stmt.Case(c.keys(), c.isDefault(), statements(c.body())))
              .toList();
      out.add(new Stmt.Switch(s.label(), selector, cases));
    } else if (node instanceof Stmt.Continue s && bodies.containsKey(s.label())) {
      out.add(new Stmt.Break(bodies.get(s.label())));
    } else {
      out.add(withOperands(node, out).statement(node));
    }
  }

  /** Each side of a choice returns by itself, so that a call in it is seen to be the last. */
  private void leave(Expr value, List<Stmt> out) {
    if (value instanceof Expr.Sequence e) {
      e.statements().forEach(statement -> add(statement, out));
      leave(e.value(), out);
    } else if (value instanceof Expr.Conditional e && Nodes.any(e, wanted)) {
      add(
          new Stmt.If(
              e.condition(),
              List.of(new Stmt.Return(e.whenTrue())),
              List.of(new Stmt.Return(e.whenFalse()))),
          out);
    } else {
      out.add(new Stmt.Return(operand(value, out)));
    }
  }

  private Stmt loop(Stmt.Loop loop) {
    boolean testsInside = Nodes.any(loop.test(), wanted);
    boolean updatesInside = Nodes.any(loop.update(), wanted);
    List<Stmt> head = new ArrayList<>();
    List<Stmt> tail = new ArrayList<>(updatesInside ? statements(loop.update()) : List.of());
    if (testsInside) {
      Stmt exit =
          when(Exprs.apply(Operator.NOT, loop.test()), List.of(new Stmt.Break(loop.label())));
      add(exit, loop.testsFirst() ? head : tail);
    }
    if (tail.isEmpty()) {
      head.addAll(statements(loop.body()));
    } else {
      Label block = locals.label("body");
      bodies.put(loop.label(), block);
      add(new Stmt.Block(block, loop.body()), head);
      head.addAll(tail);
    }
    return new Stmt.Loop(
        loop.label(),
        loop.testsFirst() || testsInside,
        testsInside ? Constant.TRUE : loop.test(),
        List.copyOf(head),
        updatesInside ? List.of() : loop.update());
  }

  private Expr operand(Expr node, List<Stmt> out) {
    Expr value = whole(node, out);
    return wanted.test(value) ? locals.hold("value", value, out) : value;
  }

  private Expr whole(Expr node, List<Stmt> out) {
    if (node instanceof Expr.Sequence e) {
      e.statements().forEach(statement -> add(statement, out));
      return whole(e.value(), out);
    } else if (!(node instanceof Expr.Conditional e)) {
      return Exprs.isLeaf(node) ? node : withOperands(node, out).expression(node);
    } else if (!Nodes.any(List.of(e.whenTrue(), e.whenFalse()), wanted)) {
      return new Expr.Conditional(
          e.type(), operand(e.condition(), out), e.whenTrue(), e.whenFalse());
    } else {
      Variable chosen = locals.variable("chosen", e.type());
      out.add(new Stmt.Declare(chosen, null));
      add(
          new Stmt.If(
              e.condition(),
              List.of(new Stmt.Assign(chosen, e.whenTrue())),
              List.of(new Stmt.Assign(chosen, e.whenFalse()))),
          out);
      return new Expr.Read(chosen);
    }
  }

  /**
   * Takes a node's operands apart as far as need be, and returns what copies the node with them.
   */
  private Rewriter withOperands(Node node, List<Stmt> out) {
    List<Node> children = Nodes.children(node);
    int last = children.size() - 1;
    while (last > 0 && !Nodes.any(children.get(last), wanted)) {
      last--;
    }
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < children.size(); i++) {
      Expr value = i <= last ? operand((Expr) children.get(i), out) : (Expr) children.get(i);
      boolean mayChange = i < last && !Exprs.isConstant(value) && !(value instanceof Expr.Table);
      values.add(mayChange ? locals.hold("operand", value, out) : value);
    }
    Iterator<Expr> operands = values.iterator();
    return new Rewriter() {
      private boolean isInside = node instanceof Stmt;

      @Override
      public Expr expression(Expr child) {
        if (isInside) {
          return operands.next();
        }
        isInside = true;
        return super.expression(child);
      }
    };
  }
}
