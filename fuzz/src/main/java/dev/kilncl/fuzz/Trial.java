package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Dice;
import dev.kilncl.fuzz.generate.Parameter;
import dev.kilncl.fuzz.generate.Parameter.Role;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.KilnException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Launches one kernel on a device, many times, and compares each launch with the JVM. */
final class Trial {
  private final DeviceContext context;
  private final Subject subject;
  private final Oracle oracle;
  private final Counts counts;
  private final Dice dice;

  Trial(DeviceContext context, Subject subject, Oracle oracle, Counts counts) {
    this.context = context;
    this.subject = subject;
    this.oracle = oracle;
    this.counts = counts;
    this.dice = new Dice(subject.kernel.seed() ^ Long.MIN_VALUE);
  }

  /** Describes the first launch that differs, or returns null. */
  @Nullable String run() {
    for (Inputs inputs : LaunchPlan.of(subject, oracle)) {
      boolean onDeviceArrays = subject.takesDeviceArrays() && dice.percent(50);
      Map<Integer, Fenced> fenced = new TreeMap<>();
      try {
        String difference = launch(inputs, onDeviceArrays, fenced);
        if (difference != null) {
          String arrays = onDeviceArrays ? "device" : "Java";
          return difference
              + "\nin a launch on "
              + arrays
              + " arrays with\n"
              + inputs.describe(subject);
        }
      } finally {
        fenced.values().forEach(Fenced::close);
      }
    }
    if (counts.get(Count.FAULTED) == counts.get(Count.LAUNCHES)) {
      counts.add(Count.NEVER_CLEAN);
    }
    return null;
  }

  /** Describes what happens in place of a refusal for this lack, or returns null. */
  @Nullable String expectRefusal(String lack) {
    counts.add(Count.REFUSED);
    Throwable thrown = null;
    // An empty launch needs nothing of the device.
    for (Inputs inputs : LaunchPlan.of(subject, oracle)) {
      thrown = subject.launch(inputs.arguments(subject), false).thrown();
      if (thrown != null) {
        break;
      }
    }
    return thrown instanceof KilnException && String.valueOf(thrown.getMessage()).contains(lack)
        ? null
        : "The device lacks " + lack + ", yet its launches threw " + thrown;
  }

  private @Nullable String launch(
      Inputs inputs, boolean onDeviceArrays, Map<Integer, Fenced> fenced) {
    Object[] expected = inputs.arguments(subject);
    Outcome reference = oracle.run(expected);
    Object[] given = inputs.arguments(subject);
    Object[] passed = given.clone();
    for (int p = 0; onDeviceArrays && p < given.length; p++) {
      if (subject.takesDeviceArray(p)) {
        passed[p] =
            fenced.computeIfAbsent(
                    inputs.sources().get(p), q -> new Fenced(context, given[q], dice))
                .slice;
      }
    }
    count(inputs, given, fenced, reference);
    Outcome outcome = finish(subject.launch(passed, onDeviceArrays));

    Throwable thrown = outcome.thrown();
    String difference;
    if (thrown != null) {
      difference = oracle.judge(thrown, reference.thrown(), inputs.arguments(subject));
    } else if (reference.thrown() != null) {
      difference =
          "The device threw nothing\nbut the JVM threw " + Faults.ofCall(reference.thrown());
    } else {
      difference = Values.difference("The result", reference.result(), outcome.result());
    }
    Object[] after = thrown == null ? expected : inputs.arguments(subject);
    for (int p = 0; difference == null && p < given.length; p++) {
      if (subject.type(p).isArray() && inputs.sources().get(p) == p) {
        difference =
            compare(subject.parameter(p), after[p], given[p], fenced.get(p), thrown != null);
      }
    }
    return difference;
  }

  /** Waits for a launch on device arrays, whose fault is thrown only then. */
  private Outcome finish(Outcome outcome) {
    try {
      context.finish();
      return outcome;
    } catch (RuntimeException | AssertionError fault) {
      return new Outcome(null, fault);
    }
  }

  private static @Nullable String compare(
      Parameter parameter,
      Object expected,
      Object javaArray,
      @Nullable Fenced fenced,
      boolean faulted) {
    if (fenced == null) {
      return Values.difference(parameter.name(), expected, javaArray);
    }
    String damage = fenced.damage(parameter.name());
    boolean unspecified = faulted && parameter.role() != Role.INPUT;
    return damage != null || unspecified
        ? damage
        : Values.difference(parameter.name(), expected, fenced.download());
  }

  private void count(
      Inputs inputs, Object[] arguments, Map<Integer, Fenced> fenced, Outcome reference) {
    counts.add(Count.LAUNCHES);
    if (reference.thrown() != null) {
      counts.add(Count.FAULTED);
      if (Faults.isDivergence(reference.thrown())) {
        counts.add(Count.DIVERGED);
      }
    }
    if (!fenced.isEmpty()) {
      counts.add(Count.ON_DEVICE_ARRAYS);
    }
    if (Set.copyOf(inputs.sources()).size() < arguments.length) {
      counts.add(Count.ALIASED);
    }
    if (IntStream.range(0, subject.indexCount).allMatch(p -> inputs.knob(p, 0) > 0)) {
      subject.versions.count(arguments, inputs.sources(), fenced, counts);
    }
  }
}
