package dev.kilncl.runtime.internal.term;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a {@link Race} in one launch. It takes a few work-items that write, solves for another
 * that would touch the same element if indices were linear, and evaluates both. So what it finds is
 * a race, its time does not grow with the launch, and it may miss one that few work-items have.
 */
public final class RaceSearch {
  private static final long ROUNDS = 1L << 31;

  /** Keeps sums of a few products of a stride and a coordinate within a {@code long}. */
  private static final long FAR = 1L << 40;

  private static final int POINTS = 11;
  private static final int MOST_WRITERS = 6;

  private final List<Term> terms;
  private final Dependences dependences;
  private final Terms.Inputs inputs;
  private final long[] values;
  private final long[] extents;

  /** The positions of the terms that depend on coordinates, for each access. */
  private final int[][] varying;

  private boolean hasComparedEffects;

  private RaceSearch(Prepared kernel, long[] launch, Terms.Inputs inputs) {
    terms = kernel.terms;
    dependences = kernel.dependences;
    varying = kernel.varying;
    this.inputs = inputs;
    values = launch.clone();
    extents = new long[kernel.coordinates];
    for (int d = 0; d < extents.length; d++) {
      extents[d] = d < dependences.extents().size() ? launch[dependences.extents().get(d)] : ROUNDS;
    }
  }

  /** What all searches in one kernel share, on any thread. */
  public static final class Prepared {
    private final List<Term> terms;
    private final Dependences dependences;
    private final int[][] varying;
    private final int coordinates;

    public Prepared(List<Term> terms, Dependences dependences) {
      this.terms = terms;
      this.dependences = dependences;
      int count = dependences.extents().size();
      BitSet varies = new BitSet();
      for (int i = 0; i < terms.size(); i++) {
        Term term = terms.get(i);
        if (term.operation() == Operation.COORDINATE) {
          count = Math.max(count, term.a() + 1);
        }
        varies.set(
            i, term.operation() == Operation.COORDINATE || term.operands().intersects(varies));
      }
      coordinates = count;
      varying = new int[dependences.accesses().size()][];
      for (int a = 0; a < varying.length; a++) {
        varying[a] = needed(dependences.accesses().get(a), varies);
      }
    }

    private int[] needed(Access access, BitSet varies) {
      BitSet needed = new BitSet();
      needed.set(access.element());
      needed.set(access.guard());
      needed.set(access.kind() == Access.Kind.WRITE ? access.effect() : access.guard());
      for (int i = needed.length() - 1; i >= 0; i = needed.previousSetBit(i - 1)) {
        needed.or(terms.get(i).operands());
      }
      needed.and(varies);
      return needed.stream().toArray();
    }

    /** Takes the values of all terms in a launch. */
    public RaceSearch in(long[] launch, Terms.Inputs inputs) {
      return new RaceSearch(this, launch, inputs);
    }
  }

  /** Returns whether the values that work-items write have had a part in the answer. */
  public boolean hasComparedEffects() {
    return hasComparedEffects;
  }

  /** Returns null if it finds no race. */
  public @Nullable Race find() {
    List<Access> accesses = dependences.accesses();
    long[][] strides = new long[accesses.size()][];
    for (int a = 0; a < accesses.size(); a++) {
      List<long[]> writers = null;
      for (int b = 0; b < accesses.size(); b++) {
        if (mayConflict(accesses.get(a), accesses.get(b))) {
          writers = writers == null ? writers(a) : writers;
          strides[b] = strides[b] == null ? strides(b) : strides[b];
          for (long[] writer : writers) {
            Race race = meet(a, writer, b, strides[b]);
            if (race != null) {
              return race;
            }
          }
        }
      }
    }
    return null;
  }

  private boolean mayConflict(Access first, Access second) {
    if (first.kind() == Access.Kind.READ
        || (first.kind() == Access.Kind.UPDATE
            && second.kind() == Access.Kind.UPDATE
            && first.effect() == second.effect())) {
      return false;
    } else if (first.parameter() != second.parameter()) {
      return !inputs.disjoint(first.parameter(), second.parameter());
    }
    Integer apart = dependences.apart().get(first.parameter());
    return apart == null || values[apart] == 0;
  }

  /** Some work-items that make an access, from the middle of the launch and from its corners. */
  private List<long[]> writers(int access) {
    List<long[]> found = new ArrayList<>();
    for (int number = 0; number < POINTS && found.size() < MOST_WRITERS; number++) {
      long[] point = point(number);
      if (isMade(access, point)) {
        found.add(point);
      }
    }
    return found;
  }

