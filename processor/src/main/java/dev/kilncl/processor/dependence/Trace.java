package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a kernel does when it runs once on symbols. */
public final class Trace {
  /** A value that decides something that can be seen, other than by being stored. */
  record Use(Symbol value, Place place) {}

  /** One visit of a check that so many elements from an index on are within a length. */
  record Check(Node node, Symbol index, int span, Symbol length, Place place) {}

  /** A row, by the start and the length of the array that holds it. */
  record Row(Symbol start, Symbol index, Symbol length) {}

  record Division(Expr.Operation node, Symbol dividend, Symbol divisor) {}

  final LinkedKernel kernel;
  final Symbols symbols;
  final Terms terms;
  final Space space;
  final HostValues host;
  final LinearForms forms;
  final List<Access> accesses = new ArrayList<>();
  final List<Use> uses = new ArrayList<>();

  /** For the start of each row, where it is in the array around it. */
  final Map<Symbol, Row> rows = new HashMap<>();

  final List<Check> checks = new ArrayList<>();
  final List<Loop> loops = new ArrayList<>();
  final List<Division> divisions = new ArrayList<>();

  /** Whether a condition that differs between work-items passes through a variable or a call. */
  boolean keepsConditions;

  /** For each collective operation, how many accesses came before it. */
  final List<Integer> barriers = new ArrayList<>();

  private final Map<List<Symbol>, Bounds> bounds = new HashMap<>();
  private @Nullable Map<Symbol, Integer> useCounts;

  Trace(LinkedKernel kernel, Terms terms) {
    this.kernel = kernel;
    this.terms = terms;
    symbols = new Symbols(terms);
    space = new Space(kernel, symbols);
    host = new HostValues(terms);
    forms = new LinearForms(host, terms);
  }

  Bounds bounds(Place place) {
    List<Symbol> key = new ArrayList<>(place.guard());
    place.loops().forEach(loop -> key.add(loop.round));
    Bounds known = bounds.get(key);
    if (known == null) {
      known = new Bounds(this, place.literals(), place.loops());
      bounds.put(key, known);
    }
    return known;
  }

  /** The loads and stores of array parameters and their rows, in the order of the code. */
  public List<Access> onParameters() {
    List<Access> found = new ArrayList<>();
    for (Access access : accesses) {
      if ((access.isLoad() || access.isStore()) && !access.array.isShared()) {
        found.add(access);
      }
    }
    return found;
  }

  /**
   * By the identity of its node, the divisor of each division whose dividend differs within a
   * launch and whose divisor does not.
   */
  public IdentityHashMap<Node, Term> fixedDivisors() {
    IdentityHashMap<Node, Term> divisors = new IdentityHashMap<>();
    List<Node> others = new ArrayList<>();
    for (Division division : divisions) {
      Term divisor = host.uniform(division.divisor);
      if (divisor == null
          || host.uniform(division.dividend) != null
          || divisors.computeIfAbsent(division.node, unused -> divisor) != divisor) {
        others.add(division.node);
      }
    }
    others.forEach(divisors::remove);
    return divisors;
  }

  /** How an access's index moves with the kernel's indices. */
  public Affine affine(Access access) {
    return forms.affine(access.index, space.coordinates.subList(0, kernel.spec().indexCount()));
  }

  /** One store for each element that every work-item writes, unless the launch faults. */
  public List<Access> certainStores() {
    Map<List<Object>, List<Access>> byElement = new LinkedHashMap<>();
    for (Access access : accesses) {
      if (access.isStore() && access.loopDepth() == 0 && access.parameter() >= 0) {
        byElement
            .computeIfAbsent(List.of(access.array, access.element), unused -> new ArrayList<>())
            .add(access);
      }
    }
    List<Access> certain = new ArrayList<>();
    for (List<Access> stores : byElement.values()) {
      if (cover(stores, 0)) {
        certain.add(stores.get(0));
      }
    }
    return certain;
  }

  /** Whether one of some stores is made wherever the conditions hold that they all start with. */
  private boolean cover(List<Access> stores, int shared) {
    Map<Symbol, List<Access>> branches = new HashMap<>();
    for (Access store : stores) {
      List<Symbol> guard = store.place.guard();
      if (guard.size() == shared) {
        return true;
      }
      branches.computeIfAbsent(guard.get(shared), unused -> new ArrayList<>()).add(store);
    }
    for (Map.Entry<Symbol, List<Access>> branch : branches.entrySet()) {
      List<Access> others =
          branch.getKey().is(Operator.NOT) ? branches.get(branch.getKey().left()) : null;
      if (others != null && cover(others, shared + 1) && cover(branch.getValue(), shared + 1)) {
        return true;
      }
    }
    return false;
  }

  /** How many stores, other uses and symbols that count have a symbol as their value or operand. */
  int useCount(Symbol symbol) {
    if (useCounts == null) {
      List<Symbol> roots = new ArrayList<>();
      uses.forEach(use -> roots.add(use.value));
      for (Access access : accesses) {
        if (access.isStore()) {
          roots.add(access.value);
        }
      }
      for (Symbol used : Symbols.below(roots)) {
        roots.addAll(used.operands);
      }
      useCounts = new HashMap<>();
      for (Symbol root : roots) {
        useCounts.merge(root, 1, Integer::sum);
      }
    }
    return useCounts.getOrDefault(symbol, 0);
  }

  /** Whether a grid is meant to have several groups along a dimension. */
  boolean mayBeMany(int dimension) {
    return dimension < kernel.spec().group().size()
        || useCount(space.coordinates.get(dimension)) > 0;
  }
}
