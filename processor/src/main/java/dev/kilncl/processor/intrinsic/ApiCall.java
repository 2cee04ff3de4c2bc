package dev.kilncl.processor.intrinsic;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One call of an intrinsic, and the statements that its translation runs first. */
public final class ApiCall {
  final String method;
  final Type result;
  final Position position;
  final Locals locals;

  /** Names the arrays that are made. */
  final Supplier<String> ids;

  private final List<Expr> arguments;
  private final List<Stmt> out = new ArrayList<>();

  /** The arguments start with any receiver, and have the parameters' types. */
  public ApiCall(
      String method,
      Type result,
      List<Expr> arguments,
      Position position,
      Locals locals,
      Supplier<String> ids) {
    this.ids = ids;
    this.method = method;
    this.result = result;
    this.arguments = new ArrayList<>(arguments);
    this.position = position;
    this.locals = locals;
  }

  Expr argument(int number) {
    return arguments.get(number);
  }

  List<Expr> arguments() {
    return List.copyOf(arguments);
  }

  /** Evaluates the arguments, so that they can be used twice, in any order, or not at all. */
  void holdArguments() {
    arguments.replaceAll(value -> hold("argument", value));
  }

  Expr hold(String name, Expr value) {
    return Exprs.isLeaf(value) ? value : locals.hold(name, value, out);
  }

  void run(Stmt statement) {
    out.add(statement);
  }

  /** The builtin that is named as the method is. */
  Builtin builtin() {
    return Builtin.valueOf(LibraryMethods.constantName(method));
  }

  Expr intrinsic(Builtin builtin, Type type, Expr... operands) {
    return new Expr.Intrinsic(builtin, type, List.of(operands), position);
  }

  Expr within(Expr array, Expr index, int span) {
    return new Expr.Within(array, index, span, position);
  }

  /** The whole translation, given its value. */
  Expr finish(Expr value) {
    return Exprs.after(out, value);
  }
}
