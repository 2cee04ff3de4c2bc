package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.term.Terms;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.ir.Expr;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the highest value that an integer really takes in a launch. A range's upper bound is no
 * guide to that: for {@code min(i + width, n) - i} it is {@code n}.
 */
final class Peaks {
  /** A variable, or a local array, of one function. */
  private record Place(String function, Variable variable) {}

  private record Source(Function function, Expr value) {}

  private final Terms terms;
  private final Program program;
  private final IdentityHashMap<Expr, Term> bounds = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, Boolean> isExact = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, Boolean> isTight = new IdentityHashMap<>();
  private final Map<Place, List<Source>> sources = new HashMap<>();

  /** The indices, and the counters of loops that run to their ends. They reach their bounds. */
  private final Set<Place> counters = new HashSet<>();

  private final Map<Place, @Nullable Term> known = new HashMap<>();
  private final Set<Place> seen = new HashSet<>();

  Peaks(LinkedKernel kernel, Terms terms) {
    this.terms = terms;
    program = kernel.program();
    BoundValues.observe(
        kernel,
        terms,
        (node, range) -> {
          bounds.merge(node, range.high(), terms::max);
          isExact.merge(node, range.isExact(), Boolean::logicalAnd);
          isTight.merge(node, range.tightHigh(), Boolean::logicalAnd);
        });
    for (Function function : program.functions().values()) {
      Nodes.find(Node.class, function.body()).forEach(node -> note(function, node));
    }
    program.kernel().parameters().forEach(index -> counters.add(new Place(program.kernel().id(), index)));
  }

  private void note(Function function, Node node) {
    if (node instanceof Stmt.Declare s && s.value() != null) {
      add(function, s.variable(), new Source(function, s.value()));
    } else if (node instanceof Stmt.Assign s) {
      add(function, s.variable(), new Source(function, s.value()));
    } else if (node instanceof Stmt.Store s && isLocal(s.array())) {
      add(function, ((Expr.Read) s.array()).variable(), new Source(function, s.value()));
    } else if (node instanceof Expr.Call e) {
      Function callee = program.callee(e);
      for (int i = 0; i < e.arguments().size(); i++) {
        add(callee, callee.parameters().get(i), new Source(function, e.arguments().get(i)));
      }
    } else if (node instanceof Stmt.Loop s && !Labels.endsEarly(s) && s.test() instanceof Expr.Operation test && test.left() instanceof Expr.Read counter) {
      counters.add(new Place(function.id(), counter.variable()));
    }
  }

  private void add(Function owner, Variable variable, Source source) {
    sources.computeIfAbsent(new Place(owner.id(), variable), unused -> new ArrayList<>()).add(source);
  }

  private static boolean isLocal(Expr array) {
    return array instanceof Expr.Read && ((ArrayType) array.type()).origins().get(0) instanceof Origin.Fixed;
  }

  /** What the value is sure not to exceed. */
  Term bound(Expr value) {
    return bounds.getOrDefault(value, terms.constant(0));
  }

  Term peak(Function function, Expr value) {
    // A place that was met inside a cycle has only a part of its sources.
    seen.clear();
    known.clear();
    return requireNonNullElse(of(function, value), terms.constant(0));
  }

  /** Returns null if the launch does not say. */
  private @Nullable Term of(Function function, Expr value) {
    Term peak = isExact(value) ? bound(value) : estimate(function, value);
    return peak == null ? null : terms.min(peak, bound(value));
  }

  private boolean isExact(Expr value) {
    return isExact.getOrDefault(value, true);
  }

  private @Nullable Term estimate(Function function, Expr value) {
    if (value instanceof Expr.Read e) {
      Place place = new Place(function.id(), e.variable());
      return counters.contains(place) && isTight.getOrDefault(e, false) ? bound(e) : of(place);
    } else if (value instanceof Expr.Load e && isLocal(e.array())) {
      return of(new Place(function.id(), ((Expr.Read) e.array()).variable()));
    } else if (value instanceof Expr.Conditional e) {
      return either(of(function, e.whenTrue()), of(function, e.whenFalse()));
    } else if (value instanceof Expr.Convert e) {
      return e.operand().primitive().isFloating() ? null : of(function, e.operand());
    } else if (value instanceof Expr.Length) {
      return bound(value);
    }
    return value instanceof Expr.Operation e && e.operands().size() == 2 ? operation(function, e) : null;
  }

  private @Nullable Term operation(Function function, Expr.Operation node) {
    Term a = of(function, node.left());
    Term b = of(function, node.right());
    return switch (node.operator()) {
      case ADD -> a != null && b != null ? terms.add(a, b) : null;
      case MULTIPLY -> a != null && b != null ? terms.mul(a, b) : null;
      case MAX -> either(a, b);
      case MIN -> a != null && b != null ? terms.min(a, b) : either(a, b);
      case SUBTRACT -> b != null && (isExact(node.left()) || isExact(node.right())) ? a : null;
      case DIVIDE, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> a;
      case REMAINDER, FLOOR_MOD -> isExact(node.right()) ? b : null;
      default -> null;
    };
  }

  /** What a place passes on to itself adds nothing. */
  private @Nullable Term of(Place place) {
    if (seen.add(place)) {
      Term peak = null;
      for (Source source : sources.getOrDefault(place, List.of())) {
        peak = either(peak, of(source.function(), source.value()));
      }
      known.put(place, peak);
    }
    return known.get(place);
  }

  private @Nullable Term either(@Nullable Term a, @Nullable Term b) {
    return a == null ? b : b == null ? a : terms.max(a, b);
  }
}
