package dev.kilncl.processor.dependence;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import dev.kilncl.runtime.internal.term.Access.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists a kernel's {@link Conflicts}. Where it is in doubt it leaves an access out. */
final class FindConflicts {
  /** The host compares each with each. */
  private static final int MOST_FOR_ARRAY = 12;

  private static final int ODD = 1_000_003;
  private static final int MOST_COMPARED = 8;
  private static final int MOST_DIGESTED = 16;

  private final Trace trace;
  private final Terms terms;
  private final Sharing sharing;
  private final Map<Access, Update> roles = new HashMap<>();
  private final Map<Symbol, Access> loads = new HashMap<>();

  /** Numbers the sets of updates that may run beside each other. */
  private final Map<List<Object>, Integer> companies = new HashMap<>();

  /** For each value that counts, where it first does. */
  private final Map<Symbol, Place> firstUses = new HashMap<>();

  private FindConflicts(Trace trace, Sharing sharing) {
    this.trace = trace;
    this.sharing = sharing;
    terms = trace.terms;
  }

  static Conflicts run(Trace trace, Sharing sharing, ArrayUse use) {
    FindConflicts pass = new FindConflicts(trace, sharing);
    Program program = trace.kernel.program();
    boolean isOrdered = trace.kernel.spec().allowsRaces() || program.uses(Builtin.FENCE::equals);
    Map<Integer, Term> apart = new TreeMap<>();
    List<Conflicts.Certain> accesses = isOrdered ? List.of() : pass.list(use, apart);
    List<Term> extents = accesses.isEmpty() ? List.of() : trace.space.extents;
    int unordered = trace.barriers.isEmpty() ? extents.size() : Teams.DIMENSIONS;
    return new Conflicts(extents, unordered, apart, accesses);
  }

  static Term apart(Trace trace, Sharing sharing, int parameter) {
    List<Access> accesses = new ArrayList<>();
    for (Access access : trace.accesses) {
      boolean isOwn =
          access.array.origins().stream()
              .anyMatch(
                  origin -> origin instanceof Origin.Argument own && own.parameter() == parameter);
      if (isOwn && access.array.depth() == 1 && (access.reads() || access.writes())) {
        if (access.parameter() < 0) {
          return trace.terms.constant(0);
        }
        accesses.add(access);
      }
    }
    // The trace does not say where atomics and vectors reach.
    return accesses.isEmpty() || trace.kernel.program().uses(builtin -> true)
        ? trace.terms.constant(0)
        : new FindConflicts(trace, sharing).apart(accesses);
  }

  private List<Conflicts.Certain> list(ArrayUse use, Map<Integer, Term> apart) {
    Map<Integer, List<Access>> byArray = new TreeMap<>();
    for (Access access : trace.accesses) {
      if (access.parameter() >= 0
          && access.array.depth() == 1
          && (access.reads() || access.writes())) {
        byArray.computeIfAbsent(access.parameter(), unused -> new ArrayList<>()).add(access);
      }
      if (access.reads()) {
        loads.put(access.value, access);
      }
    }
    for (Update update : sharing.all()) {
      // Any other is atomic too, but its order matters.
      if (update.operator() != null) {
        roles.put(update.store(), update);
      }
    }
    List<Conflicts.Certain> all = new ArrayList<>();
    byArray.forEach(
        (parameter, accesses) -> {
          boolean isWritten = use.written().contains(parameter);
          Term own = isWritten ? apart(accesses) : terms.constant(1);
          if (!own.is(1) || mayOverlap(parameter, byArray.keySet(), use)) {
            int before = all.size();
            add(accesses, all);
            if (isWritten && all.size() > before) {
              apart.put(parameter, own);
            }
          }
        });
    return apart.isEmpty() ? List.of() : all;
  }

  private boolean mayOverlap(int array, Set<Integer> arrays, ArrayUse use) {
    Type element = ((ArrayType) trace.kernel.argument(array)).innermost();
    for (int other : arrays) {
      if (other != array
          && (use.written().contains(array) || use.written().contains(other))
          && ((ArrayType) trace.kernel.argument(other)).innermost().equals(element)) {
        return true;
      }
    }
    return false;
  }

