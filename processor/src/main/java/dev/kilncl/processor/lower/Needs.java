package dev.kilncl.processor.lower;

import dev.kilncl.processor.analyse.Plan;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.stream.Stream;

/** What a kernel asks of the device and the build. Only kernels that ask alike share a program. */
record Needs(boolean doubles, boolean fastMath) {
  static Needs of(Plan plan) {
    Program program = plan.versions().get(0).program();
    Stream<Type> declared =
        program.functions().values().stream()
            .flatMap(
                f ->
                    Stream.concat(
                        Stream.of(f.result()), f.parameters().stream().map(Variable::type)));
    Stream<Type> local = program.find(Stmt.Declare.class).stream().map(s -> s.variable().type());
    Stream<Type> computed = program.find(Expr.class).stream().map(Expr::type);
    boolean doubles =
        Stream.of(declared, local, computed).flatMap(types -> types).anyMatch(Needs::hasDouble);
    return new Needs(doubles, plan.kernel().fastMath());
  }

  private static boolean hasDouble(Type type) {
    return type instanceof ArrayType array ? hasDouble(array.element()) : type == Primitive.DOUBLE;
  }
}
