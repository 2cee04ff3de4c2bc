package dev.kilncl.fuzz.generate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;

/** Seeded choices. The algorithm of {@link Random} is specified, so a seed works on every JDK. */
public final class Dice {
  private final Random random;

  public Dice(long seed) {
    // Random's first values are nearly the same for neighbouring seeds.
    long mixed = (seed + 1) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 31)) * 0xBF58476D1CE4E5B9L;
    random = new Random(mixed ^ (mixed >>> 29));
  }

  public long bits() {
    return random.nextLong();
  }

  /** Returns a number from {@code least} to {@code most}, both included. */
  public int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  public boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  public <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  public int pick(int... options) {
    return options[random.nextInt(options.length)];
  }

  String pick(String... options) {
    return options[random.nextInt(options.length)];
  }

  public <T> List<T> shuffled(List<T> items) {
    List<T> left = new ArrayList<>(items);
    List<T> shuffled = new ArrayList<>();
    while (!left.isEmpty()) {
      shuffled.add(left.remove(random.nextInt(left.size())));
    }
    return shuffled;
  }

  /** Starts a choice among ways to write something, of which only the chosen one is run. */
  Choice either(int weight, Supplier<String> option) {
    return new Choice().or(weight, option);
  }

  /** Weighted options. */
  final class Choice {
    private final List<Supplier<String>> tickets = new ArrayList<>();

    Choice or(int weight, Supplier<String> option) {
      tickets.addAll(Collections.nCopies(weight, option));
      return this;
    }

    Choice orIf(boolean possible, int weight, Supplier<String> option) {
      return or(possible ? weight : 0, option);
    }

    /** Adds an option that works on one of the candidates, if there are any. */
    <T> Choice orAny(List<T> candidates, int weight, Function<T, String> option) {
      return orIf(!candidates.isEmpty(), weight, () -> option.apply(pick(candidates)));
    }

    String roll() {
      return pick(tickets).get();
    }
  }
}
