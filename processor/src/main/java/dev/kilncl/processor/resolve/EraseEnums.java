package dev.kilncl.processor.resolve;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;

/** Replaces enums by their ordinals, once no call or cast depends on their classes. */
final class EraseEnums extends Rewriter {
  private EraseEnums() {}

  static Program run(Program program) {
    return program.map(new EraseEnums()::rewrite);
  }

  static Type erase(Type type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(erase(array.element()), array.origins());
    } else if (type instanceof RecordType record) {
      return record.with(record.types().stream().map(EraseEnums::erase).toList());
    }
    return type instanceof EnumType ? Primitive.INT : type;
  }

  @Override
  public Function rewrite(Function function) {
    return new Function(
        function.id(),
        function.position(),
        function.parameters().stream().map(this::variable).toList(),
        erase(function.result()),
        statements(function.body()));
  }

  @Override
  protected Variable variable(Variable variable) {
    return new Variable(variable.number(), variable.name(), erase(variable.type()));
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (copy instanceof Expr.View e) {
      Type type = erase(e.type());
      return type.equals(e.operand().type())
          ? e.operand()
          : new Expr.View(type, e.operand(), e.position());
    } else if (copy instanceof Expr.Call e) {
      return new Expr.Call(e.function(), erase(e.type()), e.arguments(), e.position());
    } else if (copy instanceof Expr.Field e) {
      return new Expr.Field(erase(e.type()), e.record(), e.index());
    } else if (copy instanceof Expr.Construct e) {
      return new Expr.Construct((RecordType) erase(e.type()), e.components());
    } else if (copy instanceof Expr.NewArray e) {
      return new Expr.NewArray((ArrayType) erase(e.type()), e.elements(), e.position());
    }
    return copy;
  }
}
