package dev.kilncl.processor.prove;

import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the highest value that an integer really takes in a launch. A range's upper bound is no
 * guide to that: for {@code min(i + width, n) - i} it is {@code n}.
 */
final class Peaks {
  /** A variable, or a local array, of one function. */
  private record Place(String function, Variable variable) {}

  private record Source(Function function, Expr value) {
    Source of(Expr part) {
      return new Source(function, part);
    }
  }

  private record Addend(Source source, Term factor, boolean isAdded) {
    Addend of(Expr part) {
      return new Addend(source.of(part), factor, isAdded);
    }
  }

  private record Counting(Function function, List<Stmt> body, Expr end) {}

  // These keep a sum's work in bounds.
  private static final int MOST_CHOICES = 5;
  private static final int MOST_STEPS = 100;

  private final Terms terms;
  private final Program program;
  private final IdentityHashMap<Expr, Term> bounds = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, Boolean> isExact = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, Boolean> isTight = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, Boolean> isUniform = new IdentityHashMap<>();
  private final Map<Place, List<Source>> sources = new HashMap<>();

  /** The indices, and the counters of loops that run to their ends. They reach their bounds. */
  private final Set<Place> counters = new HashSet<>();

  private final List<Counting> loops = new ArrayList<>();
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
    loops.forEach(this::noteCounts);
    program
        .kernel()
        .parameters()
        .forEach(index -> counters.add(new Place(program.kernel().id(), index)));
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
    } else if (node instanceof Stmt.Loop s
        && !Labels.endsEarly(s)
        && s.test() instanceof Expr.Operation test
        && test.left() instanceof Expr.Read counter) {
      counters.add(new Place(function.id(), counter.variable()));
      loops.add(new Counting(function, s.body(), test.right()));
    }
  }

  /** What the rounds of a loop count up may get as far as the loop does. */
  private void noteCounts(Counting loop) {
    for (Expr.Operation sum : Nodes.find(Expr.Operation.class, loop.body)) {
      if (sum.operator() == Operator.ADD
          && sum.right() instanceof Expr.Constant
          && sum.left() instanceof Expr.Read count
          && isCopyOf(sum, new Source(loop.function, count), new HashSet<>())) {
        add(loop.function, count.variable(), new Source(loop.function, loop.end));
      }
    }
  }

  private boolean isCopyOf(Expr original, Source copy, Set<Place> visited) {
    if (copy.value() instanceof Expr.Read e) {
      Place place = new Place(copy.function().id(), e.variable());
      return visited.add(place)
          && sources.getOrDefault(place, List.of()).stream()
              .anyMatch(source -> isCopyOf(original, source, visited));
    }
    return copy.value() == original
        || ways(copy.value()).stream().anyMatch(way -> isCopyOf(original, copy.of(way), visited));
  }

  private void add(Function owner, Variable variable, Source source) {
    sources
        .computeIfAbsent(new Place(owner.id(), variable), unused -> new ArrayList<>())
        .add(source);
  }

  private static boolean isLocal(Expr array) {
    return array instanceof Expr.Read
        && ((ArrayType) array.type()).origins().get(0) instanceof Origin.Fixed;
  }

  /** What the value is sure not to exceed. */
  Term bound(Expr value) {
    return bounds.getOrDefault(value, terms.constant(0));
  }

  Term peak(Function function, Expr value) {
    // A place that was met inside a cycle has only a part of its sources.
    seen.clear();
    known.clear();
    return requireNonNullElse(of(new Source(function, value)), terms.constant(0));
  }

  /** Returns null if the launch does not say. */
  private @Nullable Term of(Source source) {
    Term sum = ofSum(List.of(new Addend(source, terms.constant(1), true)), MOST_CHOICES);
    return sum == null ? null : terms.min(sum, bound(source.value()));
  }

  /** Opens sums and choices, so that what is added and subtracted again cancels out. */
  private @Nullable Term ofSum(List<Addend> addends, int choices) {
    Deque<Addend> pending = new ArrayDeque<>(addends);
    List<Addend> plain = new ArrayList<>();
    for (int steps = 0; !pending.isEmpty(); steps++) {
      Addend next = pending.pop();
      List<Addend> parts = steps < MOST_STEPS ? parts(next) : List.of();
      List<Expr> ways =
          choices > 0 && !isKnown(next.source) ? ways(next.source.value()) : List.of();
      if (!ways.isEmpty()) {
        plain.addAll(pending);
        Term a = ofSum(concat(plain, next.of(ways.get(0))), choices - 1);
        Term b = ofSum(concat(plain, next.of(ways.get(1))), choices - 1);
        boolean isLeast = Nodes.is(next.source.value(), next.isAdded ? Operator.MIN : Operator.MAX);
        return isLeast && a != null && b != null ? terms.min(a, b) : either(a, b);
      } else if (parts.isEmpty()) {
        plain.add(next);
      }
      parts.forEach(pending::push);
    }
    return total(plain);
  }

  private static List<Addend> concat(List<Addend> some, Addend last) {
    return Stream.concat(some.stream(), Stream.of(last)).toList();
  }

  /** The two values of which this is one, or none. */
  private static List<Expr> ways(Expr value) {
    if (value instanceof Expr.Conditional e) {
      return List.of(e.whenTrue(), e.whenFalse());
    }
    return Nodes.is(value, Operator.MIN) || Nodes.is(value, Operator.MAX)
        ? ((Expr.Operation) value).operands()
        : List.of();
  }

  /** The addends that one is the sum of, or none. */
  private List<Addend> parts(Addend whole) {
    Source source = whole.source;
    Source only = onlySource(source);
    if (isKnown(source)) {
      return List.of();
    } else if (only != null) {
      return List.of(new Addend(only, whole.factor, whole.isAdded));
    } else if (source.value() instanceof Expr.Convert e && !e.operand().primitive().isFloating()) {
      return List.of(whole.of(e.operand()));
    }
    if (!(source.value() instanceof Expr.Operation e) || e.operands().size() != 2) {
      return List.of();
    }
    return switch (e.operator()) {
      case ADD -> List.of(whole.of(e.left()), whole.of(e.right()));
      case SUBTRACT ->
          List.of(
              whole.of(e.left()), new Addend(source.of(e.right()), whole.factor, !whole.isAdded));
      case MULTIPLY ->
          isKnown(source.of(e.left()))
              ? scaled(whole.of(e.right()), bound(e.left()))
              : isKnown(source.of(e.right()))
                  ? scaled(whole.of(e.left()), bound(e.right()))
                  : List.of();
      case SHIFT_LEFT ->
          isKnown(source.of(e.right()))
              ? scaled(whole.of(e.left()), terms.power(bound(e.right())))
              : List.of();
      default -> List.of();
    };
  }

  private List<Addend> scaled(Addend addend, Term factor) {
    return List.of(
        new Addend(
            addend.source,
            terms.mul(addend.factor, terms.abs(factor)),
            addend.isAdded == factor.max() >= 0));
  }

  /** What is subtracted is taken to get down to zero. */
  private @Nullable Term total(List<Addend> addends) {
    Term zero = terms.constant(0);
    Term sum = zero;
    Map<Object, Addend> net = new LinkedHashMap<>();
    for (Addend each : addends) {
      Term factor = each.isAdded ? each.factor : terms.sub(zero, each.factor);
      if (isKnown(each.source)) {
        sum = terms.add(sum, terms.mul(factor, bound(each.source.value())));
      } else {
        Object key =
            each.source.value() instanceof Expr.Read e
                ? new Place(each.source.function().id(), e.variable())
                : each.source.value();
        net.merge(
            key,
            new Addend(each.source, factor, each.isAdded),
            (a, b) -> new Addend(a.source, terms.add(a.factor, b.factor), a.isAdded && b.isAdded));
      }
    }
    for (Addend each : net.values()) {
      Term peak = each.factor.max() > 0 ? estimate(each.source) : zero;
      if (peak == null && each.isAdded) {
        return null;
      }
      sum = peak == null ? sum : terms.add(sum, terms.mul(terms.max(each.factor, zero), peak));
    }
    return sum;
  }

  /** Whether the launch's scalars and lengths alone give the value, which is then its bound. */
  private boolean isKnown(Source source) {
    Boolean answer = isUniform.get(source.value());
    if (answer == null) {
      isUniform.put(source.value(), false);
      Source only = onlySource(source);
      answer =
          isExact.getOrDefault(source.value(), true)
              || (only != null && isKnown(only))
              || (source.value() instanceof Expr.Operation e
                  && bound(e).min() < Integer.MAX_VALUE
                  && e.operands().stream().allMatch(operand -> isKnown(source.of(operand)))
                  && e.operator() != Operator.AND);
      isUniform.put(source.value(), answer);
    }
    return answer;
  }

  private @Nullable Source onlySource(Source source) {
    List<Source> all =
        source.value() instanceof Expr.Read e
            ? sources.get(new Place(source.function().id(), e.variable()))
            : null;
    return all != null && all.size() == 1 ? all.get(0) : null;
  }

  /** Of a value that is no sum. */
  private @Nullable Term estimate(Source source) {
    Expr value = source.value();
    String function = source.function().id();
    if (value instanceof Expr.Read e) {
      Place place = new Place(function, e.variable());
      return counters.contains(place) && isTight.getOrDefault(e, false) ? bound(e) : of(place);
    } else if (value instanceof Expr.Load e && isLocal(e.array())) {
      return of(new Place(function, ((Expr.Read) e.array()).variable()));
    } else if (value instanceof Expr.Length) {
      return bound(value);
    }
    if (!(value instanceof Expr.Operation e) || e.operands().size() != 2) {
      return null;
    }
    Term a = of(source.of(e.left()));
    Term b = of(source.of(e.right()));
    boolean isFixed = isKnown(source.of(e.right()));
    return switch (e.operator()) {
      case MULTIPLY -> a != null && b != null ? terms.mul(a, b) : null;
      case SHIFT_LEFT -> a != null && b != null ? terms.mul(a, terms.power(b)) : null;
      case DIVIDE, FLOOR_DIV -> a != null && isFixed ? terms.div(a, bound(e.right())) : a;
      case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> a;
      case AND -> a == null ? b : b == null ? a : terms.select(terms.le(0, b), b, a);
      case REMAINDER, FLOOR_MOD -> isFixed ? b : null;
      case MIN, MAX -> either(a, b);
      default -> null;
    };
  }

  /** What a place passes on to itself adds nothing. */
  private @Nullable Term of(Place place) {
    if (seen.add(place)) {
      Term peak = null;
      for (Source source : sources.getOrDefault(place, List.of())) {
        peak = either(peak, of(source));
      }
      known.put(place, peak);
    }
    return known.get(place);
  }

  private @Nullable Term either(@Nullable Term a, @Nullable Term b) {
    return a == null ? b : b == null ? a : terms.max(a, b);
  }
}
