package dev.kilncl.processor.intrinsic;

import static dev.kilncl.processor.intrinsic.VectorMethods.part;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import java.util.List;

/** Translates the methods of {@code Tiles}. Each takes the work-item first. */
final class TileMethods {
  private static final int SUMS = 8;
  private static final int HALF_ROW = 8;
  private static final RecordType REGISTERS = VectorMethods.type("Int", Primitive.INT, 4);
  private static final RecordType FLOAT_SUMS = VectorMethods.type("Float", Primitive.FLOAT, 4);
  private static final RecordType DOUBLE_SUMS = VectorMethods.type("Double", Primitive.DOUBLE, 4);

  private TileMethods() {}

  static boolean isFactor(String className) {
    return className.equals(KernelApi.PACKAGE + "Tiles$Left")
        || className.equals(KernelApi.PACKAGE + "Tiles$Right");
  }

  /** Users cannot see what a factor holds. */
  static RecordType factor(String className) {
    return new RecordType(className, List.of(new RecordType.Component("halves", REGISTERS)));
  }

  static Expr translate(ApiCall call) {
    call.holdArguments();
    Expr lane =
        bits(
            call.intrinsic(Builtin.ITEM_INDEX, Primitive.INT, call.argument(0)),
            Teams.SUB_GROUP_SIZE - 1,
            0);
    Expr second = call.argument(1);
    return switch (call.method) {
      case "row" -> add(bits(lane, 28, -2), bits(second, 2, 2));
      case "column" -> add(add(bits(lane, 3, 1), bits(second, 1, 0)), bits(second, 4, 1));
      case "multiplyAdd" -> multiplyAdd(call);
      default -> {
        Expr index = call.argument(2);
        if (call.arguments().size() > 3) {
          Expr row = Exprs.apply(Operator.MULTIPLY, bits(lane, 15, 0), call.argument(3));
          index = add(add(index, row), bits(lane, 16, -1));
        }
        Expr start = call.within(second, index, HALF_ROW);
        yield VectorMethods.make(
            call.result, unused -> call.intrinsic(call.builtin(), REGISTERS, second, start));
      }
    };
  }

  /** A tensor core multiplies by eight columns at once, so a tile takes two steps. */
  private static Expr multiplyAdd(ApiCall call) {
    Expr sums = call.argument(3);
    Expr at = call.hold("at", call.within(sums, call.argument(4), SUMS));
    Expr left = call.argument(1);
    Expr right = call.argument(2);
    boolean ofHalves = isFactor(((RecordType) left.type()).name());
    RecordType half = ofHalves ? FLOAT_SUMS : DOUBLE_SUMS;
    for (int step = 0; step < 2; step++) {
      int first = step * SUMS / 2;
      Expr old = VectorMethods.make(half, i -> new Expr.Load(sums, inside(at, first + i), null));
      Expr product =
          call.hold(
              "product",
              ofHalves
                  ? call.intrinsic(
                      Builtin.MULTIPLY_ADD,
                      half,
                      part(left, 0),
                      part(part(right, 0), 2 * step),
                      part(part(right, 0), 2 * step + 1),
                      old)
                  : call.intrinsic(
                      Builtin.MULTIPLY_ADD,
                      half,
                      part(left, 0),
                      part(left, 1),
                      part(right, step),
                      old));
      for (int i = 0; i < SUMS / 2; i++) {
        call.run(new Stmt.Store(sums, inside(at, first + i), part(product, i), null));
      }
    }
    return Constant.NOTHING;
  }

  /** An index in a range that has been checked. */
  private static Expr inside(Expr start, int offset) {
    return new Expr.Operation(
        Operator.ADD, Primitive.INT, List.of(start, Constant.of(offset)), true);
  }

  /** Masks a value, and shifts it to the left, or by a negative distance to the right. */
  private static Expr bits(Expr value, int mask, int shift) {
    Expr masked = Exprs.apply(Operator.AND, value, Constant.of(mask));
    return shift == 0
        ? masked
        : Exprs.apply(
            shift > 0 ? Operator.SHIFT_LEFT : Operator.SHIFT_RIGHT,
            masked,
            Constant.of(Math.abs(shift)));
  }

  private static Expr add(Expr a, Expr b) {
    return Exprs.apply(Operator.ADD, a, b);
  }
}
