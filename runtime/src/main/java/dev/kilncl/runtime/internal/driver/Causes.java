package dev.kilncl.runtime.internal.driver;

import java.util.ArrayList;
import java.util.List;

/** Reads the reason out of a failure to load. JOCL has its causes as text, a page of traces. */
final class Causes {
  private Causes() {}

  static boolean mention(Throwable failure, String text) {
    return chain(failure).stream().anyMatch(cause -> cause.toString().contains(text));
  }

  /** Returns the line of the innermost cause. */
  static String summary(Throwable failure) {
    List<Throwable> chain = chain(failure);
    List<String> lines = chain.get(chain.size() - 1).toString().lines().toList();
    String summary = lines.get(0);
    for (String line : lines) {
      if (line.startsWith("java.")) {
        summary = line;
      }
    }
    return summary;
  }

  private static List<Throwable> chain(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable next = failure; next != null && !chain.contains(next); next = next.getCause()) {
      chain.add(next);
    }
    return chain;
  }
}
