package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers the {@link Reach} of each array parameter, so that only that part need be copied. */
final class Reaches {
  /** The host evaluates the terms, so an array with more distinct accesses is copied whole. */
  private static final int MOST_BOUNDS = 256;

  private final Terms terms;
  private final Map<Integer, Set<Reach>> found = new TreeMap<>();
  private final Set<Integer> unbounded = new HashSet<>();
  private final Set<Node> noted = Collections.newSetFromMap(new IdentityHashMap<>());

  Reaches(Terms terms) {
    this.terms = terms;
  }

  /** Notes one visit of an access to so many elements from an index on. */
  void note(Node access, Expr array, Range index, int span, State state) {
    noted.add(access);
    for (int parameter : state.isDead() ? List.<Integer>of() : parameters(array)) {
      if (index.tightLow() || index.tightHigh()) {
        found
            .computeIfAbsent(parameter, unused -> new LinkedHashSet<>())
            .add(new Reach(index.low(), terms.add(index.high(), span - 1)));
      } else {
        unbounded.add(parameter);
      }
    }
  }

  /** Returns the reaches that may be less than the whole array, by parameter. */
  Map<Integer, Reach> of(Program program) {
    for (Node node : program.find(Node.class)) {
      Expr array = unnotedArray(node);
      if (array != null) {
        unbounded.addAll(parameters(array));
      }
    }
    Map<Integer, Reach> reaches = new TreeMap<>();
    found.forEach(
        (parameter, parts) -> {
          if (!unbounded.contains(parameter) && parts.size() <= MOST_BOUNDS) {
            reaches.put(parameter, parts.stream().reduce(this::hull).orElseThrow());
          }
        });
    return reaches;
  }

  private Reach hull(Reach a, Reach b) {
    return new Reach(terms.min(a.first(), b.first()), terms.max(a.last(), b.last()));
  }

  private @Nullable Expr unnotedArray(Node node) {
    if (node instanceof Expr.Load e && !noted.contains(e)) {
      return e.array();
    } else if (node instanceof Stmt.Store s && !noted.contains(s)) {
      return s.array();
    } else if (node instanceof Expr.Intrinsic e
        && (e.builtin().readsArray() || e.builtin().writesArray())
        && (e.builtin().kind() == Builtin.Kind.TILE || !noted.contains(e.operands().get(1)))) {
      return e.operands().get(0);
    }
    return null;
  }

  private static List<Integer> parameters(Expr array) {
    List<Integer> parameters = new ArrayList<>();
    for (Origin origin : ((ArrayType) array.type()).origins()) {
      if (origin instanceof Origin.Argument argument && argument.level() == 0) {
        parameters.add(argument.parameter());
      }
    }
    return parameters;
  }
}
