package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Turns operands into expressions. */
final class Values {
  private final Scope scope;

  Values(Scope scope) {
    this.scope = scope;
  }

  /** Returns the operand for a value of any type. */
  static Operand push(Expr value) {
    return new Operand.Value(Exprs.promote(value));
  }

  /** Gives back the narrow type to a value that the JVM holds as an {@code int}. */
  static Expr narrow(Expr value, Type type) {
    return type == Primitive.BOOLEAN && value.type() != type
        ? Exprs.apply(Operator.NOT_EQUAL, value, Constant.of(0))
        : Exprs.convert(value, type);
  }

  static Expr apply(ObjectOp op, Type type, Position at, Expr... operands) {
    return new Expr.OnObjects(op, type, List.of(operands), at);
  }

  static Expr isNull(Expr value, Position at) {
    return apply(ObjectOp.Plain.SAME, Primitive.BOOLEAN, at, value, Literal.NULL.at(at));
  }

  /** Stands for a value that a device cannot have. */
  static Expr refused(Refusal refusal, Type type) {
    Problem problem = refusal.problem();
    return apply(new ObjectOp.Refuse(problem), type, problem.position());
  }

  Expr as(Type type, Operand operand) {
    return narrow(of(operand), type);
  }

  /** The same by a descriptor, whose class need not be there. */
  Expr as(String descriptor, Operand operand) {
    Primitive type = Types.primitive(descriptor);
    return type == null ? of(operand) : as(type, operand);
  }

  Expr of(Operand operand) {
    if (operand instanceof Operand.Value value) {
      return value.expression();
    } else if (operand instanceof Operand.Initialiser array) {
      return initialised(array);
    } else if (operand instanceof Operand.Builder builder) {
      String text = "Device code can use a StringBuilder only within one expression";
      return refused(new Refusal(Code.STRING, text, builder.position()), OpenType.UNKNOWN);
    }
    throw unusual(scope.locator.declaration());
  }

  /** Some compilers do not store zeros. */
  private Expr initialised(Operand.Initialiser array) {
    Position at = array.position();
    String element = array.descriptor().substring(1);
    Primitive primitive = Types.primitive(element);
    Expr zero = primitive == null ? Literal.NULL.at(at) : Exprs.zero(primitive);
    List<Expr> elements = new ArrayList<>();
    for (Operand.Initialiser.Element each : array.elements()) {
      elements.addAll(Collections.nCopies(each.index() - elements.size(), zero));
      elements.add(as(element, each.value()));
    }
    elements.addAll(Collections.nCopies(array.length() - elements.size(), zero));
    return new Expr.OnObjects(
        new ObjectOp.NewArray(array.descriptor(), scope.newId(), true),
        scope.type(array.descriptor(), at),
        List.copyOf(elements),
        at);
  }

  static Refusal unusual(Position position) {
    return new Refusal(
        Code.UNSUPPORTED, "This is compiled to bytecode that Kiln does not know", position);
  }
}
