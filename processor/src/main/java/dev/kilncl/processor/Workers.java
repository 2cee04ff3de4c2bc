package dev.kilncl.processor;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs that recurse over code and through calls, deeper than javac's own stack allows. Jobs
 * start in their order, and a thread ends when it finds none.
 */
final class Workers {
  private static final int MAX_THREADS = 4;
  private static final long STACK_BYTES = 256L << 20;

  private final int limit = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
  private final Queue<Runnable> jobs = new ArrayDeque<>();
  private final List<Thread> threads = new ArrayList<>();
  private int working;

  <T> CompletableFuture<T> add(Supplier<T> job) {
    return CompletableFuture.supplyAsync(job, this::start);
  }

  private synchronized void start(Runnable job) {
    jobs.add(job);
    if (working < limit) {
      Thread thread = new Thread(null, this::work, "kiln-compiler", STACK_BYTES);
      thread.setDaemon(true);
      thread.start();
      threads.add(thread);
      working++;
    }
  }

  /** Drops the jobs that have not started. */
  synchronized void cancel() {
    jobs.clear();
  }

  /** Returns when all jobs and their threads have ended. An interrupt is kept for the caller. */
  void await() {
    boolean interrupted = false;
    while (!threads.isEmpty()) {
      try {
        threads.get(threads.size() - 1).join();
        threads.remove(threads.size() - 1);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void work() {
    for (Runnable job = next(); job != null; job = next()) {
      job.run();
    }
  }

  private synchronized @Nullable Runnable next() {
    Runnable job = jobs.poll();
    working -= job == null ? 1 : 0;
    return job;
  }
}
