package dev.kilncl.processor.ir;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The array parameters, by position, whose innermost elements a kernel may read and may write. */
public record ArrayUse(Set<Integer> read, Set<Integer> written) {
  /** A combiner has the arrays of static fields, which it only reads. */
  public static ArrayUse of(Program program, @Nullable Program combiner) {
    ArrayUse use = of(program);
    if (combiner != null) {
      use.read.addAll(of(combiner).read);
    }
    return use;
  }

  public static ArrayUse of(Program program) {
    Set<Integer> read = new TreeSet<>();
    Set<Integer> written = new TreeSet<>();
    for (Node node : program.find(Node.class)) {
      if (node instanceof Expr.Load load && load.isInnermost()) {
        add(load.array(), read);
      } else if (node instanceof Stmt.Store store) {
        add(store.array(), written);
      } else if (node instanceof Expr.Intrinsic e) {
        if (e.builtin().readsArray()) {
          add(e.operands().get(0), read);
        }
        if (e.builtin().writesArray()) {
          add(e.operands().get(0), written);
        }
      }
    }
    return new ArrayUse(read, written);
  }

  /** The parameters that vectors or tiles are moved to or from. */
  public static Set<Integer> byVectors(Program program) {
    Set<Integer> parameters = new TreeSet<>();
    for (Expr.Intrinsic e : program.find(Expr.Intrinsic.class)) {
      if (e.builtin().movesVectors()) {
        add(e.operands().get(0), parameters);
      }
    }
    return parameters;
  }

  /** The parameters that any of these array expressions can be, or be a row of. */
  public static Set<Integer> parameters(Stream<Expr> arrays) {
    Set<Integer> parameters = new TreeSet<>();
    arrays.forEach(array -> add(array, parameters));
    return parameters;
  }

  private static void add(Expr array, Set<Integer> parameters) {
    for (Origin origin : ((ArrayType) array.type()).origins()) {
      if (origin instanceof Origin.Argument argument) {
        parameters.add(argument.parameter());
      }
    }
  }

  public Set<Integer> touched() {
    Set<Integer> touched = new TreeSet<>(read);
    touched.addAll(written);
    return touched;
  }

  /** The array parameters whose elements some code loads, other than by intrinsics. */
  public static Set<Integer> loaded(List<? extends Node> code) {
    return parameters(
        Nodes.find(Expr.Load.class, code).stream()
            .filter(Expr.Load::isInnermost)
            .map(Expr.Load::array));
  }

  /** The same for stores. */
  public static Set<Integer> stored(List<? extends Node> code) {
    return parameters(Nodes.find(Stmt.Store.class, code).stream().map(Stmt.Store::array));
  }
}
