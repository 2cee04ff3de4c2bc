package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An assignment {@code k = k + amount} or {@code k = k - amount} of an integer. */
record Step(Variable variable, boolean falls, Expr amount) {
  /**
   * Returns null unless a statement is such a step, by an amount that is the same in every round.
   */
  static @Nullable Step of(Stmt statement, Set<Variable> varying) {
    if (!(statement instanceof Stmt.Assign assign)
        || !(assign.value() instanceof Expr.Operation sum)
        || !sum.type().isDiscrete()
        || (sum.operator() != Operator.ADD && sum.operator() != Operator.SUBTRACT)) {
      return null;
    }
    boolean falls = sum.operator() == Operator.SUBTRACT;
    Expr amount =
        isRead(sum.left(), assign.variable())
            ? sum.right()
            : !falls && isRead(sum.right(), assign.variable()) ? sum.left() : null;
    if (amount == null || !isInvariant(amount, varying)) {
      return null;
    }
    return amount instanceof Constant known
            && known.bits() < 0
            && known.bits() != known.type().min()
        ? new Step(assign.variable(), !falls, new Constant(known.type(), -known.bits()))
        : new Step(assign.variable(), falls, amount);
  }

  /** The variables that may have another value in each round of a loop. */
  static Set<Variable> varying(Stmt.Loop loop) {
    Set<Variable> varying = new HashSet<>();
    for (Stmt statement : Nodes.find(Stmt.class, loop)) {
      if (statement instanceof Stmt.Assign s) {
        varying.add(s.variable());
      } else if (statement instanceof Stmt.Declare s) {
        varying.add(s.variable());
      }
    }
    return varying;
  }

  /** Whether a value is the same in every round, and may be computed even if there is none. */
  static boolean isInvariant(Expr value, Set<Variable> varying) {
    return !Nodes.any(
        value,
        node ->
            node instanceof Expr.Read read
                ? varying.contains(read.variable())
                : !Exprs.isPure(node) || (node instanceof Expr.Operation e && isGuarded(e)));
  }

  /** Whether an operation relies on a proof, or on a check, at its own place. */
  private static boolean isGuarded(Expr.Operation node) {
    return node.fits()
        || (node.operator().divides() && node.type().isDiscrete() && !isNonZero(node.right()));
  }

  private static boolean isNonZero(Expr value) {
    return value instanceof Constant known && known.bits() != 0;
  }

  static boolean isRead(Node node, Variable variable) {
    return node instanceof Expr.Read read && read.variable().equals(variable);
  }

  static boolean reads(List<? extends Node> code, Variable variable) {
    return Nodes.any(code, node -> isRead(node, variable));
  }

  static boolean continues(Stmt.Loop loop) {
    return Nodes.any(
        loop.body(),
        node -> node instanceof Stmt.Continue s && s.label().number() == loop.label().number());
  }

  /** Whether a loop sets the variable nowhere else. */
  boolean isOnlyOneIn(Stmt.Loop loop) {
    int count = 0;
    for (Stmt.Assign assign : Nodes.find(Stmt.Assign.class, loop)) {
      count += assign.variable().equals(variable) ? 1 : 0;
    }
    return count == 1;
  }

  /** The amount if that is a constant, or else 0. */
  long size() {
    return amount instanceof Constant known ? known.bits() : 0;
  }

  Expr after(Expr value) {
    return Exprs.apply(falls ? Operator.SUBTRACT : Operator.ADD, value, amount);
  }

  Stmt statement() {
    return new Stmt.Assign(variable, after(new Expr.Read(variable)));
  }
}
