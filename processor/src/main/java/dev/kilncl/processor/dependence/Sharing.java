package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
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
 * @param sometimesShared those whose elements are their work-items' own in some launches
 * @param reordering those that move other stores past their load or store if they are atomic
 * @param apart the launches in which both of those kinds stay plain
 * @param mayReorder those in which no overlap of arrays shows such a move
 * @param all these and the rest
 */
public record Sharing(
    List<Update> shared,
    List<Update> sometimesShared,
    List<Update> reordering,
    Term apart,
    Term mayReorder,
    List<Update> all) {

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
    Term staysPlain = terms.or(deferringApart, terms.not(mayDefer));
    return new Sharing(shared, sometimes, deferring, terms.and(apart, staysPlain), mayDefer, all);
  }

  /**
   * When no other parameter can show that an update has deferred some stores, or has put its load
   * off until after some.
   */
  private static Term isUnseen(Update update, Trace trace, ArrayUse use) {
    List<Stmt> deferred = update.region() == null ? List.of() : update.region().deferred();
    Term all =
        trace.terms.ifDisjoint(
            trace.kernel,
            trace.terms.constant(1),
            ArrayUse.parameters(deferred.stream().map(store -> ((Stmt.Store) store).array())),
            use.touched());
    Access load = update.load();
    if (load != null) {
      Stream<Access> between =
          trace.accesses.subList(load.number + 1, update.store().number).stream();
      all =
          trace.terms.ifDisjoint(
              trace.kernel,
              all,
              arrays(Stream.of(load)),
              arrays(between.filter(access -> !access.isLoad())));
    }
    return all;
  }

  private static Set<Integer> arrays(Stream<Access> accesses) {
    return ArrayUse.parameters(accesses.map(access -> (Expr) Nodes.children(access.node).get(0)));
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
    return Stream.of(shared, sometimesShared, reordering).flatMap(List::stream).toList();
  }

  /** Those that are atomic in some launch where {@code mayReorder} fails. */
  public List<Update> inOrder() {
    return Stream.of(shared, sometimesShared).flatMap(List::stream).toList();
  }
}
