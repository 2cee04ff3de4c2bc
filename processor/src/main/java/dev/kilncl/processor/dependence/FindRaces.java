package dev.kilncl.processor.dependence;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.TermTable;
import dev.kilncl.runtime.internal.term.Dependences;
import dev.kilncl.runtime.internal.term.Race;
import dev.kilncl.runtime.internal.term.RaceSearch;
import dev.kilncl.runtime.internal.term.Terms.Inputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reports a race that a kernel has whatever its arguments are: one that the runtime's own search
 * finds in a launch of three indices along each axis, with each kind of {@link Scalars}. All others
 * are left to that search at the launch.
 */
final class FindRaces {
  private static final int EXTENT = 3;

  private FindRaces() {}

  static List<Problem> run(Trace trace, Conflicts conflicts) {
    List<Conflicts.Certain> accesses = suspects(trace, conflicts);
    if (accesses.isEmpty()) {
      return List.of();
    }
    TermTable table = new TermTable();
    Dependences numbered =
        new Conflicts(conflicts.extents(), conflicts.unordered(), Map.of(), accesses)
            .numbered(table);
    var terms = table.forRuntime();
    RaceSearch.Prepared search = new RaceSearch.Prepared(terms, numbered);
    Race race = null;
    Sample launch = null;
    for (Scalars scalars : Scalars.values()) {
      launch = new Sample(trace, steering(trace), scalars);
      race =
          search.in(dev.kilncl.runtime.internal.term.Terms.evaluate(terms, launch), launch).find();
      if (race == null) {
        break;
      }
    }
    if (race == null || launch == null) {
      return List.of();
    }
    Access first = accesses.get(numbered.accesses().indexOf(race.first().access())).access();
    String name = trace.kernel.sourceName(first.parameter());
    int axes = ((ArrayType) trace.kernel.argument(first.parameter())).depth();
    return List.of(
        new Problem(
                Code.RACE,
                race.describe(
                    race.describeElement(name, axes, launch), name, trace.kernel.spec().group()),
                first.source.position())
            .calledFrom(first.source.calls()));
  }

  /** A store counts only in a sample that suits its layout, as a row's length must its stride. */
  private static List<Conflicts.Certain> suspects(Trace trace, Conflicts conflicts) {
    List<Conflicts.Certain> suspects = new ArrayList<>();
    boolean isNeeded = false;
    for (Conflicts.Certain each : conflicts.accesses()) {
      Access access = each.access();
      Term apart = conflicts.apart().get(access.parameter());
      if (apart == null || apart.is(1) || packsAxes(trace, access)) {
        continue;
      }
      Term suits = access.writes() ? new Ownership(trace).apart(access, access) : apart;
      Term guard =
          access.writes() && !suits.is(0) ? trace.terms.and(each.guard(), suits) : each.guard();
      isNeeded |=
          suits.is(0) || suspects.stream().anyMatch(other -> other.element() != each.element());
      suspects.add(
          new Conflicts.Certain(access, each.kind(), each.element(), guard, each.effect()));
    }
    return isNeeded ? suspects : List.of();
  }

  /** Whether an index, like {@code 2 * pixel + channel}, tells of an extent below the sample's. */
  private static boolean packsAxes(Trace trace, Access access) {
    return trace.affine(access).strides().stream()
            .filter(stride -> stride.isConstant() && !stride.is(0))
            .distinct()
            .count()
        > 1;
  }

  /** The coordinates that choose an element or a path. Any other may be meant to be just 0. */
  private static Set<Symbol> steering(Trace trace) {
    List<Symbol> roots = new ArrayList<>();
    for (Access access : trace.accesses) {
      roots.add(access.element);
      roots.addAll(access.place.guard());
    }
    return Symbols.below(roots);
  }

  /**
   * The arguments of a sample. They differ enough for any quotient or difference to be large in
   * one.
   */
  private enum Scalars {
    SMALL,
    FALLING,
    RISING;

    private static final List<Integer> LARGE = List.of(30_011, 4001, 503, 61, 7);

    int at(int number) {
      int place = number % LARGE.size();
      return this == SMALL
          ? EXTENT + 1
          : LARGE.get(this == FALLING ? place : LARGE.size() - 1 - place);
    }
  }

  /** A launch on separate arrays. */
  private record Sample(Trace trace, Set<Symbol> steering, Scalars scalars) implements Inputs {
    @Override
    public long value(int parameter) {
      Type type = trace.kernel.argument(parameter);
      if (parameter < trace.kernel.spec().indexCount()) {
        return groups(parameter);
      }
      boolean isSmall = scalars == Scalars.SMALL;
      if (type instanceof ArrayType) {
        return isSmall ? 1009 : 1_000_003;
      }
      return type == Primitive.BOOLEAN ? isSmall ? 1 : 0 : scalar(parameter);
    }

    private int scalar(int number) {
      return scalars.at(number - trace.kernel.spec().indexCount());
    }

    @Override
    public long field(int parameter, int leaf) {
      return scalar(parameter + leaf);
    }

    @Override
    public int inner(int parameter, int level) {
      return Byte.MAX_VALUE + 1;
    }

    @Override
    public int groups(int dimension) {
      return steering.contains(trace.space.coordinates.get(dimension)) ? EXTENT : 1;
    }

    @Override
    public boolean aligned(int parameter) {
      return true;
    }

    @Override
    public boolean disjoint(int first, int second) {
      return true;
    }

    @Override
    public long shift(int first, int second) {
      return 0;
    }
  }
}
