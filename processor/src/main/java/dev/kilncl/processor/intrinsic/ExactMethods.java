package dev.kilncl.processor.intrinsic;

import dev.kilncl.processor.intrinsic.LibraryMethods.Expansion;
import dev.kilncl.processor.intrinsic.LibraryMethods.Use;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The methods of {@code Math} that throw for some arguments: a test, and then the plain operation.
 */
final class ExactMethods {
  static final Map<String, Expansion> ALL =
      Map.ofEntries(
          Map.entry("addExact", binary(Operator.ADD, Operator.ADD_OVERFLOWS)),
          Map.entry("subtractExact", binary(Operator.SUBTRACT, Operator.SUBTRACT_OVERFLOWS)),
          Map.entry("multiplyExact", binary(Operator.MULTIPLY, Operator.MULTIPLY_OVERFLOWS)),
          Map.entry("unsignedMultiplyExact", ExactMethods::unsignedMultiply),
          Map.entry("powExact", power(Operator.POW_OVERFLOWS, "")),
          Map.entry("unsignedPowExact", power(Operator.UNSIGNED_POW_OVERFLOWS, "unsigned ")),
          Map.entry("incrementExact", byOne(binary(Operator.ADD, Operator.ADD_OVERFLOWS))),
          Map.entry(
              "decrementExact", byOne(binary(Operator.SUBTRACT, Operator.SUBTRACT_OVERFLOWS))),
          Map.entry("negateExact", unary(Operator.NEGATE)),
          Map.entry("absExact", unary(Operator.ABS)),
          Map.entry("divideExact", division(Operator.DIVIDE)),
          Map.entry("floorDivExact", division(Operator.FLOOR_DIV)),
          Map.entry("ceilDivExact", division(Operator.CEIL_DIV)),
          Map.entry("toIntExact", held(ExactMethods::toInt)),
          Map.entry("clamp", held(ExactMethods::clamp)));

  private ExactMethods() {}

  /** Evaluates the arguments once, so that an expansion can use each of them twice. */
  private static Expansion held(Expansion expansion) {
    return use -> {
      List<Stmt> out = new ArrayList<>();
      List<Expr> arguments = new ArrayList<>();
      for (Expr argument : use.promoted().arguments()) {
        arguments.add(
            argument instanceof Constant ? argument : use.locals().hold("argument", argument, out));
      }
      return new Expr.Sequence(List.copyOf(out), expansion.expand(use.with(arguments)));
    };
  }

  private static Expansion binary(Operator operator, Operator overflows) {
    return held(
        use ->
            unless(
                Exprs.apply(overflows, Primitive.BOOLEAN, use.arguments()),
                overflow(use),
                Exprs.apply(operator, use.result(), use.arguments())));
  }

  private static Expansion byOne(Expansion binary) {
    return use -> binary.expand(use.with(List.of(use.argument(0), Constant.of(1))));
  }

  private static Expansion unary(Operator operator) {
    return held(
        use -> {
          String box = use.result() == Primitive.INT ? "Integer" : "Long";
          Site site =
              operator == Operator.ABS
                  ? arithmetic(use, "Overflow to represent absolute value of " + box + ".MIN_VALUE")
                  : overflow(use);
          return unless(isLeast(use), site, Exprs.apply(operator, use.argument(0)));
        });
  }

  private static Expansion division(Operator operator) {
    return held(
        use -> {
          Expr byMinusOne =
              Exprs.apply(Operator.EQUAL, use.argument(1), new Constant(use.result(), -1));
          return unless(
              Exprs.conditional(isLeast(use), byMinusOne, Constant.FALSE),
              overflow(use),
              LibraryMethods.division(operator).expand(use));
        });
  }

  private static Expr unsignedMultiply(Use given) {
    Expr factor = given.argument(1);
    if (factor.type() != given.result()) {
      factor =
          Exprs.apply(
              Operator.AND,
              Exprs.convert(factor, Primitive.LONG),
              new Constant(Primitive.LONG, 0xffffffffL));
    }
    return held(use ->
            unless(
                Exprs.apply(
                    Operator.UNSIGNED_MULTIPLY_OVERFLOWS, Primitive.BOOLEAN, use.arguments()),
                overflow(use, "unsigned "),
                Exprs.apply(Operator.MULTIPLY, use.result(), use.arguments())))
        .expand(given.with(List.of(given.argument(0), factor)));
  }

  private static Expansion power(Operator overflows, String kind) {
    return held(
        use ->
            unless(
                Exprs.apply(Operator.LESS, use.argument(1), new Constant(use.result(), 0)),
                arithmetic(use, "negative exponent"),
                unless(
                    Exprs.apply(overflows, Primitive.BOOLEAN, use.arguments()),
                    overflow(use, kind),
                    Exprs.apply(Operator.INTEGER_POW, use.result(), use.arguments()))));
  }

  private static Expr toInt(Use use) {
    Expr narrow = Exprs.convert(use.argument(0), Primitive.INT);
    Expr lost =
        Exprs.apply(Operator.NOT_EQUAL, Exprs.convert(narrow, Primitive.LONG), use.argument(0));
    return unless(lost, overflow(use), narrow);
  }

  private static Expr clamp(Use use) {
    Expr low = use.argument(1);
    Expr high = use.argument(2);
    Expr wrong = Exprs.apply(Operator.NOT, Exprs.apply(Operator.LESS_OR_EQUAL, low, high));
    if (low.primitive().isFloating()) {
      // 0 as the least and -0 as the most is wrong too.
      Expr order = Exprs.apply(Operator.COMPARE, Primitive.INT, List.of(low, high));
      wrong =
          Exprs.conditional(
              wrong, Constant.TRUE, Exprs.apply(Operator.GREATER, order, Constant.of(0)));
    }
    Expr clamped = Exprs.apply(Operator.MIN, high, Exprs.apply(Operator.MAX, use.argument(0), low));
    Site site = thrown(use, IllegalArgumentException.class, "min > max, or one of them is NaN");
    return unless(wrong, site, Exprs.convert(clamped, use.result()));
  }

  private static Expr isLeast(Use use) {
    return Exprs.apply(
        Operator.EQUAL, use.argument(0), new Constant(use.result(), use.result().min()));
  }

  private static Expr unless(Expr failure, Site site, Expr value) {
    Stmt test = new Stmt.If(failure, List.of(new Stmt.Fault(site, List.of())), List.of());
    return failure.equals(Constant.FALSE) ? value : new Expr.Sequence(List.of(test), value);
  }

  private static Site overflow(Use use) {
    return overflow(use, "");
  }

  private static Site overflow(Use use, String kind) {
    return arithmetic(
        use, kind + (use.result() == Primitive.INT ? "integer overflow" : "long overflow"));
  }

  private static Site arithmetic(Use use, String message) {
    return thrown(use, ArithmeticException.class, message);
  }

  private static Site thrown(Use use, Class<?> exception, String message) {
    return Site.thrown(use.position(), exception, message);
  }
}
