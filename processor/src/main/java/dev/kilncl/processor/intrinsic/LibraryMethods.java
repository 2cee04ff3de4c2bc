package dev.kilncl.processor.intrinsic;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods of {@code Math}, {@code FloatMath} and the box classes that device code may call. */
final class LibraryMethods {
  /** A call, whose arguments already have the parameters' types. */
  record Use(Primitive result, List<Expr> arguments, Position position, Locals locals) {
    Expr argument(int position) {
      return arguments.get(position);
    }

    /** The same call with its arguments in one type, as for {@code floorDiv(long, int)}. */
    Use promoted() {
      Type type = argument(0).type();
      return with(arguments.stream().map(argument -> Exprs.convert(argument, type)).toList());
    }

    Use with(List<Expr> others) {
      return new Use(result, others, position, locals);
    }
  }

  /** Builds the IR for a call. */
  interface Expansion {
    Expr expand(Use use);
  }

  private static final List<String> MATH = List.of("java.lang.Math");
  private static final List<String> FLOAT_MATH = List.of("dev.kilncl.kernel.FloatMath");
  private static final List<String> INTEGERS = List.of("java.lang.Integer", "java.lang.Long");
  private static final List<String> FLOATS = List.of("java.lang.Float", "java.lang.Double");

  /** By class and method name. All overloads of a name share an entry. */
  private static final Map<String, Expansion> METHODS = new HashMap<>();

  static {
    for (List<String> owner : List.of(MATH, FLOAT_MATH)) {
      plain(owner, "sqrt cbrt exp expm1 log log10 log1p pow hypot floor ceil rint");
      plain(owner, "sin cos tan asin acos atan atan2 sinh cosh tanh");
    }
    plain(FLOAT_MATH, "erf exp2 mad rsqrt");
    plain(List.of("java.lang.StrictMath"), "sqrt");
    add(List.of("java.lang.StrictMath"), "IEEEremainder", operation(Operator.IEEE_REMAINDER));
    plain(MATH, "min max abs signum round copySign fma multiplyHigh unsignedMultiplyHigh");
    plain(MATH, "ulp nextUp nextDown nextAfter getExponent scalb");
    add(MATH, "IEEEremainder", operation(Operator.IEEE_REMAINDER));
    add(MATH, "multiplyFull", use -> Exprs.apply(Operator.MULTIPLY, use.result(), widened(use)));
    add(MATH, "toRadians", scaled(Math.toRadians(1)));
    add(MATH, "toDegrees", scaled(Math.toDegrees(1)));
    for (String name : List.of("floorDiv", "floorMod", "ceilDiv", "ceilMod")) {
      add(MATH, name, division(operator(name)));
    }
    ExactMethods.ALL.forEach((name, expansion) -> add(MATH, name, expansion));

    for (List<String> boxes : List.of(INTEGERS, FLOATS)) {
      plain(boxes, "min max compare hashCode");
      add(boxes, "sum", operation(Operator.ADD));
    }
    plain(INTEGERS, "signum bitCount numberOfLeadingZeros numberOfTrailingZeros compareUnsigned");
    plain(INTEGERS, "highestOneBit lowestOneBit reverse reverseBytes rotateLeft rotateRight");
    plain(INTEGERS, "compress expand");
    add(INTEGERS, "divideUnsigned", division(Operator.DIVIDE_UNSIGNED));
    add(INTEGERS, "remainderUnsigned", division(Operator.REMAINDER_UNSIGNED));
    plain(FLOATS, "isInfinite isFinite");
    add(FLOATS, "isNaN", operation(Operator.IS_NAN));
    add(FLOATS, "floatToIntBits doubleToLongBits", operation(Operator.TO_BITS));
    add(FLOATS, "floatToRawIntBits doubleToRawLongBits", operation(Operator.TO_RAW_BITS));
    add(FLOATS, "intBitsToFloat longBitsToDouble", operation(Operator.FROM_BITS));
    add(FLOATS, "floatToFloat16", operation(Operator.TO_HALF));
    add(FLOATS, "float16ToFloat", operation(Operator.FROM_HALF));

    List<String> halves = List.of(KernelApi.PACKAGE + "Halves");
    add(halves, "fromFloat", operation(Operator.TO_HALF));
    add(halves, "toFloat", operation(Operator.FROM_HALF));
    List<String> narrow = List.of("java.lang.Byte", "java.lang.Short", "java.lang.Character");
    add(narrow, "compare", use -> Exprs.apply(Operator.SUBTRACT, use.result(), widened(use)));
    add(narrow, "toUnsignedInt toUnsignedLong", LibraryMethods::unsigned);
    add(INTEGERS, "toUnsignedLong", LibraryMethods::unsigned);
  }

  private LibraryMethods() {}

  /** Takes a static method, and its class's binary name. */
  static @Nullable Expansion find(String className, String method) {
    return METHODS.get(className + "." + method);
  }

  /** Adds methods that are the operators of the same name. */
  private static void plain(List<String> owners, String names) {
    Stream.of(names.split(" ", -1)).forEach(name -> add(owners, name, operation(operator(name))));
  }

  private static Operator operator(String method) {
    return Operator.valueOf(constantName(method));
  }

  static String constantName(String method) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < method.length(); i++) {
      char c = method.charAt(i);
      name.append(Character.isUpperCase(c) ? "_" : "").append(Character.toUpperCase(c));
    }
    return name.toString();
  }

  private static void add(List<String> owners, String names, Expansion expansion) {
    for (String name : names.split(" ", -1)) {
      owners.forEach(owner -> METHODS.put(owner + "." + name, expansion));
    }
  }

  private static Expansion operation(Operator operator) {
    return use -> Exprs.apply(operator, use.result(), List.copyOf(use.arguments()));
  }

  static Expansion division(Operator operator) {
    return use -> {
      Expr divisor = Exprs.divisor(use.promoted().argument(1), use.position());
      return Exprs.convert(Exprs.apply(operator, use.argument(0), divisor), use.result());
    };
  }

  private static Expansion scaled(double factor) {
    return use ->
        Exprs.apply(
            Operator.MULTIPLY, use.argument(0), Expr.Constant.floating(use.result(), factor));
  }

  private static List<Expr> widened(Use use) {
    return use.arguments().stream().map(argument -> Exprs.convert(argument, use.result())).toList();
  }

  private static Expr unsigned(Use use) {
    long mask = (1L << (Byte.SIZE * use.argument(0).type().bytes())) - 1;
    return Exprs.apply(Operator.AND, widened(use).get(0), new Expr.Constant(use.result(), mask));
  }
}
