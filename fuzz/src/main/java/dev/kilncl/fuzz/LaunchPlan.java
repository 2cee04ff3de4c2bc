package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Dice;
import dev.kilncl.fuzz.generate.EdgeValues;
import dev.kilncl.fuzz.generate.Parameter;
import dev.kilncl.fuzz.generate.Parameter.Role;
import dev.kilncl.fuzz.generate.RandomKernel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Chooses a kernel's launches. A proof that is off by one shows only in a launch that is one step
 * from faulting, which chance seldom finds. So this starts from a clean launch, turns one extent,
 * scalar or length until the JVM throws, and keeps the launches on both sides of that edge.
 */
final class LaunchPlan {
  private static final int ROUNDS = 3;
  private static final int ATTEMPTS = 12;
  private static final int KNOBS_PER_ROUND = 6;

  /** By number of indices. Up to these a CPU gets one group shape, and PoCL compiles only once. */
  private static final List<Integer> MAX_EXTENT = List.of(40, 6, 4);

  /** Numbers of groups. They are few, since the JVM device runs group kernels slowly. */
  private static final List<List<Long>> GRIDS =
      List.of(
          List.of(1L, 1L, 1L),
          List.of(2L, 1L, 1L),
          List.of(2L, 1L, 1L),
          List.of(3L, 1L, 1L),
          List.of(1L, 2L, 1L),
          List.of(2L, 2L, 1L),
          List.of(1L, 1L, 3L));

  /** How far a group kernel's scalars are turned, which keeps the bisection short. */
  private static final long GROUP_SCALAR = 100;

  private final Subject subject;
  private final Oracle oracle;
  private final Dice dice;
  private final Set<Inputs> launches = new LinkedHashSet<>();

  private LaunchPlan(Subject subject, Oracle oracle) {
    this.subject = subject;
    this.oracle = oracle;
    this.dice = new Dice(~subject.kernel.seed());
  }

  static List<Inputs> of(Subject subject, Oracle oracle) {
    LaunchPlan plan = new LaunchPlan(subject, oracle);
    for (int round = subject.kernel.large() || subject.kernel.group() != null ? 1 : ROUNDS;
        round > 0;
        round--) {
      plan.explore();
    }
    return List.copyOf(plan.launches);
  }

