package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** Writes out the methods that a record leaves to {@code ObjectMethods}. */
final class RecordMethods {
  private static final int HASH_FACTOR = 31;

  private final Scope scope;
  private final Position at;
  private final List<FieldName> components;

  RecordMethods(Scope scope, Position at) {
    this.scope = scope;
    this.at = at;
    components = scope.owner.instanceFields();
  }

  /** Takes the record, and for {@code equals} the other object, as variables. */
  Expr translate(String method, List<Expr> operands) {
    return switch (method) {
      case "equals" -> equality(operands.get(0), operands.get(1));
      case "hashCode" -> hash(operands.get(0));
      default -> text(operands.get(0));
    };
  }

  private Expr equality(Expr self, Expr other) {
    ObjectOp cast = new ObjectOp.Cast(scope.owner.binaryName());
    Expr all = Patterns.isA(other, scope.owner.node.name, at);
    for (FieldName component : components) {
      Expr own = get(self, component);
      Expr others = get(Values.apply(cast, OpenType.UNKNOWN, at, other), component);
      all = Exprs.and(all, StandIns.call("same", Primitive.BOOLEAN, at, own, others));
    }
    return all;
  }

  private Expr hash(Expr self) {
    Expr hash = Constant.of(0);
    for (FieldName component : components) {
      hash =
          Exprs.apply(
              Operator.ADD,
              Exprs.apply(Operator.MULTIPLY, hash, Constant.of(HASH_FACTOR)),
              StandIns.call("hash", Primitive.INT, at, get(self, component)));
    }
    return hash;
  }

  private Expr text(Expr self) {
    List<Expr> parts = new ArrayList<>();
    parts.add(Literal.text(ClassFile.simpleName(scope.owner.node.name) + "[").at(at));
    for (FieldName component : components) {
      parts.add(Literal.text((parts.size() > 1 ? ", " : "") + component.name() + "=").at(at));
      parts.add(get(self, component));
    }
    parts.add(Literal.text("]").at(at));
    return new Expr.OnObjects(ObjectOp.Plain.CONCATENATE, OpenType.UNKNOWN, parts, at);
  }

  private Expr get(Expr record, FieldName component) {
    Type type = scope.type(component.descriptor(), at);
    return Values.apply(new ObjectOp.GetField(component), type, at, record);
  }
}
