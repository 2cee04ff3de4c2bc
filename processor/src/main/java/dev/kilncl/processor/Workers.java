package dev.kilncl.processor;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Runs jobs that recurse over code and through calls, deeper than javac's own stack allows. */
final class Workers {
  private static final int MAX_THREADS = 4;
  private static final long STACK_BYTES = 256L << 20;

  private final Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();

  <T> CompletableFuture<T> add(Supplier<T> job) {
    return CompletableFuture.supplyAsync(job, jobs::add);
  }

  /** Returns when all jobs and their threads have ended. An interrupt is kept for the caller. */
  void run() {
    int cores = Runtime.getRuntime().availableProcessors();
    List<Thread> threads = new ArrayList<>();
    for (int left = Math.min(jobs.size(), Math.min(cores, MAX_THREADS)); left > 0; left--) {
      Thread thread = new Thread(null, this::work, "kiln-compiler", STACK_BYTES);
      thread.setDaemon(true);
      thread.start();
      threads.add(thread);
    }
    boolean interrupted = false;
    while (!threads.isEmpty()) {
      try {
        threads.get(0).join();
        threads.remove(0);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void work() {
    for (Runnable job = jobs.poll(); job != null; job = jobs.poll()) {
      job.run();
    }
  }
}
