package dev.kilncl.processor.frontend;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Position;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.signature.ElementNames;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/** The methods of {@code Math}, {@code FloatMath} and the box classes that device code may call. */
final class LibraryMethods {
  /** Builds the IR for a call whose arguments already have the parameters' types. */
  interface Expansion {
    Expr expand(Primitive result, List<Expr> arguments, Position position);
  }

  private static final String MATH = "java.lang.Math";
  private static final String FLOAT_MATH = "dev.kilncl.kernel.FloatMath";
  private static final List<String> INTEGERS = List.of("java.lang.Integer", "java.lang.Long");
  private static final List<String> FLOATS = List.of("java.lang.Float", "java.lang.Double");

  /** By class and method name. All overloads of a name share an entry. */
  private static final Map<String, Expansion> METHODS = new HashMap<>();

  static {
    plain(
        List.of(MATH, FLOAT_MATH),
        "sqrt cbrt exp expm1 log log10 log1p pow hypot sin cos tan asin acos atan atan2"
            + " sinh cosh tanh floor ceil rint");
    plain(List.of(MATH), "min max abs signum round copySign fma");
    plain(INTEGERS, "min max signum compare");
    plain(FLOATS, "min max compare isInfinite isFinite");
    add(FLOATS, "isNaN", operation(Operator.IS_NAN));
    add(List.of(MATH), "floorDiv", division(Operator.FLOOR_DIV));
    add(List.of(MATH), "floorMod", division(Operator.FLOOR_MOD));
    add(List.of(MATH), "toRadians", scaled(Math.toRadians(1)));
    add(List.of(MATH), "toDegrees", scaled(Math.toDegrees(1)));
  }

  private LibraryMethods() {}

  static Optional<Expansion> find(ExecutableElement method) {
    return Optional.ofNullable(
        METHODS.get(ElementNames.owner(method).getQualifiedName() + "." + method.getSimpleName()));
  }

  /** Whether a class is the JDK's, so that users cannot move or annotate its methods. */
  static boolean isLibrary(TypeElement type) {
    return type.getQualifiedName().toString().startsWith("java.");
  }

  /**
   * Translates a cast. In {@code (float) Math.sqrt(x)} of a float, and the like, the detour through
   * double does not change the result, and is left out.
   */
  static Expr cast(Expr value, Type type) {
    if (type == Primitive.FLOAT
        && value instanceof Expr.Operation operation
        && EnumSet.of(Operator.SQRT, Operator.FLOOR, Operator.CEIL, Operator.RINT)
            .contains(operation.operator())
        && operation.left() instanceof Expr.Convert widened
        && widened.operand().type() == Primitive.FLOAT) {
      return Exprs.apply(operation.operator(), widened.operand());
    }
    return Exprs.convert(value, type);
  }

  /** Adds methods that are the operators of the same name. */
  private static void plain(List<String> owners, String names) {
    for (String name : names.split(" ", -1)) {
      String constant = name.replaceAll("(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
      add(owners, name, operation(Operator.valueOf(constant)));
    }
  }

  private static void add(List<String> owners, String name, Expansion expansion) {
    owners.forEach(owner -> METHODS.put(owner + "." + name, expansion));
  }

  private static Expansion operation(Operator operator) {
    return (result, arguments, position) -> Exprs.apply(operator, result, arguments);
  }

  private static Expansion division(Operator operator) {
    return (result, arguments, position) -> {
      Expr dividend = arguments.get(0);
      Expr divisor = Exprs.divisor(Exprs.convert(arguments.get(1), dividend.type()), position);
      return Exprs.convert(Exprs.apply(operator, dividend, divisor), result);
    };
  }

  private static Expansion scaled(double factor) {
    return (result, arguments, position) ->
        Exprs.apply(Operator.MULTIPLY, arguments.get(0), Expr.Constant.floating(result, factor));
  }
}
