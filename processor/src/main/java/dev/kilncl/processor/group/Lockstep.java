package dev.kilncl.processor.group;

import static dev.kilncl.processor.ir.Shorthand.RETURN;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.nest.Predication;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a kernel whose sub-groups may go different ways a second body, for a device on which their
 * operations need the whole group. There all go every way, and a flag says who is really on it.
 */
final class Lockstep extends Predication {
  private final Expr workItem;
  private Position line;

  /** Whether a work-item may have faulted since the last checkpoint. */
  private boolean isUnsure;

  private Lockstep(Function kernel) {
    super(new Locals(kernel));
    workItem = new Expr.Read(kernel.parameters().get(0));
    line = kernel.position();
  }

  /** Takes a kernel that is convergent where sub-groups are the device's own. */
  static Function run(Function kernel) {
    Lockstep pass = new Lockstep(kernel);
    List<Stmt> body = new ArrayList<>();
    List<Stmt> own = withoutSharedArrays(kernel.body(), body);
    List<Stmt> copy = new Rename(pass.locals, List.of(), own).statements(own);
    Stmt.Block code = LeaveByBlocks.run(copy, pass.locals);
    pass.write(
        code,
        Nodes.find(Stmt.Loop.class, code).stream().filter(Lockstep::waits).toList(),
        Constant.TRUE);
    Expr isNative =
        new Expr.Intrinsic(Builtin.HAS_SUB_GROUPS, Primitive.BOOLEAN, List.of(), kernel.position());
    body.add(new Stmt.If(isNative, own, List.copyOf(pass.out)));
    return kernel.withBody(body);
  }

  /** Whether this is the choice between the two bodies. */
  static boolean isChoice(Stmt.If node) {
    return node.condition() instanceof Expr.Intrinsic e && e.builtin() == Builtin.HAS_SUB_GROUPS;
  }

  /** Both bodies use one memory for each. */
  private static List<Stmt> withoutSharedArrays(List<Stmt> code, List<Stmt> declarations) {
    return new Rewriter() {
      @Override
      protected void append(Stmt node, List<Stmt> out) {
        if (Collectives.value(node) instanceof Expr.NewArray array && array.type().isShared()) {
          declarations.add(node);
        } else {
          super.append(node, out);
        }
      }
    }.statements(code);
  }

  private static boolean waits(Stmt statement) {
    return Nodes.any(statement, Collectives::isOperation);
  }

  @Override
  protected boolean opens(Stmt statement) {
    return waits(statement) && Collectives.operation(statement) == null;
  }

  @Override
  protected Expr condition(Expr condition) {
    return condition;
  }

  /** The group repeats a loop while any work-item is in it. */
  @Override
  protected void lift(Stmt.Loop loop, Expr.Read isOn) {
    settle();
    int start = out.size();
    for (Stmt statement : loop.body()) {
      if (!statement.equals(new Stmt.Break(loop.label()))) {
        add(statement, isOn);
      } else if (Nodes.any(loop, Collectives::needsGroup)) {
        out.add(when(Exprs.not(isOn), List.of(statement)));
      } else {
        Expr vote =
            new Expr.Intrinsic(Builtin.COUNT, Primitive.INT, List.of(Constant.FALSE, isOn), line);
        settle();
        Expr staying = locals.hold("staying", vote, out);
        out.add(when(Exprs.apply(Operator.EQUAL, staying, Constant.of(0)), List.of(statement)));
      }
    }
    settle();
    List<Stmt> round = List.copyOf(out.subList(start, out.size()));
    out.subList(start, out.size()).clear();
    out.add(new Stmt.Loop(loop.label(), true, Constant.TRUE, round, List.of()));
  }

  @Override
  protected boolean alone(Stmt statement, Expr.Read isOn) {
    Expr.Intrinsic operation = Collectives.operation(statement);
    if (operation == null) {
      guard(statement, isOn);
      isUnsure |= Nodes.any(statement, Stmt.Catch.class::isInstance);
      return true;
    }
    line = operation.position();
    // The group's checkpoint may stand for a barrier.
    isUnsure |= operation.builtin() == Builtin.CHECKPOINT;
    settle();
    if (!operation.builtin().isCheckpoint()) {
      Expr forAll = forAll(operation, isOn);
      out.add(
          statement instanceof Stmt.Declare s
              ? new Stmt.Declare(s.variable(), forAll)
              : new Stmt.Evaluate(forAll));
    }
    return true;
  }

  /** No fault is carried past an operation, since one that takes turns would forget it. */
  private void settle() {
    if (isUnsure) {
      out.add(EnsureConvergence.checkpoint(Builtin.CHECKPOINT, workItem, line, List.of(RETURN)));
      isUnsure = false;
    }
  }

  /** Those who are not on this way give zeros. */
  private Expr forAll(Expr.Intrinsic operation, Expr isOn) {
    if (operation.builtin().readsArray()) {
      Expr load = new Expr.Intrinsic(Builtin.LOAD, operation.type(), operation.operands(), line);
      Expr isRight = Constant.of(operation.builtin() == Builtin.LOAD_RIGHT);
      return new Expr.Intrinsic(
          Builtin.SPREAD_TILE, operation.type(), List.of(orZero(load, isOn), isRight), line);
    }
    List<Expr> operands = new ArrayList<>();
    operation.operands().forEach(e -> operands.add(e instanceof Constant ? e : orZero(e, isOn)));
    return new Expr.Intrinsic(operation.builtin(), operation.type(), operands, line);
  }

  private Expr orZero(Expr value, Expr isOn) {
    Expr.Read given = locals.hold("given", Exprs.zero(value.type()), out);
    out.add(when(isOn, List.of(assign(given, value))));
    return given;
  }
}
