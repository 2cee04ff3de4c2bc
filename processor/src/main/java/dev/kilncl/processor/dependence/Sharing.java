package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What becomes of a kernel's updates.
 *
 * @param shared those whose elements other work-items may update too
 * @param sometimesShared those that stay plain where {@code apart} holds: their elements are then
 *     their work-items' own, or arrays overlap whose stores they would reorder
 * @param all these and the rest
 */
public record Sharing(
    List<Update> shared, List<Update> sometimesShared, Term apart, List<Update> all) {

  /** Beyond so many different updates of one array, all are taken to meet. */
  private static final int MOST_COMPARED = 16;

  static Sharing of(Trace trace, ArrayUse use) {
    Terms terms = trace.terms;
    List<Update> all = FindUpdates.run(trace);
    List<Update> candidates =
        trace.kernel.spec().hasPlainUpdates() ? List.of() : withoutOverwritten(trace, all);
    Map<List<Object>, Access> distinct = new LinkedHashMap<>();
    for (Update update : candidates) {
      distinct.putIfAbsent(key(update.store()), update.store());
    }
    Ownership ownership = new Ownership(trace);
    Map<List<Object>, Term> conditions = new HashMap<>();
    IdentityHashMap<Node, Term> byStore = new IdentityHashMap<>();
    for (Update update : candidates) {
      Access store = update.store();
      Term own =
          conditions.computeIfAbsent(
              key(store), unused -> apart(store, distinct.values(), ownership, terms));
      byStore.merge(store.node, own, terms::and);
    }
    List<Update> shared = new ArrayList<>();
    List<Update> sometimes = new ArrayList<>();
    List<Update> deferring = new ArrayList<>();
    Term apart = terms.constant(1);
    Term deferringApart = terms.constant(1);
    Term mayDefer = terms.constant(1);
    for (Update update : all) {
      Term own = byStore.getOrDefault(update.store().node, terms.constant(1));
      Term isUnseen = own.is(1) ? own : isUnseen(update, trace, use);
      if (!isUnseen.is(1)) {
        deferring.add(update);
        deferringApart = terms.and(deferringApart, own);
        mayDefer = terms.and(mayDefer, isUnseen);
      } else if (own.is(0)) {
        shared.add(update);
      } else if (!own.is(1)) {
        sometimes.add(update);
        apart = terms.and(apart, own);
      }
    }
    // One version has all the atomics that only some launches need, and no launch may be kept from
    // it.
    return sometimes.isEmpty()
        ? new Sharing(shared, deferring, terms.or(deferringApart, terms.not(mayDefer)), all)
        : new Sharing(shared, sometimes, apart, all);
  }

  /** When no other parameter can show that an update has deferred some stores. */
  private static Term isUnseen(Update update, Trace trace, ArrayUse use) {
    Term all = trace.terms.constant(1);
    for (Stmt store : update.region() == null ? List.<Stmt>of() : update.region().deferred()) {
      Expr array = ((Stmt.Store) store).array();
      for (int written : ArrayUse.parameters(Stream.of(array))) {
        for (int other : use.touched()) {
          Type element = ((ArrayType) trace.kernel.argument(other)).innermost();
          if (other != written && element.equals(((ArrayType) array.type()).innermost())) {
            all = trace.terms.and(all, trace.terms.disjoint(written, other));
          }
        }
      }
    }
    return all;
  }

  private static List<Object> key(Access store) {
    return List.of(store.array, store.element, store.place.guard());
  }

  private static Term apart(
      Access store, Collection<Access> all, Ownership ownership, Terms terms) {
    Term apart = terms.constant(1);
    int compared = 0;
    boolean isOwn = all.size() > 1 && ownership.isAlwaysOwn(store);
    for (Access other : all) {
      if (store.sharesOrigin(other) && !(isOwn && store.hasElementOf(other))) {
        apart =
            ++compared > MOST_COMPARED
                ? terms.constant(0)
                : terms.and(apart, ownership.apart(store, other));
      }
      if (apart.is(0)) {
        break;
      }
    }
    return apart;
  }

  /** An index that first sets an element takes it for its own, and no atomic would mend that. */
  private static List<Update> withoutOverwritten(Trace trace, List<Update> updates) {
    if (updates.isEmpty() || trace.kernel.spec().isGroup()) {
      return updates;
    }
    Set<Access> updating = new HashSet<>();
    updates.forEach(update -> updating.add(update.store()));
    Map<List<Object>, Access> set = new HashMap<>();
    for (Access access : trace.accesses) {
      if (access.isStore() && !updating.contains(access)) {
        set.putIfAbsent(List.of(access.array, access.element), access);
      }
    }
    List<Update> kept = new ArrayList<>();
    for (Update update : updates) {
      Access store = update.store();
      Access first = set.get(List.of(store.array, store.element));
      if (first == null
          || !first.hasElementOf(store)
          || !store.place.guard().containsAll(first.place.guard())) {
        kept.add(update);
      }
    }
    return kept;
  }

  /** All updates that are atomic in some launch. */
  public List<Update> atomic() {
    List<Update> both = new ArrayList<>(shared);
    both.addAll(sometimesShared);
    return both;
  }
}
