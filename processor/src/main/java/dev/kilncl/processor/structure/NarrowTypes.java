package dev.kilncl.processor.structure;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings back {@code boolean}, {@code byte}, {@code short} and {@code char}, which the JVM computes
 * with as {@code int}s. A variable gets its likely type only if every value that it is given fits.
 */
final class NarrowTypes extends Rewriter {
  private final Map<Variable, Primitive> types;

  private NarrowTypes(Map<Variable, Primitive> likely) {
    types = new HashMap<>(likely);
  }

  static List<Stmt> run(List<Stmt> body, Map<Variable, Primitive> likely) {
    NarrowTypes pass = new NarrowTypes(likely);
    List<Stmt> statements = likely.isEmpty() ? List.of() : Nodes.find(Stmt.class, body);
    for (int size = -1; size != pass.types.size(); ) {
      size = pass.types.size();
      for (Stmt statement : statements) {
        if (statement instanceof Stmt.Declare s && s.value() != null) {
          pass.check(s.variable(), s.value());
        } else if (statement instanceof Stmt.Assign s) {
          pass.check(s.variable(), s.value());
        }
      }
    }
    return pass.statements(body);
  }

  private void check(Variable variable, Expr value) {
    Primitive type = types.get(variable);
    if (type != null && !fits(value, type)) {
      types.remove(variable);
    }
  }

  /** Whether an {@code int} is certain to be a value of a narrower type. */
  private boolean fits(Expr value, Primitive type) {
    if (value instanceof Constant constant) {
      return type.min() <= constant.bits() && constant.bits() <= type.max();
    } else if (value instanceof Expr.Conditional e) {
      return fits(e.whenTrue(), type) && fits(e.whenFalse(), type);
    } else if (value instanceof Expr.Operation e) {
      return type == Primitive.BOOLEAN
          && (e.operator() == Operator.AND
              || e.operator() == Operator.OR
              || e.operator() == Operator.XOR)
          && fits(e.left(), type)
          && fits(e.right(), type);
    }
    Primitive narrow =
        value instanceof Expr.Read read
            ? types.get(read.variable())
            : value instanceof Expr.Convert e ? e.operand().primitive() : null;
    return narrow != null
        && narrow.isDiscrete()
        && type.min() <= narrow.min()
        && narrow.max() <= type.max();
  }

  @Override
  protected Variable variable(Variable variable) {
    Primitive type = types.get(variable);
    return type == null ? variable : new Variable(variable.number(), variable.name(), type);
  }

  @Override
  public Stmt statement(Stmt node) {
    Stmt copy = super.statement(node);
    if (copy instanceof Stmt.Declare s && s.value() != null) {
      return new Stmt.Declare(s.variable(), assigned(s.variable(), s.value()));
    } else if (copy instanceof Stmt.Assign s) {
      return new Stmt.Assign(s.variable(), assigned(s.variable(), s.value()));
    }
    return copy;
  }

  private static Expr assigned(Variable variable, Expr value) {
    return variable.type() instanceof Primitive type && type != value.type()
        ? narrow(value, type)
        : value;
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (node instanceof Expr.Read && copy.type() != node.type()) {
      return Exprs.promote(copy);
    } else if (copy instanceof Expr.Convert e) {
      return convert(e.operand(), e.type());
    } else if (copy instanceof Expr.Operation e
        && (e.operator() == Operator.EQUAL || e.operator() == Operator.NOT_EQUAL)
        && e.left().type() == Primitive.INT
        && fits(e.left(), Primitive.BOOLEAN)
        && fits(e.right(), Primitive.BOOLEAN)) {
      Expr left = truth(e.left());
      if (e.right() instanceof Constant right) {
        return (right.bits() == 0) == (e.operator() == Operator.EQUAL) ? Exprs.not(left) : left;
      }
      return Exprs.apply(e.operator(), left, truth(e.right()));
    }
    return copy;
  }

  /** Leaves out a stop at {@code int} that changes nothing. */
  private Expr convert(Expr value, Primitive type) {
    boolean narrows = type.promoted() != type;
    if (value instanceof Expr.Convert e
        && e.type() == Primitive.INT
        && (narrows || e.operand().primitive().promoted() == Primitive.INT)) {
      return Exprs.convert(e.operand(), type);
    }
    return narrows && value.type() == Primitive.INT && fits(value, type)
        ? narrow(value, type)
        : Exprs.convert(value, type);
  }

  /** Takes a value that {@link #fits}. */
  private static Expr narrow(Expr value, Primitive type) {
    if (type == Primitive.BOOLEAN) {
      return truth(value);
    } else if (value instanceof Expr.Conditional e) {
      return Exprs.conditional(
          e.condition(), narrow(e.whenTrue(), type), narrow(e.whenFalse(), type));
    }
    return Exprs.convert(value instanceof Expr.Convert e ? e.operand() : value, type);
  }

  private static Expr truth(Expr value) {
    if (value instanceof Expr.Operation e) {
      return Exprs.apply(e.operator(), truth(e.left()), truth(e.right()));
    } else if (!(value instanceof Expr.Conditional e)) {
      return Exprs.convert(value, Primitive.BOOLEAN);
    } else if (e.whenTrue() instanceof Constant first
        && e.whenFalse() instanceof Constant second
        && first.bits() != second.bits()) {
      return first.bits() != 0 ? e.condition() : Exprs.not(e.condition());
    } else {
      return Exprs.conditional(e.condition(), truth(e.whenTrue()), truth(e.whenFalse()));
    }
  }
}
