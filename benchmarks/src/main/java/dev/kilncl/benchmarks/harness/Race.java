package dev.kilncl.benchmarks.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Times entrants by the wall clock in turns, so that a machine's drift falls on all alike. */
public final class Race {
  static final Duration TURN = Duration.ofMillis(15);

  /** An entrant that has used this much sits out the later rounds. */
  private static final long BUDGET_NANOS = 500_000_000L;

  private static final int MIN_SAMPLES = 5;

  /** Beside a run as long as this, the cost of going first does not show. */
  private static final long LONG_RUN_NANOS = 200_000_000;

  private Race() {}

  public static <T> Map<T, Double> medianMillis(
      List<T> entrants, Function<T, Timed> work, int rounds, Duration turn) {
    List<Lane> lanes = entrants.stream().map(entrant -> new Lane(work.apply(entrant))).toList();
    var order = new ArrayList<>(lanes);
    for (int round = 0; round < rounds; round++) {
      order.forEach(lane -> lane.takeTurn(turn));
      // Reversing, unlike rotating, changes who comes after whom.
      Collections.reverse(order);
    }
    var medians = new LinkedHashMap<T, Double>();
    for (int i = 0; i < lanes.size(); i++) {
      medians.put(entrants.get(i), lanes.get(i).medianMillis());
    }
    return medians;
  }

  static Timed timing(Runnable work) {
    return () -> {
      long start = System.nanoTime();
      work.run();
      return System.nanoTime() - start;
    };
  }

  private static final class Lane {
    private final Timed work;
    private final List<Long> nanos = new ArrayList<>();
    private long spent;

    Lane(Timed work) {
      this.work = work;
    }

    void takeTurn(Duration turn) {
      if (spent > BUDGET_NANOS && nanos.size() >= MIN_SAMPLES) {
        return;
      }
      long begin = System.nanoTime();
      // Untimed: this run pays for the switch from another context, and for cold caches.
      if (nanos.isEmpty() || nanos.get(0) < LONG_RUN_NANOS) {
        work.run();
      }
      long deadline = System.nanoTime() + turn.toNanos();
      long now;
      do {
        nanos.add(work.run());
        now = System.nanoTime();
      } while (now - deadline < 0);
      spent += now - begin;
    }

    double medianMillis() {
      List<Long> sorted = nanos.stream().sorted().toList();
      return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2e6;
    }
  }
}
