package dev.kilncl.processor.entry;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import java.util.List;

/** Short ways to write the arithmetic and the statements of an entry. */
final class Shorthand {
  static final Stmt RETURN = new Stmt.Return(null);

  private Shorthand() {}

  static Expr uint(int value) {
    return new Expr.Constant(Primitive.UINT, value);
  }

  /**
   * Arithmetic or a comparison on two integers of one type. A launch's limits rule out overflow.
   */
  static Expr op(Expr a, Operator operator, Expr b) {
    return operator.isComparison()
        ? Exprs.apply(operator, a, b)
        : new Expr.Operation(operator, a.primitive(), List.of(a, b), true);
  }

  static Expr op(Expr a, Operator operator, int b) {
    return op(a, operator, new Expr.Constant(a.primitive(), b));
  }

  static Expr field(Expr record, String name) {
    List<RecordType.Component> components = ((RecordType) record.type()).components();
    int index = 0;
    while (!components.get(index).name().equals(name)) {
      index++;
    }
    return new Expr.Field(components.get(index).type(), record, index);
  }

  static Expr load(Expr memory, Expr index) {
    return new Expr.Load(memory, index, null);
  }

  static Stmt store(Expr memory, Expr index, Expr value) {
    return new Stmt.Store(memory, index, value, null);
  }

  static Stmt assign(Expr.Read variable, Expr value) {
    return new Stmt.Assign(variable.variable(), value);
  }

  static Stmt advance(Expr.Read counter, Expr step) {
    return assign(counter, op(counter, Operator.ADD, step));
  }

  static Stmt when(Expr condition, List<Stmt> body) {
    return new Stmt.If(condition, body, List.of());
  }
}
