package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.print.CExpr;
import java.math.BigDecimal;
import java.math.MathContext;

/** Spells primitive types and constants in C. */
final class Literals {
  /** Every whole number below this is a float, and so needs all its digits. */
  private static final int EXACT_IN_FLOAT = 1 << 24;

  private Literals() {}

  static String typeName(Primitive type) {
    return switch (type) {
      case BOOLEAN -> "bool";
      case BYTE -> "char";
      case CHAR -> "ushort";
      default -> type.toString();
    };
  }

  static CExpr of(Expr.Constant constant) {
    Primitive type = constant.type();
    long bits = constant.bits();
    if (type.isFloating()) {
      return floating(type, constant.floatingValue());
    } else if (type == Primitive.BOOLEAN) {
      return CExpr.atom(bits != 0);
    } else if (type == Primitive.UINT) {
      return CExpr.atom(bits + "u");
    } else if (type.bytes() >= Integer.BYTES && bits == type.min()) {
      // Its magnitude is no literal of its type.
      return CExpr.atom(type == Primitive.INT ? "INT_MIN" : "LONG_MIN");
    }
    CExpr value = signed(bits < 0, Math.abs(bits) + (type == Primitive.LONG ? "L" : ""));
    return type.bytes() < Integer.BYTES ? value.cast(typeName(type)) : value;
  }

  /** Not every driver takes NAN, INFINITY or {@code as_float} in an initialiser. */
  static CExpr inTable(Expr.Constant constant) {
    Primitive type = constant.type();
    if (!type.isFloating() || Double.isFinite(constant.floatingValue())) {
      return of(constant);
    }
    double value = constant.floatingValue();
    return floating(type, Double.isNaN(value) ? 0 : Math.signum(value)).op("/", floating(type, 0));
  }

  private static CExpr floating(Primitive type, double value) {
    boolean isFloat = type == Primitive.FLOAT;
    if (!Double.isFinite(value)) {
      // NVIDIA's compiler would leave a division by zero to the device, where it is slow.
      return isFloat
          ? CExpr.call(
              "as_float", CExpr.atom("0x%xu".formatted(Float.floatToIntBits((float) value))))
          : CExpr.call("as_double", CExpr.atom("0x%xUL".formatted(Double.doubleToLongBits(value))));
    }
    return signed(
        Math.copySign(1, value) < 0, decimal(type, Math.abs(value)) + (isFloat ? "f" : ""));
  }

  /** The fewest digits that read back exactly. {@code toString} differs between JDKs. */
  private static String decimal(Primitive type, double value) {
    if (value < EXACT_IN_FLOAT && value == Math.rint(value)) {
      return (int) value + ".0";
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = 1; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits));
      boolean isPlain = Math.abs(rounded.precision() - rounded.scale()) < 10;
      String text = isPlain ? rounded.toPlainString() : rounded.toString();
      double back = type == Primitive.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
      if (back == value) {
        return text.contains(".") || text.contains("E") ? text : text + ".0";
      }
    }
  }

  private static CExpr signed(boolean negative, String magnitude) {
    return negative ? new CExpr.Prefix("-", CExpr.atom(magnitude)) : CExpr.atom(magnitude);
  }
}
