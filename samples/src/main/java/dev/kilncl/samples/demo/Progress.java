package dev.kilncl.samples.demo;

import java.io.PrintStream;
import java.util.function.LongSupplier;

/** Tells what is running: in one line that a terminal redraws, or in a log's line now and then. */
final class Progress {
  private static final int BAR = 24;
  private static final long LOG_NANOS = 3_000_000_000L;

  private final PrintStream out;
  private final boolean terminal;
  private final LongSupplier nanoTime;
  private String task = "";
  private String shown = "";
  private long lastLogged;

  Progress(PrintStream out, boolean terminal, LongSupplier nanoTime) {
    this.out = out;
    this.terminal = terminal;
    this.nanoTime = nanoTime;
    this.lastLogged = nanoTime.getAsLong();
  }

  void begin(String task) {
    this.task = task;
    show(task + "...");
  }

  /** The fraction goes from 0 to 1. */
  void advance(double fraction) {
    int filled = (int) (fraction * BAR);
    String bar = terminal ? " [" + "#".repeat(filled) + "-".repeat(BAR - filled) + "]" : "";
    show(task + bar + " " + (int) (100 * fraction) + "%");
  }

  /** Makes way for other output. */
  void clear() {
    if (!shown.isEmpty()) {
      out.print("\r" + " ".repeat(shown.length()) + "\r");
      out.flush();
      shown = "";
    }
    lastLogged = nanoTime.getAsLong();
  }

  private void show(String line) {
    if (terminal) {
      if (!line.equals(shown)) {
        out.print("\r" + line + " ".repeat(Math.max(0, shown.length() - line.length())));
        out.flush();
        shown = line;
      }
    } else if (nanoTime.getAsLong() - lastLogged >= LOG_NANOS) {
      out.println("  " + line);
      lastLogged = nanoTime.getAsLong();
    }
  }
}
