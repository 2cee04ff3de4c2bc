package dev.kilncl.processor.lower;

import dev.kilncl.processor.c.CExpr;
import dev.kilncl.processor.c.Support;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells the IR's types and constants in C. */
final class CTypes {
  private final Support support;

  CTypes(Support support) {
    this.support = support;
  }

  /** The type of a variable. An array is a pointer with a length. */
  String name(Type type) {
    if (type instanceof ArrayType array) {
      String name = "kiln_" + array.element() + "s";
      return support.define(
          name,
          "typedef struct { global "
              + stored(array.element())
              + " *data; int length; } "
              + name
              + ";");
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> "bool";
      case BYTE -> "char";
      case CHAR -> "ushort";
      default -> type.toString();
    };
  }

  /** The type of an array element or a kernel's argument, where C gives {@code bool} no size. */
  String stored(Type type) {
    return type == Primitive.BOOLEAN ? "uchar" : name(type);
  }

  /** What a function returns when it faults. Nobody looks at it. */
  @Nullable CExpr placeholder(Type type) {
    if (type instanceof Primitive) {
      return type == Primitive.VOID ? null : CExpr.atom(0);
    }
    return new CExpr.Braces(List.of(CExpr.atom(0))).cast(name(type));
  }

  CExpr literal(Expr.Constant constant) {
    Primitive type = constant.type();
    long bits = constant.bits();
    if (type.isFloating()) {
      return floating(type, constant.floatingValue());
    } else if (type == Primitive.BOOLEAN) {
      return CExpr.atom(bits != 0);
    } else if (type.bytes() >= Integer.BYTES && bits == type.min()) {
      // Its magnitude is no literal of its type.
      return CExpr.atom(type == Primitive.INT ? "INT_MIN" : "LONG_MIN");
    }
    CExpr value = signed(bits < 0, Math.abs(bits) + (type == Primitive.LONG ? "L" : ""));
    return type.bytes() < Integer.BYTES ? value.cast(name(type)) : value;
  }

  private static CExpr floating(Primitive type, double value) {
    boolean negative = Double.doubleToRawLongBits(value) < 0;
    if (!Double.isFinite(value)) {
      CExpr special = signed(negative, Double.isNaN(value) ? "NAN" : "INFINITY");
      return type == Primitive.FLOAT ? special : special.cast("double");
    }
    return signed(negative, decimal(type, Math.abs(value)) + (type == Primitive.FLOAT ? "f" : ""));
  }

  /** The fewest digits that read back exactly. {@code toString} differs between JDKs. */
  private static String decimal(Primitive type, double value) {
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
