package dev.kilncl.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.descriptor.HostSpec;
import dev.kilncl.runtime.internal.program.ArrayView;
import dev.kilncl.runtime.internal.program.Composite;
import dev.kilncl.runtime.internal.program.Memory;
import dev.kilncl.runtime.internal.program.Outcomes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes the loops of one call of a program as its host code comes to them. It holds back those that
 * may be fused until the last of them has come, or until something else needs their results.
 */
final class Loops {
  private final CompiledProgram program;
  private final List<HostSpec.Loop> sites;
  private final LinkedClass linked;
  private final LoopLauncher launcher;
  private final Outcomes outcomes;

  /** The arguments of the loops that are held back, which follow each other from a site on. */
  private final List<@Nullable Object[]> held = new ArrayList<>();

  private int firstHeld;

  /**
   * For the first site of a plain fusion, by extent: whether that loop has done without a schedule.
   */
  private final Map<List<Object>, Boolean> plain = new HashMap<>();

  Loops(CompiledProgram program, LinkedClass linked, LoopLauncher launcher, Outcomes outcomes) {
    this.program = program;
    this.linked = linked;
    this.launcher = launcher;
    this.outcomes = outcomes;
    sites = program.spec.loops();
  }

  void add(int site, @Nullable Object[] arguments, String place) {
    if (site != firstHeld + held.size()) {
      flush();
    }
    HostSpec.Loop loop = sites.get(site);
    firstHeld = held.isEmpty() ? site : firstHeld;
    HostSpec.Fusion fusion = sites.get(firstHeld).fusion();
    if (fusion != null) {
      held.add(arguments);
      hold(arguments, true);
      if (held.size() == fusion.loops()) {
        launchFused(fusion);
      }
    } else if (loop.isGuarded()) {
      // An earlier loop's fault is not this one's handlers' to catch.
      outcomes.await(place);
      try {
        launcher.launch(site, kernel(loop.kernel()), arguments, true, place);
        outcomes.await(place);
      } finally {
        outcomes.forget();
      }
    } else {
      launcher.launch(site, kernel(loop.kernel()), arguments, false, place);
    }
  }

  private void launchFused(HostSpec.Fusion fusion) {
    Object extent = held.get(0)[0];
    boolean mayFuse = extent instanceof Number count && count.longValue() > 0;
    for (@Nullable Object[] each : held) {
      mayFuse &= Objects.equals(each[0], extent);
    }
    @Nullable Object[] all = new Object[fusion.sources().size()];
    for (int p = 0; p < all.length; p++) {
      HostSpec.Source source = fusion.sources().get(p);
      all[p] = held.get(source.loop())[source.argument()];
    }
    for (int p : fusion.dropped()) {
      mayFuse &=
          all[p] instanceof ArrayView array
              && extent instanceof Integer count
              && count <= array.length;
    }
    List<@Nullable Object[]> parts = takeHeld();
    if (mayFuse && fusion.isPlain()) {
      List<Object> key = List.of(firstHeld, requireNonNull(extent));
      if (!plain.containsKey(key)) {
        launchApart(parts, 0, 1);
        plain.put(key, !launcher.hadSchedule());
        launchApart(parts, 1, parts.size());
        return;
      }
      mayFuse = plain.get(key);
    }
    if (!mayFuse
        || !launcher.launchFused(firstHeld, kernel(fusion.kernel()), all, fusion.proved())) {
      launchApart(parts);
    }
  }

  /** Launches the loops that are held back, if they use some memory. */
  void flushFor(Memory memory) {
    if (memory.isAwaited) {
      flush();
    }
  }

  void flush() {
    if (!held.isEmpty()) {
      launchApart(takeHeld());
    }
  }

  /** Waits until it is known that no loop so far faults, and throws if one does. */
  void finish(String place) {
    flush();
    outcomes.await(place);
  }

  private List<@Nullable Object[]> takeHeld() {
    List<@Nullable Object[]> parts = new ArrayList<>(held);
    held.clear();
    for (@Nullable Object[] each : parts) {
      hold(each, false);
    }
    return parts;
  }

  private void launchApart(List<@Nullable Object[]> parts) {
    launchApart(parts, 0, parts.size());
  }

  private void launchApart(List<@Nullable Object[]> parts, int from, int to) {
    for (int i = from; i < to; i++) {
      launcher.launch(
          firstHeld + i, kernel(sites.get(firstHeld + i).kernel()), parts.get(i), false, "");
    }
  }

  private static void hold(@Nullable Object[] values, boolean isHeld) {
    for (Object value : values) {
      if (value instanceof ArrayView view) {
        view.memory.isAwaited = isHeld;
      } else if (value instanceof Composite whole) {
        hold(whole.columns(), isHeld);
      }
    }
  }

  private LinkedKernel kernel(int number) {
    return linked.kernels[program.numbers[number]];
  }
}
