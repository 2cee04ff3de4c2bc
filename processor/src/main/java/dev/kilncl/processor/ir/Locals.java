package dev.kilncl.processor.ir;

import java.util.List;

/** Numbers the variables and labels of one function. */
public final class Locals {
  private int next;

  public Locals() {}

  /** Goes on after the numbers that {@code function} uses. */
  public Locals(Function function) {
    function.parameters().forEach(parameter -> skip(parameter.number()));
    for (Stmt statement : Nodes.find(Stmt.class, function.body())) {
      Label label = Labels.of(statement);
      if (statement instanceof Stmt.Declare s) {
        skip(s.variable().number());
      } else if (label != null) {
        skip(label.number());
      }
    }
  }

  private void skip(int number) {
    next = Math.max(next, number + 1);
  }

  public Variable variable(String name, Type type) {
    return new Variable(next++, name, type);
  }

  public Label label(String name) {
    return new Label(next++, name);
  }

  /** Declares a new variable at the end of {@code out} to hold a value, and reads it. */
  public Expr.Read hold(String name, Expr value, List<Stmt> out) {
    Variable variable = variable(name, value.type());
    out.add(new Stmt.Declare(variable, value));
    return new Expr.Read(variable);
  }
}