  private void explore() {
    boolean explored = false;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Inputs inputs = draw(attempt);
      boolean clean = isClean(inputs);
      if (clean || attempt < 2) {
        launches.add(inputs);
      }
      if (clean && !explored) {
        findEdges(inputs);
        explored = true;
      }
      if (explored && attempt >= 3) {
        return;
      }
    }
  }

  private boolean isClean(Inputs inputs) {
    return oracle.run(inputs.arguments(subject)).thrown() == null;
  }

  /** Later attempts are tamer, with fewer work-items and smaller numbers. */
  private Inputs draw(int attempt) {
    List<List<Long>> knobs = new ArrayList<>();
    List<Integer> sources = new ArrayList<>();
    boolean tame = attempt >= 4 || dice.percent(50);
    RandomKernel.Group group = subject.kernel.group();
    long items = 1;
    for (int p = 0; p < subject.parameterCount(); p++) {
      int bits = Values.bits(subject.type(p));
      List<Long> knob =
          switch (subject.parameter(p).role()) {
            case INDEX -> List.of(extent(attempt));
            case GRID -> dice.pick(GRIDS);
            case PITCH -> List.of((long) dice.pick(0, 0, 0, 1, 2));
            case ROUNDS -> List.of((long) dice.pick(0, 1, 5, 37, 64, 65, 131, 132, 132, 530));
            case BOUNDED -> List.of((long) dice.between(tame ? 0 : -3, tame ? 6 : Parameter.BOUND));
            case SCALAR ->
                bits == 0
                    ? List.of()
                    : List.of(tame ? dice.between(0, 9) : EdgeValues.integer(dice, bits));
            case INPUT, OUTPUT, TALLY -> lengths(p, items, tame);
          };
      items *=
          p < subject.indexCount || subject.parameter(p).role() == Role.ROUNDS
              ? Math.max(1, knob.get(0))
              : 1;
      if (p == 0 && group != null) {
        items = group.items() * knob.get(0) * knob.get(1) * knob.get(2);
      }
      knobs.add(knob);
      sources.add(source(p, sources));
    }
    return new Inputs(knobs, sources, dice.bits(), dice.percent(attempt < 4 ? 25 : 75));
  }

  private long extent(int attempt) {
    if (subject.kernel.large() && attempt < 8) {
      return dice.pick(subject.kernel.extents());
    }
    if (attempt == 0 && subject.method.getReturnType() == void.class && dice.percent(3)) {
      return 0;
    }
    int most = MAX_EXTENT.get(subject.indexCount - 1);
    return dice.between(1, attempt >= 8 ? 2 : dice.percent(50) ? most : Math.min(most, 8));
  }

  private List<Long> lengths(int parameter, long items, boolean tame) {
    List<Long> lengths = new ArrayList<>();
    Class<?> element = subject.type(parameter).getComponentType();
    long ample = element.isArray() ? items + dice.between(0, 12) : 4 * items + dice.between(8, 64);
    if (subject.parameter(parameter).role() == Role.TALLY && subject.kernel.large()) {
      ample = dice.pick(20, 64, 4096, 4097);
    }
    boolean output = subject.parameter(parameter).role() == Role.OUTPUT;
    lengths.add(tame || output || dice.percent(60) ? ample : dice.between(0, 9));
    for (; element.isArray(); element = element.getComponentType()) {
      lengths.add((long) dice.between(tame ? 6 : 0, 12));
    }
    return lengths;
  }

  private int source(int parameter, List<Integer> sources) {
    Class<?> type = subject.type(parameter);
    for (int earlier = 0; earlier < parameter; earlier++) {
      if (type.isArray()
          && !type.getComponentType().isArray()
          && type == subject.type(earlier)
          && subject.parameter(earlier).role() == subject.parameter(parameter).role()
          && dice.percent(25)) {
        return sources.get(earlier);
      }
    }
    return parameter;
  }

  private void findEdges(Inputs start) {
    List<Knob> knobs = new ArrayList<>();
    for (int p = 0; p < subject.parameterCount(); p++) {
      for (int level = 0;
          start.sources().get(p) == p && level < start.knobs().get(p).size();
          level++) {
        for (long goal : goals(p)) {
          knobs.add(new Knob(p, level, goal));
        }
      }
    }
    Inputs current = start;
    for (Knob knob : dice.shuffled(knobs).subList(0, Math.min(knobs.size(), KNOBS_PER_ROUND))) {
      Inputs edge = findEdge(current, knob);
      current = dice.percent(35) ? edge : current;
    }
  }

  /** One of the numbers in {@link Inputs}, and how far to turn it. */
  private record Knob(int parameter, int level, long goal) {
    Inputs turn(Inputs inputs, long value) {
      return inputs.with(parameter, level, value);
    }
  }

  private List<Long> goals(int parameter) {
    int bits = Values.bits(subject.type(parameter));
    return switch (subject.parameter(parameter).role()) {
      case INDEX ->
          subject.kernel.large()
              ? List.of()
              : List.of((long) MAX_EXTENT.get(subject.indexCount - 1));
      case GRID, PITCH, ROUNDS -> List.of();
      case BOUNDED -> List.of((long) -Parameter.BOUND, (long) Parameter.BOUND);
      case SCALAR ->
          subject.kernel.group() == null
              ? List.of(-1L << (bits - 1), ~(-1L << (bits - 1)))
              : List.of(-GROUP_SCALAR, GROUP_SCALAR);
      case INPUT, OUTPUT, TALLY -> List.of(0L);
    };
  }

  /** Adds the launches around an edge, found by bisection, and returns the clean one. */
  private Inputs findEdge(Inputs start, Knob knob) {
    long clean = start.knob(knob.parameter(), knob.level());
    long faulty = knob.goal();
    if (isClean(knob.turn(start, faulty))) {
      clean = faulty;
    }
    while (true) {
      long middle = (clean >> 1) + (faulty >> 1) + (clean & faulty & 1);
      if (middle == clean || middle == faulty) {
        break;
      } else if (isClean(knob.turn(start, middle))) {
        clean = middle;
      } else {
        faulty = middle;
      }
    }
    launches.add(knob.turn(start, faulty));
    launches.add(knob.turn(start, clean));
    if (subject.parameter(knob.parameter()).role() == Role.OUTPUT) {
      // An element that no work-item writes must survive, so the array's upload cannot be skipped.
      launches.add(knob.turn(start, clean + 1));
    }
    return knob.turn(start, clean);
  }
}
