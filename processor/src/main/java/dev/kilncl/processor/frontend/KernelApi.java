package dev.kilncl.processor.frontend;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.signature.ElementNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/** Translates the methods of {@code dev.kilncl.kernel}, but for those that are plain arithmetic. */
final class KernelApi {
  private KernelApi() {}

  static boolean declares(TypeElement type) {
    return type.getQualifiedName().toString().startsWith(ElementNames.API);
  }

  static boolean offers(ExecutableElement method) {
    TypeElement owner = ElementNames.owner(method);
    return declares(owner)
        && owner.getKind() != ElementKind.ENUM
        && LibraryMethods.find(method).isEmpty()
        && !Set.of("equals", "hashCode", "toString").contains(method.getSimpleName().toString());
  }

  static Expr translate(ExecutableElement method, ApiCall call, Scope scope) {
    TypeElement owner = ElementNames.owner(method);
    if (method.getKind() == ElementKind.CONSTRUCTOR) {
      return new Expr.Construct((RecordType) call.result, call.arguments());
    }
    List<String> components =
        owner.getRecordComponents().stream().map(c -> c.getSimpleName().toString()).toList();
    if (components.contains(call.method)) {
      return new Expr.Field(call.result, call.argument(0), components.indexOf(call.method));
    }
    return call.finish(
        switch (owner.getSimpleName().toString()) {
          case "Team", "WorkItem", "SubGroup" -> team(call, scope);
          case "Atomics" -> atomic(call);
          case "Tiles" -> TileMethods.translate(call);
          default -> VectorMethods.translate(call);
        });
  }

  /** Makes an array that the group shares. */
  static Expr shared(ApiCall call, Scope scope) {
    if (!Exprs.isLeaf(call.argument(0))) {
      call.run(new Stmt.Evaluate(call.argument(0)));
    }
    return new Expr.Allocate(
        (ArrayType) call.result, scope.newId(), true, List.of(call.argument(1)), call.position);
  }

  private static Expr team(ApiCall call, Scope scope) {
    if (call.result instanceof ArrayType) {
      return shared(call, scope);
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
