package dev.kilncl.processor;

import java.util.concurrent.CompletableFuture;

/** Runs work that recurses over trees and through calls, deeper than javac's own stack allows. */
final class DeepStack {
  private static final long BYTES = 256L << 20;

  private DeepStack() {}

  /** Waits for the work, so javac's data is never used by two threads at once. */
  static void run(Runnable work) {
    CompletableFuture.runAsync(work, task -> join(start(task))).join();
  }

  static Thread start(Runnable work) {
    Thread thread = new Thread(null, work, "kiln-compiler", BYTES);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Waits for a thread to end. An interrupt is kept for the caller. */
  static void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
