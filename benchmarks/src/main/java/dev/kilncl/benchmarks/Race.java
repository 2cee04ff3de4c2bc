package dev.kilncl.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Times entrants by the wall clock in turns, so that a machine's drift falls on all alike. */
final class Race {
  private static final long TURN_NANOS = 20_000_000;

  /** An entrant that has used this much sits out the later rounds. */
  private static final long BUDGET_NANOS = 3_000_000_000L;

  private static final int MIN_SAMPLES = 3;

  private Race() {}

  static <T> Map<T, Double> medianMillis(List<T> entrants, Function<T, Runnable> work, int rounds) {
    List<Lane> lanes = entrants.stream().map(entrant -> new Lane(work.apply(entrant))).toList();
    var order = new ArrayList<>(lanes);
    for (int round = 0; round < rounds; round++) {
      order.forEach(Lane::takeTurn);
      // Reversing, unlike rotating, changes who comes after whom.
      Collections.reverse(order);
    }
    var medians = new LinkedHashMap<T, Double>();
    for (int i = 0; i < lanes.size(); i++) {
      medians.put(entrants.get(i), lanes.get(i).medianMillis());
    }
    return medians;
  }

  private static final class Lane {
    private final Runnable work;
    private final List<Long> nanos = new ArrayList<>();
    private long spent;

    Lane(Runnable work) {
      this.work = work;
    }

    void takeTurn() {
      if (spent > BUDGET_NANOS && nanos.size() >= MIN_SAMPLES) {
        return;
      }
      long begin = System.nanoTime();
      // Untimed: this run pays for the switch from another context, and for cold caches.
      work.run();
      long deadline = System.nanoTime() + TURN_NANOS;
      long now;
      do {
        long start = System.nanoTime();
        work.run();
        now = System.nanoTime();
        nanos.add(now - start);
      } while (now - deadline < 0);
      spent += now - begin;
    }

    double medianMillis() {
      List<Long> sorted = nanos.stream().sorted().toList();
      return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2e6;
    }
  }
}
