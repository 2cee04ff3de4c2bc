package dev.kilncl.processor.intrinsic;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Translates the methods of {@code dev.kilncl.kernel}, but for those that are plain arithmetic. */
final class KernelApi {
  static final String PACKAGE = "dev.kilncl.kernel.";

  private static final Set<String> CLASSES =
      Set.of(
          "Team",
          "WorkItem",
          "SubGroup",
          "Atomics",
          "Copies",
          "Tiles",
          "Float2",
          "Float4",
          "Int2",
          "Int4",
          "Long2",
          "Double2");
  private static final List<String> COMPONENTS = List.of("x", "y", "z", "w");

  private KernelApi() {}

  static boolean offers(String className, String method) {
    return className.startsWith(PACKAGE)
        && CLASSES.contains(className.substring(PACKAGE.length()))
        && !Set.of("equals", "hashCode", "toString", "getClass").contains(method);
  }

  static Expr translate(String className, ApiCall call) {
    if (call.method.equals("<init>")) {
      return new Expr.Construct((RecordType) call.result, call.arguments());
    } else if (COMPONENTS.contains(call.method)) {
      return new Expr.Field(call.result, call.argument(0), COMPONENTS.indexOf(call.method));
    }
    return call.finish(
        switch (className.substring(PACKAGE.length())) {
          case "Team", "WorkItem", "SubGroup" -> team(call);
          case "Atomics" -> atomic(call);
          case "Copies" ->
              call.method.equals("start")
                  ? VectorMethods.startCopy(call)
                  : call.intrinsic(
                      call.builtin(), Primitive.VOID, call.arguments().toArray(Expr[]::new));
          case "Tiles" -> TileMethods.translate(call);
          default -> VectorMethods.translate(call);
        });
  }

  /** Makes an array that the group shares. */
  private static Expr shared(ApiCall call) {
    if (!Exprs.isLeaf(call.argument(0))) {
      call.run(new Stmt.Evaluate(call.argument(0)));
    }
    return new Expr.Allocate(
        (ArrayType) call.result, call.ids.get(), call.argument(1), call.position);
  }

  private static Expr team(ApiCall call) {
    if (call.result instanceof ArrayType) {
      return shared(call);
    } else if (call.result == Primitive.BOOLEAN) {
      boolean isAny = call.method.equals("any");
      Expr counted = isAny ? call.argument(1) : Exprs.apply(Operator.NOT, call.argument(1));
      Expr count = call.intrinsic(Builtin.COUNT, Primitive.INT, call.argument(0), counted);
      return Exprs.apply(isAny ? Operator.NOT_EQUAL : Operator.EQUAL, count, Constant.of(0));
    }
    List<Expr> operands = new ArrayList<>(call.arguments());
    if (call.builtin().folds()) {
      // Without the enum's type, a kernel does not depend on the list of its constants.
      operands.set(
          1,
          operands.get(1) instanceof Expr.View view && view.operand() instanceof Constant ordinal
              ? ordinal
              : new Expr.View(Primitive.INT, operands.get(1), call.position));
    }
    return new Expr.Intrinsic(call.builtin(), call.result, List.copyOf(operands), call.position);
  }

  private static Expr atomic(ApiCall call) {
    call.holdArguments();
    List<Expr> operands = new ArrayList<>(call.arguments());
    if (!operands.isEmpty()) {
      operands.set(1, call.within(call.argument(0), call.argument(1), 1));
    }
    return new Expr.Intrinsic(call.builtin(), call.result, List.copyOf(operands), call.position);
  }
}
