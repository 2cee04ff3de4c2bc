package dev.kilncl.processor.workaround;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/**
 * Marks the loops that PoCL may leave scalar, although vectors are several times as fast: those
 * over interleaved bytes, those that take floating minima or maxima place by place, and those over
 * work-items.
 */
public final class ForceVectors extends Rewriter {
  private static final int MOST_CHANNELS = 4;

  private final Program program;

  private ForceVectors(Program program) {
    this.program = program;
  }

  public static KernelCode run(KernelCode code) {
    return code.spec().isGroup()
        ? code
        : code.map(program -> program.map(new ForceVectors(program)::rewrite));
  }

  /** Flat expressions hold no loops. */
  @Override
  public Expr expression(Expr node) {
    return node;
  }

  @Override
  public Stmt statement(Stmt node) {
    if (!(node instanceof Stmt.Loop loop) || !gains(loop)) {
      return super.statement(node);
    }
    return new Stmt.Loop(
        loop.label(), loop.testsFirst(), loop.test(), marked(loop.body()), loop.update());
  }

  /** Marks the body of a loop over a group's work-items, if they compute with floats. */
  public static List<Stmt> acrossItems(List<Stmt> body, Program callees) {
    List<Node> nodes = new ArrayList<>();
    return new ForceVectors(callees).isStraight(body, nodes)
            && nodes.stream().anyMatch(node -> node instanceof Expr.Operation && isFloating(node))
        ? marked(body)
        : body;
  }

  private static List<Stmt> marked(List<Stmt> body) {
    List<Stmt> all = new ArrayList<>(body);
    all.add(0, new Stmt.LoopHint(Stmt.LoopHint.Kind.VECTORISE));
    return all;
  }

  private boolean gains(Stmt.Loop loop) {
    List<Node> nodes = new ArrayList<>();
    if (!Nodes.carried(loop.body()).isEmpty()
        || loop.update().size() != 1
        || !isStraight(loop.body(), nodes)) {
      return false;
    }
    boolean foldsChunk =
        nodes.stream().anyMatch(ForceVectors::isExtreme)
            && nodes.stream().anyMatch(ForceVectors::isStaged);
    return foldsChunk
        || (nodes.stream().anyMatch(ForceVectors::isChannel)
            && nodes.stream().noneMatch(ForceVectors::isFloating));
  }

  /** Collects the nodes of some code and its callees. */
  private boolean isStraight(List<Stmt> code, List<Node> nodes) {
    for (Node node : Nodes.find(Node.class, code)) {
      nodes.add(node);
      if (node instanceof Stmt.Loop
          || node instanceof Stmt.LoopHint
          || node instanceof Stmt.Fault
          || node instanceof Expr.Intrinsic
          || (node instanceof Expr.Load load
              && Nodes.any(load.index(), Expr.Load.class::isInstance))
          || (node instanceof Expr.Call call && !isStraight(program.callee(call).body(), nodes))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isFloating(Node node) {
    return node instanceof Expr e && e.type() instanceof Primitive type && type.isFloating();
  }

  private static boolean isExtreme(Node node) {
    return node instanceof Expr.Operation e
        && (e.operator() == Operator.MIN || e.operator() == Operator.MAX)
        && isFloating(e);
  }

  private static boolean isStaged(Node node) {
    return node instanceof Stmt.Store s
        && ((ArrayType) s.array().type()).origins().contains(Origin.Memory.PRIVATE);
  }

  private static boolean isChannel(Node node) {
    return node instanceof Expr.Load load
        && load.type() == Primitive.BYTE
        && Nodes.any(
            load.index(),
            part ->
                part instanceof Expr.Operation e
                    && e.operator() == Operator.MULTIPLY
                    && e.operands().stream()
                        .anyMatch(
                            factor ->
                                factor instanceof Constant c
                                    && c.bits() > 1
                                    && c.bits() <= MOST_CHANNELS));
  }
}
