package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record that a constructor makes. Its fields are variables until the constructor returns it,
 * unless another constructor has made it.
 */
final class Construction {
  private final Scope scope;
  private final RecordType type;
  private final OperandStack stack;
  private final List<Variable> fields = new ArrayList<>();
  private @Nullable Variable made;

  Construction(Scope scope, RecordType type, OperandStack stack) {
    this.scope = scope;
    this.type = type;
    this.stack = stack;
    for (RecordType.Component component : type.components()) {
      fields.add(stack.temporary(component.name(), component.type()));
    }
  }

  /** Takes the result of {@code this(...)}. */
  void delegate(Expr record) {
    made = made == null ? stack.temporary("this", type) : made;
    stack.emit(new Stmt.Assign(made, record));
  }

  void set(int field, Expr value) {
    stack.emit(new Stmt.Assign(fields.get(field), value));
  }

  Expr get(int field) {
    Variable variable = fields.get(field);
    return made == null ? new Expr.Read(variable) : new Expr.Field(variable.type(), self(), field);
  }

  Expr self() {
    if (made == null) {
      throw new Refusal(
          Code.UNSUPPORTED,
          "This constructor uses 'this' before it is made",
          scope.locator.declaration());
    }
    return new Expr.Read(made);
  }

  Expr result() {
    List<Expr> components = new ArrayList<>();
    for (Variable field : fields) {
      components.add(new Expr.Read(field));
    }
    return made == null ? new Expr.Construct(type, List.copyOf(components)) : self();
  }
}
