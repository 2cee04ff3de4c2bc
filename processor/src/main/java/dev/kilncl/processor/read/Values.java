package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import org.jspecify.annotations.Nullable;

/** Turns operands into expressions, and refuses those that a device cannot hold. */
final class Values {
  private final Scope scope;
  private final @Nullable Construction construction;

  Values(Scope scope, @Nullable Construction construction) {
    this.scope = scope;
    this.construction = construction;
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

  Expr as(Type type, Operand operand) {
    return narrow(of(operand), type);
  }

  Expr of(Operand operand) {
    if (operand instanceof Operand.Value value) {
      return value.expression();
    } else if (operand instanceof Operand.Initialiser array) {
      return new ArrayInitialiser(scope, this, array).build();
    } else if (operand == Operand.Marker.SELF) {
      return requireNonNull(construction).self();
    }
    throw refusal(operand);
  }

  private Refusal refusal(Operand operand) {
    if (operand instanceof Operand.Text text) {
      String type = text.isBuilder() ? "StringBuilder" : "String";
      return new Refusal(Code.STRING, "Device code cannot use " + type, text.position());
    } else if (operand instanceof Operand.Boxed boxed) {
      String text = "Device code cannot box as " + ClassFile.simpleName(boxed.className());
      return new Refusal(Code.BOXING, text, boxed.position());
    } else if (operand instanceof Operand.Stream stream) {
      String text = "Device code cannot pass System." + stream.name() + " around";
      return new Refusal(Code.PRINT, text, stream.position());
    } else if (operand instanceof Operand.Thrown thrown) {
      return Types.object(thrown.site().exception(), thrown.site().position());
    } else if (operand instanceof Operand.Uninitialised made) {
      return Types.object(made.className(), made.position());
    } else if (operand instanceof Operand.ClassLiteral literal) {
      return Types.object("java/lang/Class", literal.position());
    }
    return operand instanceof Operand.Refused
        ? Refusal.alreadyReported()
        : unusual(scope.locator.declaration());
  }

  static Refusal unusual(Position position) {
    return new Refusal(
        Code.UNSUPPORTED, "This is compiled to bytecode that Kiln does not know", position);
  }
}
