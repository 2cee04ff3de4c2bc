package dev.kilncl.processor.prove;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.dependence.RelationalProofs;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * For each check and each operation that could overflow, the condition on the launch under which it
 * cannot fail. A helper's nodes are visited once per call, and are safe only if every visit is.
 */
final class Proofs {
  private static final class Proof {
    final Set<Term> conditions = new LinkedHashSet<>();
    final List<Range.Source> sources = new ArrayList<>();

    /** Whether the conditions are expected to hold in a launch that does not fault. */
    boolean likely = true;

    Check.@Nullable Reason reason;
  }

  private final Terms terms;
  private final IdentityHashMap<Node, Proof> proofs = new IdentityHashMap<>();

  // An IdentityHashMap's order changes from run to run, and the descriptor must not.
  private final List<Node> order = new ArrayList<>();

  private int pauses;

  Proofs(Terms terms) {
    this.terms = terms;
  }

  /** Notes that {@code node}, which works on {@code value}, is safe here if the condition holds. */
  void note(Node node, State state, Term condition, Range value) {
    if (isTentative()) {
      return;
    }
    Proof proof = proofs.get(node);
    if (proof == null) {
      proof = new Proof();
      proofs.put(node, proof);
      order.add(node);
    }
    Term needed = terms.implies(state.reached, condition);
    if (!needed.is(1)) {
      proof.conditions.add(needed);
      proof.likely &= value.isTight() && !condition.is(0);
      if (!proof.likely && proof.reason == null) {
        proof.reason = reason(value);
      }
    }
    // A divisor may be meant to wrap, as an index is not.
    if (value.source() != null && !(node instanceof Expr.NonZero)) {
      proof.sources.add(value.source());
    }
  }

  /** Evaluates something under assumptions from which no proof may be drawn. */
  <T> T tentatively(Supplier<T> evaluation) {
    pauses++;
    try {
      return evaluation.get();
    } finally {
      pauses--;
    }
  }

  boolean isTentative() {
    return pauses > 0;
  }

  /**
   * Whether this is a tentative evaluation inside another, where following calls would be
   * exponential.
   */
  boolean isFarFetched() {
    return pauses > 1;
  }

  /** Gives checks the further conditions under which {@link RelationalProofs} finds them safe. */
  void widen(Trace trace) {
    IdentityHashMap<Node, Term> others =
        RelationalProofs.run(
            trace,
            node -> !proofs.containsKey(node) || proof(node).conditions.isEmpty(),
            node -> proof(node).likely);
    for (Node node : order) {
      Term other = others.get(node);
      if (other != null) {
        Proof proof = proof(node);
        Term own = terms.constant(proof.likely ? 1 : 0);
        Term either = terms.or(proof.conditions.stream().reduce(own, terms::and), other);
        proof.conditions.clear();
        proof.conditions.addAll(either.is(1) ? Set.of() : Set.of(either));
        proof.likely = true;
        proof.reason = null;
      }
    }
  }

  /** The nodes that are safe in every launch. */
  Set<Node> certain() {
    Set<Node> safe = Collections.newSetFromMap(new IdentityHashMap<>());
    order.stream().filter(node -> proof(node).conditions.isEmpty()).forEach(safe::add);
    return safe;
  }

  /**
   * Adds to {@code safe} the checks that a test before the launch can replace, and the arithmetic
   * that their indices come from, and returns that test. Other arithmetic may be meant to wrap, as
   * in a hash, and must not make the test fail.
   */
  Term hoist(Set<Node> safe) {
    Set<Term> conditions = new LinkedHashSet<>();
    Deque<Range.Source> sources = new ArrayDeque<>();
    for (Node node : order) {
      Proof proof = proof(node);
      if (proof.likely && !(node instanceof Expr.Operation)) {
        safe.add(node);
        conditions.addAll(proof.conditions);
        sources.addAll(proof.sources);
      }
    }
    Set<Range.Source> seen = new HashSet<>();
    while (!sources.isEmpty()) {
      Range.Source source = sources.remove();
      if (!seen.add(source)) {
        continue;
      }
      sources.addAll(source.inputs);
      Proof proof = source.operation == null ? null : proofs.get(source.operation);
      if (proof != null && proof.likely) {
        safe.add(source.operation);
        conditions.addAll(proof.conditions);
      }
    }
    return conditions.stream().reduce(terms.constant(1), terms::and);
  }

  /** Says what {@link #hoist} makes of each check. */
  List<Check> checks(boolean checksIndices) {
    List<Check> checks = new ArrayList<>();
    for (Node node : order) {
      Proof proof = proof(node);
      Check.Placement placement =
          proof.conditions.isEmpty()
              ? Check.Placement.PROVED
              : proof.likely ? Check.Placement.BEFORE_LAUNCH : Check.Placement.REMAINS;
      List<Term> asked = proof.likely ? List.copyOf(proof.conditions) : List.of();
      if (node instanceof Expr.NonZero e && e.site() instanceof Site.ZeroDivisor site) {
        checks.add(new Check(site.position(), null, placement, proof.reason, asked));
      } else if (checksIndices && node instanceof Expr.Load e) {
        checks.add(new Check(requireNonNull(e.check()), e.array(), placement, proof.reason, asked));
      } else if (checksIndices && node instanceof Stmt.Store s) {
        checks.add(new Check(requireNonNull(s.check()), s.array(), placement, proof.reason, asked));
      } else if (checksIndices && node instanceof Expr.Within e) {
        checks.add(new Check(e.check(), e.array(), placement, proof.reason, asked));
      }
    }
    return checks;
  }

  private static Check.Reason reason(Range value) {
    if (value.isTight()) {
      return Check.Reason.OUTSIDE;
    }
    return value.source() == null || value.source().reason == null
        ? Check.Reason.ARITHMETIC
        : value.source().reason;
  }

  private Proof proof(Node node) {
    return requireNonNull(proofs.get(node));
  }
}
