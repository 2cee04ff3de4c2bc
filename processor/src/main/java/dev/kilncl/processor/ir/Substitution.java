package dev.kilncl.processor.ir;

import java.util.Map;

/** Copies code with values in the place of some variables. */
public final class Substitution extends Rewriter {
  private final Map<Variable, ? extends Expr> values;

  public Substitution(Map<Variable, ? extends Expr> values) {
    this.values = values;
  }

  /** A variable that is set must have another in its place. */
  @Override
  protected Variable variable(Variable variable) {
    return values.get(variable) instanceof Expr.Read other ? other.variable() : variable;
  }

  @Override
  public Expr expression(Expr node) {
    Expr value = node instanceof Expr.Read read ? values.get(read.variable()) : null;
    return value == null ? super.expression(node) : value;
  }
}
