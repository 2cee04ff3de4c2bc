package dev.kilncl.processor.prove;

import dev.kilncl.processor.dependence.SharedElements;
import dev.kilncl.processor.dependence.Trace;
import dev.kilncl.processor.dependence.TraceAccesses;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.term.Term;
import dev.kilncl.processor.term.Terms;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a kernel is to be compiled and launched.
 *
 * @param axes the positions of the indices, fastest first
 * @param hint what suits the kernel, if the usual groups are not best
 * @param steps about how many rounds of loops one index runs
 * @param own the arrays in which each index touches only the element of its own number
 * @param aligned the arrays that a fast version's test finds aligned
 * @param reaches for array parameters, the part that a launch can use, if that can be told
 * @param coverage for array parameters, when a launch writes every element that it reaches
 * @param versions a launch takes the first whose test holds, as the last one's always does
 * @param combiner the user's method that folds two results, which all versions share
 * @param checks what becomes of each check in the first version
 */
public record Plan(
    LinkedKernel linked,
    Terms terms,
    List<Integer> axes,
    @Nullable Hint hint,
    Term steps,
    ArrayUse use,
    Set<Integer> own,
    Set<Integer> aligned,
    Map<Integer, Reach> reaches,
    Map<Integer, Term> coverage,
    List<Version> versions,
    @Nullable Program combiner,
    List<Check> checks,
    SharedElements shared)
    implements KernelCode {
  private static final int MOST_ARGUMENTS = 116;
  private static final int SCHEDULE_ARGUMENTS = 36;

  /** In nodes. A smaller kernel has few values to hold, and its groups of 256 share more cache. */
  private static final int LARGE_SIZE = 600;

  /** In the descriptor's words. */
  public enum Hint {
    SHARES,
    PATCHES,
    GATHERS
  }

  /** What sets a version apart from the kernel's others. */
  public enum Kind {
    /** Is right in any launch whose updates need no more atomics than all launches do. */
    CHECKED,
    /** Also makes atomic the updates whose elements only some launches share. */
    ATOMIC,
    /** Also has room in the device's memory for local arrays that the launch makes long. */
    SPILLING,
    /** Has no check that its test settles. This and the next take {@link Plan#aligned} to hold. */
    FAST,
    /** The fast one, in a {@link Schedule} that suits some launches. */
    SCHEDULED
  }

  /**
   * One translation of the kernel.
   *
   * @param joint runs several indices at once, or a part of one, and says whether it could. Where
   *     it could not, the program is called for each
   */
  public record Version(
      Kind kind, Program program, @Nullable Program joint, Term test, Schedule schedule) {
    public Version(Kind kind, Program program, Term test, Schedule schedule) {
      this(kind, program, null, test, schedule);
    }

    public Version with(Program newProgram, @Nullable Program newJoint) {
      return new Version(kind, newProgram, newJoint, test, schedule);
    }

    public Version when(Term newTest) {
      return new Version(kind, program, joint, newTest, schedule);
    }

    /** Both programs, of which the joint one is the last. */
    public Program whole() {
      return joint == null ? program : program.followedBy(joint.withSuffix("$joint"));
    }

    public boolean isFast() {
      return kind == Kind.FAST || kind == Kind.SCHEDULED;
    }

    /** Whether a driver should build it only for the launches that take it. */
    public boolean isApart() {
      return kind != Kind.CHECKED && kind != Kind.FAST;
    }

    public Version map(UnaryOperator<Program> pass) {
      return with(pass.apply(program), joint == null ? null : pass.apply(joint));
    }

    /** The word that tells it from the kernel's other versions. */
    public String name() {
      return kind == Kind.SCHEDULED ? schedule.name() : kind.name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public List<Part> parts() {
    List<Part> parts = new ArrayList<>();
    for (Version version : versions) {
      parts.add(new Part(version.name() + " version", version.program()));
      if (version.joint() != null) {
        parts.add(new Part(version.name() + " version, joint", version.joint()));
      }
    }
    if (combiner != null) {
      parts.add(new Part("combiner", combiner));
    }
    return parts;
  }

  @Override
  public Plan map(UnaryOperator<Program> pass) {
    // Several versions may have the fast one's program behind them.
    IdentityHashMap<Program, Program> done = new IdentityHashMap<>();
    return mapVersions(version -> version.map(program -> done.computeIfAbsent(program, pass)))
        .mapCombiner(pass);
  }

  public Plan mapCombiner(UnaryOperator<Program> pass) {
    return combiner == null ? this : with(versions, pass.apply(combiner), checks, steps);
  }

  public Plan mapVersions(UnaryOperator<Version> pass) {
    List<Version> mapped = new ArrayList<>();
    for (Version version : versions) {
      mapped.add(pass.apply(version));
    }
    return with(mapped, checks);
  }

  /** The version that a pass may derive a more special one from, if there is one. */
  public @Nullable Version tunable() {
    for (Version version : versions) {
      if (version.kind() == Kind.FAST
          && restricts()
          && version.schedule().walk() == Schedule.Walk.STRETCHES) {
        return version;
      }
    }
    return null;
  }

  /** Applies a pass to the fast version, if there is one. */
  public Plan mapFast(UnaryOperator<Version> pass) {
    return mapVersions(version -> version.kind() == Kind.FAST ? pass.apply(version) : version);
  }

  /** Runs a program with the kernel's own parameters on symbols. */
  public Trace trace(Program program) {
    return TraceAccesses.run(linked.with(program), use, terms);
  }

  /** Whether an entry has room for the arguments that a schedule may add. */
  public boolean hasSpareArguments() {
    return spareArguments() >= SCHEDULE_ARGUMENTS;
  }

  /** How many more arguments every device takes. */
  long spareArguments() {
    long leaves = 0;
    for (Type argument : linked.arguments()) {
      leaves += argument instanceof ArrayType array ? 2 + array.depth() : argument.parts().count();
    }
    return MOST_ARGUMENTS - leaves;
  }

  /** Adds a version that launches try before the others. */
  public Plan preferring(Version special) {
    List<Version> all = new ArrayList<>(versions);
    all.add(0, special);
    return with(all, checks);
  }

  public Plan with(List<Version> newVersions, List<Check> newChecks) {
    return with(newVersions, combiner, newChecks, steps);
  }

  /** The same with a better estimate of an index's rounds. */
  public Plan taking(Term newSteps) {
    return with(versions, combiner, checks, newSteps);
  }

  private Plan with(
      List<Version> newVersions,
      @Nullable Program newCombiner,
      List<Check> newChecks,
      Term newSteps) {
    return new Plan(
        linked,
        terms,
        axes,
        hint,
        newSteps,
        use,
        own,
        aligned,
        reaches,
        coverage,
        List.copyOf(newVersions),
        newCombiner,
        newChecks,
        shared);
  }

  /** Whether an array is a parameter, or a row of one, that the kernel does not write. */
  public boolean isInput(ArrayType array) {
    return array.origins().stream()
        .allMatch(
            origin ->
                origin instanceof Origin.Argument argument
                    && !use.written().contains(argument.parameter()));
  }

  /** Whether its registers may bound how many work-items a GPU holds at once. */
  public boolean isLarge() {
    return versions.stream()
        .filter(version -> !version.isApart())
        .limit(1)
        .anyMatch(usual -> usual.program().inlinedSize() > LARGE_SIZE);
  }

  public boolean restricts() {
    return restricts(linked);
  }

  /** A driver may move an access through a {@code restrict} pointer across a barrier or a fence. */
  static boolean restricts(LinkedKernel linked) {
    return !linked.spec().isGroup() && !linked.program().uses(Builtin.FENCE::equals);
  }

  @Override
  public KernelSpec spec() {
    return linked.spec();
  }

  /** Narrows a test to the launches in which no written array overlaps another. */
  public Term ifDisjoint(Term test) {
    return ifDisjoint(test, use.written(), use.touched());
  }

  /** Narrows a test to the launches in which none of some arrays overlaps any of some others. */
  public Term ifDisjoint(Term test, Set<Integer> some, Set<Integer> others) {
    return terms.ifDisjoint(linked, test, some, others);
  }

  /** Drops the versions that no launch gets to. */
  public Plan pruned() {
    List<Version> reached = new ArrayList<>();
    for (Version version : versions) {
      boolean isHidden =
          reached.stream()
              .anyMatch(
                  earlier ->
                      earlier.kind() != Kind.SCHEDULED
                          && (earlier.test().is(1) || earlier.test() == version.test()));
      if (!version.test().is(0) && !isHidden) {
        reached.add(version);
      }
    }
    return with(reached, checks);
  }

  /**
   * Narrows a test to the launches of at least so many indices in which some arrays fit their bins.
   */
  public Term ifShort(Term test, List<Schedule.Bins> arrays, int indices) {
    Term size = terms.constant(1);
    for (int p = 0; p < spec().indexCount(); p++) {
      size =
          terms.mul(
              size, terms.extent(p, (Primitive) linked.declaration().parameters().get(p).type()));
    }
    Term narrowed = terms.and(test, terms.le(indices, size));
    for (Schedule.Bins bins : arrays) {
      Term length = terms.length(new Origin.Argument(bins.parameter(), 0, false));
      narrowed = terms.and(narrowed, terms.le(length, bins.room()));
    }
    return narrowed;
  }
}