  private Term apart(List<Access> accesses) {
    Map<List<Object>, Access> distinct = new LinkedHashMap<>();
    for (Access access : accesses) {
      distinct.merge(
          List.of(access.element, access.place.guard()), access, (a, b) -> a.writes() ? a : b);
    }
    List<Access> few = List.copyOf(distinct.values());
    Ownership ownership = new Ownership(trace);
    Term apart = terms.constant(few.size() > MOST_COMPARED ? 0 : 1);
    for (int a = 0; a < few.size(); a++) {
      for (int b = a; b < few.size() && !apart.is(0); b++) {
        if (few.get(a).writes() || few.get(b).writes()) {
          Term own = ownership.apart(few.get(a), few.get(b));
          apart =
              terms.and(
                  apart, own.is(1) ? own : terms.or(own, inOtherParts(few.get(a), few.get(b))));
        }
      }
    }
    return apart;
  }

  /** When one access stays wholly before the other in their array. */
  private Term inOtherParts(Access a, Access b) {
    boolean mayDiffer = a.element != b.element && !a.element.isLoaded && !b.element.isLoaded;
    Bounds.Range first = mayDiffer ? trace.bounds(a.place).ofSum(a.element) : null;
    Bounds.Range second = mayDiffer ? trace.bounds(b.place).ofSum(b.element) : null;
    return first == null || second == null
        ? terms.constant(0)
        : terms.not(
            terms.and(terms.le(first.low(), second.high()), terms.le(second.low(), first.high())));
  }

  private void add(List<Access> accesses, List<Conflicts.Certain> out) {
    Set<Access> inAtomics = new HashSet<>();
    Set<Update> atomic = new HashSet<>(sharing.atomic());
    atomic.removeIf(update -> update.operator() == null);
    for (Update update : atomic) {
      inAtomics.addAll(update.replaced());
      inAtomics.add(update.compared());
    }
    Set<List<Object>> seen = new HashSet<>();
    for (boolean stores : new boolean[] {true, false}) {
      int room = MOST_FOR_ARRAY;
      for (int i = 0; i < accesses.size() && room > 0; i++) {
        Access access = accesses.get(i);
        Conflicts.Certain certain =
            access.writes() != stores || inAtomics.contains(access)
                ? null
                : certain(access, atomic.contains(roles.get(access)));
        if (certain != null
            && !certain.guard().is(0)
            && seen.add(List.of(stores, certain.element(), certain.guard(), certain.effect()))) {
          out.add(certain);
          room--;
        }
      }
    }
  }

  private Conflicts.@Nullable Certain certain(Access access, boolean isAtomic) {
    Term element = trace.host.of(access.element);
    Term guard = element == null ? null : access.writes() ? changes(access) : counts(access);
    Term inside = isInside(access);
    if (element == null || guard == null || inside == null) {
      return null;
    }
    guard = terms.and(guard, inside);
    if (isAtomic) {
      Update update = requireNonNull(roles.get(access));
      // One that is only sometimes atomic may be plain beside an update through another parameter.
      int array = sharing.shared().contains(update) ? 0 : access.parameter() + 1;
      Term company =
          terms.constant(
              companies.computeIfAbsent(
                  List.of(array, requireNonNull(update.operator())), unused -> companies.size()));
      return new Conflicts.Certain(access, Kind.UPDATE, element, guard, company);
    }
    return access.writes()
        ? new Conflicts.Certain(access, Kind.WRITE, element, guard, digest(access.value))
        : new Conflicts.Certain(access, Kind.READ, element, guard, terms.constant(0));
  }

  /** Whether the index of each axis is within its array. Where not, the launch faults instead. */
  private @Nullable Term isInside(Access access) {
    Origin.Argument array = (Origin.Argument) access.array.origins().get(0);
    Term inside = isBelow(access.index, terms.length(array));
    Symbol start = access.element == access.index ? access.element : access.element.left();
    for (int level = array.level(); level > 0 && inside != null; level--) {
      Trace.Row row = trace.rows.get(start);
      Term length = row == null ? null : trace.host.of(row.length());
      Term own = row == null || length == null ? null : isBelow(row.index(), length);
      inside = own == null ? null : terms.and(inside, own);
      start = row == null ? start : row.start();
    }
    return inside;
  }

  private @Nullable Term isBelow(Symbol index, Term length) {
    Term value = trace.host.of(index);
    return value == null
        ? null
        : terms.and(terms.le(0, value), terms.le(value, terms.add(length, -1)));
  }

  /** When a work-item certainly gets to a place, or null if the host cannot tell. */
  private @Nullable Term reaches(Place place) {
    List<Symbol> conditions = new ArrayList<>(place.guard());
    Term all = terms.constant(1);
    for (Loop loop : place.loops()) {
      Symbol test = loop.test;
      Term unwrapped = test == null ? null : unwrapped(test.left());
      if (test == null || unwrapped == null) {
        all = terms.and(all, terms.le(loop.round.term(), 0));
      } else {
        conditions.add(trace.symbols.apply(test.operator(), test.left().left(), test.right()));
        all = terms.and(all, terms.eq(unwrapped, terms.wrap(unwrapped)));
      }
    }
    for (Symbol condition : conditions) {
      Term term = trace.host.of(condition);
      if (term == null) {
        return null;
      }
      all = terms.and(all, term);
    }
    return all;
  }

