package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a group kernel's function resumable, so that one work-item of a driver can run a whole
 * group without a barrier. PoCL crashes on some barriers, and moves loads across others.
 *
 * <p>A barrier becomes a {@link Stmt.Pause}. For any other collective operation a work-item posts
 * its operands, pauses, and then picks its result. The function returns 0 at its end.
 */
public final class SplitCollectives extends Rewriter {
  /** How many parameters come before the kernel's own. */
  static final int ADDED = 3;

  private static final Stmt END = new Stmt.Return(Expr.Constant.of(0));

  private final int items;

  /** The number of the work-item whose turn it is. */
  private final Expr.Read turn;

  private int pauses;

  private SplitCollectives(int items, Variable turn) {
    this.items = items;
    this.turn = new Expr.Read(turn);
  }

  /** The pauses of the result keep no variables yet. */
  public static Function run(Function kernel, KernelSpec spec) {
    Locals locals = new Locals(kernel);
    List<Variable> parameters = new ArrayList<>();
    parameters.add(locals.variable("turn", Primitive.INT));
    parameters.add(locals.variable("from", Primitive.INT));
    parameters.add(locals.variable("kept", Origin.Memory.PRIVATE.of(DeviceTypes.FRAME)));
    parameters.addAll(kernel.parameters());
    List<Stmt> body =
        new ArrayList<>(
            new SplitCollectives(spec.groupItems(), parameters.get(0)).statements(kernel.body()));
    body.add(END);
    return new Function(kernel.id(), kernel.position(), parameters, Primitive.INT, body);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Expr.Intrinsic operation = Collectives.operation(node);
    if (node instanceof Stmt.If s && Lockstep.isChoice(s)) {
      s.whenFalse().forEach(statement -> append(statement, out));
    } else if (operation == null) {
      out.add(node instanceof Stmt.Return ? END : statement(node));
    } else if (operation.builtin() == Builtin.BARRIER) {
      out.add(pause());
    } else {
      out.add(new Stmt.Evaluate(post(operation)));
      out.add(pause());
      out.add(statement(node));
    }
  }

  private Stmt pause() {
    return new Stmt.Pause(++pauses, List.of(), List.of());
  }

  @Override
  public Expr expression(Expr node) {
    // In a flat function no collective operation is an operand.
    return node instanceof Expr.Intrinsic e && e.builtin().isCollective() ? pick(e) : node;
  }

  private Expr post(Expr.Intrinsic node) {
    List<Expr> operands = node.operands();
    return switch (node.builtin()) {
      case LOAD_LEFT, LOAD_RIGHT ->
          step(
              node,
              Builtin.POST_TILE,
              Primitive.VOID,
              List.of(
                  new Expr.Intrinsic(
                      Builtin.LOAD, node.type(), operands.subList(0, 3), node.position())));
      case SPREAD_TILE -> step(node, Builtin.POST_TILE, Primitive.VOID, operands.subList(0, 1));
      case MULTIPLY_ADD -> step(node, Builtin.POST_FACTORS, Primitive.VOID, operands.subList(0, 3));
      default -> step(node, Builtin.POST, Primitive.VOID, List.of(posted(node)));
    };
  }

  private Expr posted(Expr.Intrinsic node) {
    return switch (node.builtin()) {
      case CHECKPOINT ->
          new Expr.Intrinsic(Builtin.HAS_FAULTED, Primitive.BOOLEAN, List.of(), node.position());
      case BALLOT ->
          Exprs.apply(
              Operator.SHIFT_LEFT, Exprs.convert(node.operands().get(1), Primitive.INT), turn);
      default -> node.operands().get(node.builtin().folds() ? 2 : 1);
    };
  }

  private Expr pick(Expr.Intrinsic node) {
    List<Expr> operands = node.operands();
    return switch (node.builtin()) {
      case LOAD_LEFT, LOAD_RIGHT ->
          step(
              node,
              Builtin.PICK_TILE,
              node.type(),
              List.of(Expr.Constant.of(node.builtin() == Builtin.LOAD_RIGHT)));
      case SPREAD_TILE -> step(node, Builtin.PICK_TILE, node.type(), operands.subList(1, 2));
      case MULTIPLY_ADD -> step(node, Builtin.PICK_SUMS, node.type(), List.of(operands.get(3)));
      case SHUFFLE, BROADCAST -> onTeam(node, Builtin.PICK, operands.get(2));
      case CHECKPOINT ->
          step(
              node,
              Builtin.PICK_REDUCE,
              node.type(),
              List.of(Reducer.OR.operand(), Expr.Constant.TRUE));
      case BALLOT -> onTeam(node, Builtin.PICK_REDUCE, Reducer.OR.operand());
      case COUNT -> onTeam(node, Builtin.PICK_REDUCE, Reducer.SUM.operand());
      case REDUCE -> onTeam(node, Builtin.PICK_REDUCE, operands.get(1));
      case INCLUSIVE_SCAN -> onTeam(node, Builtin.PICK_INCLUSIVE_SCAN, operands.get(1));
      case EXCLUSIVE_SCAN -> onTeam(node, Builtin.PICK_EXCLUSIVE_SCAN, operands.get(1));
      default -> throw Nodes.unexpected(node);
    };
  }

  private Expr onTeam(Expr.Intrinsic node, Builtin pick, Expr first) {
    return step(node, pick, node.type(), List.of(first, Expr.Constant.of(!node.isOnSubGroup())));
  }

  private Expr step(Expr.Intrinsic node, Builtin builtin, Type type, List<Expr> first) {
    Expr slots = node.operands().get(node.operands().size() - 1);
    if (node.builtin().kind() == Builtin.Kind.TILE) {
      // Tiles have rows of their own, so that what one work-item posts never hides another's
      // result.
      slots =
          new Expr.Intrinsic(
              Builtin.OFFSET,
              slots.type(),
              List.of(slots, Expr.Constant.of(2 * items)),
              node.position());
    }
    List<Expr> operands = new ArrayList<>(first);
    operands.add(turn);
    operands.add(slots);
    return new Expr.Intrinsic(builtin, type, operands, node.position());
  }
}
