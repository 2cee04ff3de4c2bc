package dev.kilncl.fuzz;

import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A number for each {@link Count}. Safe for several threads. */
final class Counts {
  private final Map<Count, Long> numbers = new EnumMap<>(Count.class);

  synchronized void add(Count count) {
    numbers.merge(count, 1L, Long::sum);
  }

  synchronized long get(Count count) {
    return numbers.getOrDefault(count, 0L);
  }

  synchronized String encode() {
    return Stream.of(Count.values())
        .map(c -> Long.toString(get(c)))
        .collect(Collectors.joining(","));
  }

  /** Adds the numbers that {@link #encode} wrote. */
  synchronized void addEncoded(String encoded) {
    Iterator<String> parts = List.of(encoded.split(",", -1)).iterator();
    for (Count count : Count.values()) {
      numbers.merge(count, Long.valueOf(parts.next()), Long::sum);
    }
  }

  synchronized String table() {
    return Stream.of(Count.values())
        .map(c -> String.format(Locale.ROOT, "%,11d %s%n", get(c), c.label))
        .collect(Collectors.joining());
  }
}
