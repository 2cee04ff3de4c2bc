package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Dice;
import dev.kilncl.fuzz.generate.RandomKernel;
import dev.kilncl.runtime.DeviceContext;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls one program through its launcher, many times, and compares each call with the method's. */
final class ProgramTrial {
  private static final int CALLS = 12;
  private static final int ARRAYS = 3;

  private final DeviceContext context;
  private final Method method;
  private final Object launcher;
  private final Counts counts;
  private final Dice dice;

  ProgramTrial(
      DeviceContext context,
      RandomKernel program,
      Class<?> holder,
      Object launcher,
      Counts counts) {
    this.context = context;
    this.launcher = launcher;
    this.counts = counts;
    method = Reflection.methods(holder, program.method()).get(0);
    dice = new Dice(program.seed() ^ Long.MIN_VALUE);
  }

  /** Describes the first call that differs, or returns null. */
  @Nullable String run() {
    for (int call = 0; call < CALLS; call++) {
      int n = dice.pick(0, 1, 9, 9, 9, 40, 40, 300, 300, 5000);
      int k = dice.pick(0, 0, 0, 1, 2);
      int spare = dice.pick(0, 0, 2);
      int[][] arrays = new int[ARRAYS][];
      int[] sources = new int[ARRAYS];
      for (int p = 0; p < ARRAYS; p++) {
        sources[p] = dice.percent(20) ? sources[dice.between(0, Math.max(0, p - 1))] : p;
        arrays[p] = random(Math.max(0, n + (dice.percent(92) ? spare : dice.pick(-1, 3))));
      }
      boolean onDevice = dice.percent(50);
      String difference = compare(n, k, arrays, sources, onDevice);
      if (difference != null) {
        return "%s%nin a call on %s arrays with n = %d, k = %d, and the arrays %s of %s"
            .formatted(
                difference,
                onDevice ? "device" : "Java",
                n,
                k,
                Arrays.toString(sources),
                Values.show(arrays));
      }
    }
    if (counts.get(Count.FAULTED) == CALLS) {
      counts.add(Count.NEVER_CLEAN);
    }
    return null;
  }

  private int[] random(int length) {
    int least = dice.pick(0, 1, 1, 1);
    return IntStream.range(0, length).map(i -> dice.between(least, 9)).toArray();
  }

  private @Nullable String compare(int n, int k, int[][] arrays, int[] sources, boolean onDevice) {
    int[][] expected = copies(arrays);
    List<Integer> wanted = new ArrayList<>();
    Outcome reference =
        Reflection.attempt(method, null, arguments(n, k, expected, sources, wanted));
    count(reference, sources, onDevice);
    int[][] given = copies(arrays);
    List<Fenced> fenced =
        onDevice
            ? Stream.of(given).map(each -> new Fenced(context, each, dice)).toList()
            : List.of();
    try {
      List<Integer> logged = new ArrayList<>();
      Object[] passed = onDevice ? fenced.stream().map(each -> each.slice).toArray() : given;
      Outcome outcome =
          Reflection.attempt(form(onDevice), launcher, arguments(n, k, passed, sources, logged));
      // A program has thrown all its faults itself.
      context.finish();
      String difference = Values.difference("The end", describe(reference), describe(outcome));
      difference = difference != null ? difference : Values.difference("The log", wanted, logged);
      boolean hasFaulted = outcome.thrown() != null;
      for (int p = 0; difference == null && p < ARRAYS; p++) {
        String name = "array " + p;
        if (!onDevice) {
          difference = Values.difference(name, hasFaulted ? arrays[p] : expected[p], given[p]);
        } else if (!hasFaulted) {
          difference = Values.difference(name, expected[p], fenced.get(p).download());
        }
        difference = difference == null && onDevice ? fenced.get(p).damage(name) : difference;
      }
      return difference;
    } finally {
      fenced.forEach(Fenced::close);
    }
  }

  private static int[][] copies(int[][] arrays) {
    return Stream.of(arrays).map(int[]::clone).toArray(int[][]::new);
  }

  private static Object[] arguments(
      int n, int k, Object[] arrays, int[] sources, List<Integer> log) {
    return new Object[] {
      n, k, arrays[sources[0]], arrays[sources[1]], arrays[sources[2]], (IntConsumer) log::add
    };
  }

  private Method form(boolean onDevice) {
    return Reflection.methods(launcher.getClass(), method.getName()).stream()
        .filter(form -> form.getParameterTypes()[2].isArray() != onDevice)
        .findFirst()
        .orElseThrow();
  }

  /** Which index of a loop faults first, and so whether it is by a division, is unspecified. */
  private static String describe(Outcome outcome) {
    Throwable thrown = outcome.thrown();
    if (thrown == null) {
      return String.valueOf(outcome.result());
    }
    // A parallel stream wraps what another thread has thrown.
    while (thrown.getCause() != null && thrown.getCause().getClass() == thrown.getClass()) {
      thrown = thrown.getCause();
    }
    boolean isFault =
        thrown instanceof ArithmeticException || thrown instanceof ArrayIndexOutOfBoundsException;
    String summary = Faults.ofCall(thrown);
    return isFault ? "a fault" + summary.substring(summary.lastIndexOf(" at ")) : summary;
  }

  private void count(Outcome reference, int[] sources, boolean onDevice) {
    counts.add(Count.LAUNCHES);
    if (reference.thrown() != null) {
      counts.add(Count.FAULTED);
    }
    if (onDevice) {
      counts.add(Count.ON_DEVICE_ARRAYS);
    }
    if (IntStream.of(sources).distinct().count() < ARRAYS) {
      counts.add(Count.ALIASED);
    }
  }
}
