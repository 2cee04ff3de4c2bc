package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.util.List;

/** Short ways to write the arithmetic and the statements that passes add. */
public final class Shorthand {
  public static final Stmt RETURN = new Stmt.Return(null);

  private Shorthand() {}

  public static Expr uint(int value) {
    return new Expr.Constant(Primitive.UINT, value);
  }

  /**
   * Arithmetic or a comparison on two integers of one type. A launch's limits rule out overflow.
   */
  public static Expr op(Expr a, Operator operator, Expr b) {
    return operator.isComparison()
        ? Exprs.apply(operator, a, b)
        : new Expr.Operation(operator, a.primitive(), List.of(a, b), true);
  }

  public static Expr op(Expr a, Operator operator, int b) {
    return op(a, operator, new Expr.Constant(a.primitive(), b));
  }

  public static Expr field(Expr record, String name) {
    List<RecordType.Component> components = ((RecordType) record.type()).components();
    int index = 0;
    while (!components.get(index).name().equals(name)) {
      index++;
    }
    return new Expr.Field(components.get(index).type(), record, index);
  }

  public static Expr load(Expr memory, Expr index) {
    return new Expr.Load(memory, index, null);
  }

  public static Stmt store(Expr memory, Expr index, Expr value) {
    return new Stmt.Store(memory, index, value, null);
  }

  public static Stmt assign(Expr.Read variable, Expr value) {
    return new Stmt.Assign(variable.variable(), value);
  }

  public static Stmt advance(Expr.Read counter, Expr step) {
    return assign(counter, op(counter, Operator.ADD, step));
  }

  /** A barrier for the whole group. */
  public static Stmt barrier(Position position) {
    return new Stmt.Evaluate(
        new Expr.Intrinsic(
            Builtin.BARRIER, Primitive.VOID, List.of(Expr.Constant.FALSE), position));
  }

  public static Stmt when(Expr condition, List<Stmt> body) {
    return new Stmt.If(condition, body, List.of());
  }

  /**
   * A loop whose counter is declared with it, and rises by {@code step} while it is below {@code
   * end}.
   */
  public static Stmt counting(
      Locals locals, Expr.Read counter, Expr first, Expr end, Expr step, List<Stmt> body) {
    Stmt loop =
        new Stmt.Loop(
            locals.label("loop"),
            true,
            op(counter, Operator.LESS, end),
            body,
            List.of(advance(counter, step)));
    return new Stmt.Block(
        locals.label("for"), List.of(new Stmt.Declare(counter.variable(), first), loop));
  }

  /** The same from 0, by ones. */
  public static Stmt counting(Locals locals, Expr.Read counter, Expr end, List<Stmt> body) {
    return counting(locals, counter, Expr.Constant.of(0), end, Expr.Constant.of(1), body);
  }
}