  private @Nullable Term unwrapped(Symbol counter) {
    Term first = trace.host.of(counter.left());
    Term step = trace.host.of(counter.right());
    return first == null || step == null
        ? null
        : terms.add(first, terms.mul(step, counter.operands.get(2).term()));
  }

  /** When a load is made, and its value is used. */
  private @Nullable Term counts(Access load) {
    if (firstUses.isEmpty()) {
      for (Access access : trace.accesses) {
        if (access.writes() && reaches(access.place) != null) {
          noteUse(access.value, access.place);
        }
      }
      for (Trace.Use use : trace.uses) {
        if (use.value().kind != Symbol.Kind.COORDINATE && reaches(use.place()) != null) {
          noteUse(use.value(), use.place());
        }
      }
    }
    Place use = firstUses.get(load.value);
    Term made = reaches(load.place);
    Term used = use == null ? null : reaches(use);
    return made == null || used == null ? null : terms.and(made, used);
  }

  private void noteUse(Symbol root, Place place) {
    Deque<Trace.Use> pending = new ArrayDeque<>(List.of(new Trace.Use(root, place)));
    while (!pending.isEmpty()) {
      Trace.Use use = pending.remove();
      Symbol value = use.value();
      if (firstUses.putIfAbsent(value, use.place()) != null) {
        continue;
      }
      boolean isChoice = value.kind == Symbol.Kind.CHOICE;
      int sure = isChoice && trace.host.of(value.left()) == null ? 1 : value.operands.size();
      for (int i = 0; i < sure; i++) {
        Place at = use.place();
        if (isChoice && i > 0) {
          at = at.where(i == 1 ? value.left() : trace.symbols.not(value.left()));
        }
        pending.add(new Trace.Use(value.operands.get(i), at));
      }
    }
  }

  /** When a store is made, and is not one that may leave its element as it is. */
  private @Nullable Term changes(Access store) {
    Term guard = reaches(store.place);
    Update update = roles.get(store);
    if (guard == null) {
      return isContended(store) && update == null ? terms.constant(1) : null;
    }
    boolean isIdempotent =
        update != null
            && update.operator() != Operator.ADD
            && update.operator() != Operator.MULTIPLY
            && update.operator() != Operator.XOR;
    // A copy of the element itself changes nothing, nor need a relaxation that goes through it.
    for (Symbol part : isIdempotent ? Symbols.below(List.of(store.value)) : Set.of(store.value)) {
      Access load = loads.get(part);
      if (load != null && load.sharesOrigin(store) && load.element != store.element) {
        Term other = trace.host.of(load.element);
        Term own = requireNonNull(trace.host.of(store.element));
        guard = other == null ? guard : terms.and(guard, terms.not(terms.eq(own, other)));
      }
    }
    return guard;
  }

  /**
   * Whether it is the element itself that decides if a work-item stores something of its own in it,
   * as in a search for the place of a maximum. Whichever does so races with all that look.
   */
  private boolean isContended(Access store) {
    return !store.element.varies
        && store.value.varies
        && store.place.literals().stream()
            .allMatch(
                literal ->
                    Symbols.below(List.of(literal.condition())).stream()
                        .map(loads::get)
                        .anyMatch(load -> load != null && load.hasElementOf(store)));
  }

  /**
   * Differs between two work-items only if the integers that the value is made from do, in any
   * order.
   */
  private Term digest(Symbol value) {
    Term digest = terms.constant(0);
    Set<Symbol> seen = new HashSet<>();
    Deque<Symbol> pending = new ArrayDeque<>(List.of(value));
    for (int parts = 0; !pending.isEmpty() && parts < MOST_DIGESTED; ) {
      Symbol part = pending.remove();
      if ((part.varies || part == value) && seen.add(part)) {
        Term term =
            part.isFloatingConstant() ? terms.constant(part.bitsHash()) : trace.host.of(part);
        if (term == null) {
          pending.addAll(part.operands);
        } else {
          Term word = terms.wrap(term);
          digest = terms.add(digest, terms.wrap(terms.mul(word, terms.add(word, ODD))));
          parts++;
        }
      }
    }
    return digest;
  }
}
