package dev.kilncl.processor.analyse;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The array parameters, by position, whose elements a kernel may read and may write. */
public record ArrayUse(Set<Integer> read, Set<Integer> written) {
  static ArrayUse of(Program program) {
    return new ArrayUse(
        parameters(program.find(Expr.Load.class).stream().map(Expr.Load::array)),
        parameters(program.find(Stmt.Store.class).stream().map(Stmt.Store::array)));
  }

  /** The parameters that any of these array expressions can be. */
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
