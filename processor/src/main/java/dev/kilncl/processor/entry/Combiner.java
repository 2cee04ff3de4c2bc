package dev.kilncl.processor.entry;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a reduction folds two values.
 *
 * @param program its last function does it
 * @param identity null for a user's combiner, which has none
 * @param statics the hidden arguments that it takes after the two values
 */
record Combiner(Program program, @Nullable Expr identity, List<Expr> statics) {
  /** Returns null unless the kernel has a result. */
  static @Nullable Combiner of(Plan plan) {
    Reducer reducer = plan.spec().reducer();
    if (plan.combiner() != null) {
      return new Combiner(plan.combiner().withSuffix("$combiner"), null, List.of());
    } else if (!plan.spec().folds().isEmpty()) {
      return new Cells(plan).combiner();
    } else if (reducer == null) {
      return null;
    }
    Type type = plan.linked().program().kernel().result();
    Locals locals = new Locals();
    Variable a = locals.variable("a", type);
    Variable b = locals.variable("b", type);
    Position position = new Position("Reduction", reducer + "_" + type, "", 0);
    Stmt result = new Stmt.Return(reducer.fold(new Expr.Read(a), new Expr.Read(b)));
    Function fold = new Function("fold", position, List.of(a, b), type, List.of(result));
    return new Combiner(
        new Program(Map.of(fold.id(), fold)), reducer.identity((Primitive) type), List.of());
  }

  Type type() {
    return program.kernel().result();
  }

  /**
   * Binds it to an entry. If it reads static fields, it takes all the kernel's hidden arguments.
   */
  Combiner in(KernelCall kernel, int parameters) {
    int first = parameters - (program.kernel().parameters().size() - 2);
    return new Combiner(
        program, identity, IntStream.range(first, parameters).mapToObj(kernel::argument).toList());
  }

  Expr apply(EntryBuilder entry, Expr a, Expr b) {
    return entry.call(program.kernel(), Stream.concat(Stream.of(a, b), statics.stream()).toList());
  }
}
