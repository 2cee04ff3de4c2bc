package dev.kilncl.processor.ir;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The array parameters, by position, whose innermost elements a kernel may read and may write. */
public record ArrayUse(Set<Integer> read, Set<Integer> written) {
  public static ArrayUse of(Program program) {
    Stream<Expr> loaded =
        program.find(Expr.Load.class).stream()
            .filter(load -> !(load.type() instanceof ArrayType))
            .map(Expr.Load::array);
    Stream<Expr> stored = program.find(Stmt.Store.class).stream().map(Stmt.Store::array);
    return new ArrayUse(
        parameters(Stream.concat(loaded, arrays(program, Builtin::readsArray))),
        parameters(Stream.concat(stored, arrays(program, Builtin::writesArray))));
  }

  /** The parameters that vectors or tiles are moved to or from. */
  public static Set<Integer> byVectors(Program program) {
    return parameters(
        arrays(
            program, b -> b.kind() != Builtin.Kind.ATOMIC && (b.readsArray() || b.writesArray())));
  }

  private static Stream<Expr> arrays(Program program, Predicate<Builtin> chosen) {
    return program.find(Expr.Intrinsic.class).stream()
        .filter(e -> chosen.test(e.builtin()))
        .map(e -> e.operands().get(0));
  }

  /** The parameters that any of these array expressions can be, or be a row of. */
  public static Set<Integer> parameters(Stream<Expr> arrays) {
    return arrays
        .flatMap(array -> ((ArrayType) array.type()).origins().stream())
        .filter(Origin.Argument.class::isInstance)
        .map(origin -> ((Origin.Argument) origin).parameter())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public Set<Integer> touched() {
    Set<Integer> touched = new TreeSet<>(read);
    touched.addAll(written);
    return touched;
  }
}
