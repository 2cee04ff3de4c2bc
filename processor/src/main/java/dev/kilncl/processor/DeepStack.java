package dev.kilncl.processor;

import java.util.concurrent.CompletableFuture;

/** Runs work that recurses over trees and through calls, deeper than javac's own stack allows. */
final class DeepStack {
  private static final long BYTES = 256L << 20;

  private DeepStack() {}

  /** Waits for the work, so javac's data is never used by two threads at once. */
  static void run(Runnable work) {
    CompletableFuture.runAsync(work, task -> new Thread(null, task, "kiln-compiler", BYTES).start())
        .join();
  }
}