  private long[] point(int number) {
    long[] point = new long[extents.length];
    for (int d = 0; d < dependences.extents().size(); d++) {
      long middle = Math.min(extents[d] / 2, FAR);
      long wanted =
          switch (number) {
            case 0 -> middle - d % 2;
            case 1 -> Math.min(extents[d], FAR);
            case 2 -> 0;
            case 3 -> middle - 1 + d % 2;
            case 4 -> d % 2 * middle;
            case 5 -> (1 - d % 2) * middle;
            case 6 -> 1;
            case 7 -> Math.min(extents[d], FAR) - 2;
            case 8 -> 2;
            case 9 -> 1 + d % 2;
            default -> middle;
          };
      point[d] = Math.max(0, Math.min(wanted, extents[d] - 1));
    }
    return point;
  }

  private long[] strides(int access) {
    long[] point = point(6);
    long here = element(access, point);
    long[] strides = new long[point.length];
    for (int d = 0; d < point.length; d++) {
      if (extents[d] > 1) {
        point[d]++;
        strides[d] = element(access, point) - here;
        point[d]--;
      }
    }
    return strides;
  }

  private @Nullable Race meet(int a, long[] writer, int b, long[] strides) {
    Access first = dependences.accesses().get(a);
    Access second = dependences.accesses().get(b);
    long element = element(a, writer);
    boolean bothWrite = first.kind() == Access.Kind.WRITE && second.kind() == Access.Kind.WRITE;
    long written = bothWrite ? values[first.effect()] : 0;
    long wanted =
        first.parameter() == second.parameter()
            ? element
            : element - inputs.shift(first.parameter(), second.parameter());
    long distance = wanted - element(b, writer);
    long[] nearest = writer.clone();
    if (!solve(nearest, -1, distance, strides)) {
      return null;
    }
    // Where that is the writer itself, only a neighbour's turn tells.
    int tries = areUnordered(writer, nearest) ? 1 : 2 * dependences.unordered();
    for (int attempt = 0; attempt < tries; attempt++) {
      long[] other = nearest.clone();
      int moved = tries == 1 ? -1 : attempt / 2;
      long left = 0;
      if (moved >= 0) {
        long step = attempt % 2 == 0 ? 1 : -1;
        other[moved] += step;
        left = element(b, other) == wanted ? 0 : -step * strides[moved];
      }
      if (solve(other, moved, left, strides)
          && isMade(b, other)
          && values[second.element()] == wanted
          && !(bothWrite && areEqual(values[second.effect()], written))) {
        return new Race(side(first, writer), side(second, other), element);
      }
    }
    return null;
  }

  private boolean areEqual(long effect, long other) {
    hasComparedEffects = true;
    return effect == other;
  }

  /** Moves a point by a distance in elements, the longest strides first, but for one coordinate. */
  private boolean solve(long[] point, int fixed, long distance, long[] strides) {
    long[] free = strides.clone();
    if (fixed >= 0) {
      free[fixed] = 0;
    }
    long left = distance;
    while (left != 0) {
      int longest = 0;
      for (int d = 1; d < free.length; d++) {
        longest = Math.abs(free[d]) > Math.abs(free[longest]) ? d : longest;
      }
      long stride = free[longest];
      if (stride == 0) {
        return false;
      }
      free[longest] = 0;
      long steps = Math.round((double) left / stride);
      long rest = left - steps * stride;
      if (rest != 0 && !canCover(point, rest, free)) {
        steps += (rest > 0) == (stride > 0) ? 1 : -1;
      }
      steps = Math.max(-point[longest], Math.min(steps, extents[longest] - 1 - point[longest]));
      point[longest] += steps;
      left -= steps * stride;
    }
    return fixed < 0 || (point[fixed] >= 0 && point[fixed] < extents[fixed]);
  }

  private boolean canCover(long[] point, long distance, long[] strides) {
    double reach = 0;
    for (int d = 0; d < point.length; d++) {
      boolean rises = (strides[d] > 0) == (distance > 0);
      reach += (double) Math.abs(strides[d]) * (rises ? extents[d] - 1 - point[d] : point[d]);
    }
    return Math.abs(distance) <= reach;
  }

  private boolean areUnordered(long[] first, long[] second) {
    int count = dependences.unordered();
    return !Arrays.equals(first, 0, count, second, 0, count);
  }

  private Race.Side side(Access access, long[] point) {
    return new Race.Side(
        access, Arrays.stream(point, 0, dependences.extents().size()).boxed().toList());
  }

  private boolean isMade(int access, long[] point) {
    element(access, point);
    return values[dependences.accesses().get(access).guard()] == 1;
  }

  /** Leaves the access's other terms evaluated at the point too. */
  private long element(int access, long[] point) {
    for (int i : varying[access]) {
      Term term = terms.get(i);
      values[i] =
          term.operation() == Operation.COORDINATE ? point[term.a()] : Terms.compute(term, values);
    }
    return values[dependences.accesses().get(access).element()];
  }
}
