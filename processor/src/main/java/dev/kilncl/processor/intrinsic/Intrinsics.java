package dev.kilncl.processor.intrinsic;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Says which methods and types are built in. Classes go by their binary names. */
public final class Intrinsics {
  /** Builds the IR for a call. */
  public interface Intrinsic {
    Expr expand(ApiCall call);
  }

  private Intrinsics() {}

  public static boolean isApi(String className) {
    return className.startsWith(KernelApi.PACKAGE);
  }

  /** All overloads of a name are one intrinsic. */
  public static @Nullable Intrinsic find(String className, String method, boolean isStatic) {
    LibraryMethods.Expansion expansion = isStatic ? LibraryMethods.find(className, method) : null;
    if (expansion != null) {
      return call ->
          expansion.expand(
              new LibraryMethods.Use(
                  (Primitive) call.result, call.arguments(), call.position, call.locals));
    }
    return KernelApi.offers(className, method)
        ? call -> KernelApi.translate(className, call)
        : null;
  }

  /** The type of a class of the API that a device holds otherwise than its class file says. */
  public static @Nullable Type type(String className) {
    if (TileMethods.isFactor(className)) {
      return TileMethods.factor(className);
    }
    return className.equals(KernelApi.PACKAGE + "Team")
        ? OpenType.UNKNOWN
        : Teams.named(className).orElse(null);
  }

  /**
   * Translates a cast. In {@code (float) Math.sqrt(x)} of a float, and the like, the detour through
   * double does not change the result, and is left out.
   */
  public static Expr cast(Expr value, Type type) {
    if (type != Primitive.DOUBLE
        && value instanceof Expr.Operation operation
        && (operation.operator() == Operator.SQRT
            ? type == Primitive.FLOAT
            : EnumSet.of(Operator.FLOOR, Operator.CEIL, Operator.RINT)
                .contains(operation.operator()))
        && operation.left() instanceof Expr.Convert widened
        && widened.operand().type() == Primitive.FLOAT) {
      return Exprs.convert(Exprs.apply(operation.operator(), widened.operand()), type);
    }
    return Exprs.convert(value, type);
  }
}
