package dev.kilncl.processor.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies IR, visiting children in the order of evaluation. A pass overrides the hooks for what it
 * changes and calls the inherited method for the rest.
 */
public class Rewriter {
  protected Variable variable(Variable variable) {
    return variable;
  }

  public Function rewrite(Function function) {
    return function.withBody(statements(function.body()));
  }

  public final List<Expr> expressions(List<Expr> expressions) {
    if (expressions.size() == 2) {
      return List.of(expression(expressions.get(0)), expression(expressions.get(1)));
    }
    List<Expr> result = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      result.add(expression(expression));
    }
    return Collections.unmodifiableList(result);
  }

  public List<Stmt> statements(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>(statements.size());
    for (Stmt statement : statements) {
      append(statement, result);
    }
    return Collections.unmodifiableList(result);
  }

  /** Adds what stands for a statement of a list, which may be several. */
  protected void append(Stmt node, List<Stmt> out) {
    out.add(statement(node));
  }

  public Expr expression(Expr node) {
    if (node instanceof Expr.Constant
        || node instanceof Expr.Table
        || node instanceof Expr.Undefined
        || node instanceof Expr.Asserting
        || node instanceof Expr.BuildValue
        || node instanceof Expr.HostValue) {
      return node;
    } else if (node instanceof Expr.Read e) {
      return new Expr.Read(variable(e.variable()));
    } else if (node instanceof Expr.Convert e) {
      return new Expr.Convert(e.type(), expression(e.operand()));
    } else if (node instanceof Expr.Operation e) {
      return new Expr.Operation(e.operator(), e.type(), expressions(e.operands()), e.fits());
    } else if (node instanceof Expr.NonZero e) {
      return new Expr.NonZero(expression(e.divisor()), e.site());
    } else if (node instanceof Expr.Conditional e) {
      return Exprs.conditional(
          expression(e.condition()), expression(e.whenTrue()), expression(e.whenFalse()));
    } else if (node instanceof Expr.Load e) {
      return new Expr.Load(expression(e.array()), expression(e.index()), e.check());
    } else if (node instanceof Expr.Within e) {
      return new Expr.Within(expression(e.array()), expression(e.index()), e.span(), e.check());
    } else if (node instanceof Expr.Intrinsic e) {
      return new Expr.Intrinsic(e.builtin(), e.type(), expressions(e.operands()), e.position());
    } else if (node instanceof Expr.Allocate e) {
      return new Expr.Allocate(e.type(), e.id(), expression(e.length()), e.position());
    } else if (node instanceof Expr.Length e) {
      return new Expr.Length(expression(e.array()));
    } else if (node instanceof Expr.Call e) {
      return new Expr.Call(e.function(), e.type(), expressions(e.arguments()), e.position());
    } else if (node instanceof Expr.OnObjects e) {
      return new Expr.OnObjects(e.op(), e.type(), expressions(e.operands()), e.position());
    } else if (node instanceof Expr.View e) {
      return new Expr.View(e.type(), expression(e.operand()), e.position());
    } else if (node instanceof Expr.Construct e) {
      return new Expr.Construct(e.type(), expressions(e.components()));
    } else if (node instanceof Expr.Field e) {
      return new Expr.Field(e.type(), expression(e.record()), e.index());
    } else if (node instanceof Expr.NewArray e) {
      return new Expr.NewArray(e.type(), expressions(e.elements()), e.position());
    } else if (node instanceof Expr.Sequence e) {
      return new Expr.Sequence(statements(e.statements()), expression(e.value()));
    }
    throw Nodes.unexpected(node);
  }

  public Stmt statement(Stmt node) {
    if (node instanceof Stmt.Line
        || node instanceof Stmt.Break
        || node instanceof Stmt.Continue
        || node instanceof Stmt.LoopHint
        || node instanceof Stmt.NoInline) {
      return node;
    } else if (node instanceof Stmt.Declare s) {
      Expr value = optional(s.value());
      return new Stmt.Declare(variable(s.variable()), value);
    } else if (node instanceof Stmt.Assign s) {
      Expr value = expression(s.value());
      return new Stmt.Assign(variable(s.variable()), value);
    } else if (node instanceof Stmt.Store s) {
      return new Stmt.Store(
          expression(s.array()), expression(s.index()), expression(s.value()), s.check());
    } else if (node instanceof Stmt.Evaluate s) {
      return new Stmt.Evaluate(expression(s.value()));
    } else if (node instanceof Stmt.If s) {
      return new Stmt.If(
          expression(s.condition()), statements(s.whenTrue()), statements(s.whenFalse()));
    } else if (node instanceof Stmt.Loop s) {
      return new Stmt.Loop(
          s.label(),
          s.testsFirst(),
          expression(s.test()),
          statements(s.body()),
          statements(s.update()));
    } else if (node instanceof Stmt.Block s) {
      return new Stmt.Block(s.label(), statements(s.body()));
    } else if (node instanceof Stmt.Catch s) {
      return new Stmt.Catch(s.label(), statements(s.body()));
    } else if (node instanceof Stmt.Switch s) {
      return new Stmt.Switch(
          s.label(),
          expression(s.selector()),
          s.cases().stream()
              .map(c -> new Stmt.Case(c.keys(), c.isDefault(), statements(c.body())))
              .toList());
    } else if (node instanceof Stmt.Return s) {
      return new Stmt.Return(optional(s.value()));
    } else if (node instanceof Stmt.Print s) {
      return new Stmt.Print(s.format(), expressions(s.arguments()));
    } else if (node instanceof Stmt.Fault s) {
      return new Stmt.Fault(s.site(), expressions(s.details()));
    } else if (node instanceof Stmt.Pause s) {
      return new Stmt.Pause(
          s.number(),
          s.saved().stream().map(this::variable).toList(),
          s.recomputed().stream().map(this::variable).toList());
    }
    throw Nodes.unexpected(node);
  }

  private @Nullable Expr optional(@Nullable Expr node) {
    return node == null ? null : expression(node);
  }
}
