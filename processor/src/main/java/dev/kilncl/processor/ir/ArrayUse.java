package dev.kilncl.processor.ir;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The array parameters, by position, whose innermost elements a kernel may read and may write. */
public record ArrayUse(Set<Integer> read, Set<Integer> written) {
  public static ArrayUse of(Program program) {
    return new ArrayUse(
        parameters(
            program.find(Expr.Load.class).stream()
                .filter(load -> !(load.type() instanceof ArrayType))
                .map(Expr.Load::array)),
        parameters(program.find(Stmt.Store.class).stream().map(Stmt.Store::array)));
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
