package dev.kilncl.processor;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs beside javac, on deep stacks. A thread ends as soon as it finds no job, so none stays
 * behind even if a tool drops the compilation half-way. Only one thread at a time may call this.
 */
final class Workers {
  private static final int MAX_THREADS = 4;

  private final int cores = Runtime.getRuntime().availableProcessors();
  private final List<Thread> threads = new ArrayList<>();
  private final List<CompletableFuture<?>> outcomes = new ArrayList<>();
  private final Queue<Runnable> jobs = new ArrayDeque<>();
  private int running;

  void start(Runnable job) {
    outcomes.add(CompletableFuture.runAsync(job, this::enqueue));
  }

  private synchronized void enqueue(Runnable job) {
    jobs.add(job);
    // One core is left to javac.
    addThread(Math.max(1, cores - 1));
  }

  private synchronized void addThread(int limit) {
    if (!jobs.isEmpty() && running < Math.min(limit, MAX_THREADS)) {
      threads.add(DeepStack.start(this::work));
      running++;
    }
  }

  private void work() {
    for (Runnable job = next(); job != null; job = next()) {
      job.run();
    }
  }

  private synchronized @Nullable Runnable next() {
    if (jobs.isEmpty()) {
      running--;
    }
    return jobs.poll();
  }

  /** Waits for all jobs and their threads, and then throws if a job did. */
  void finish() {
    addThread(cores);
    threads.forEach(DeepStack::join);
    threads.clear();
    outcomes.forEach(CompletableFuture::join);
    outcomes.clear();
  }

  /** Drops the jobs that have not begun, and waits for the others. */
  void abandon() {
    synchronized (this) {
      jobs.clear();
    }
    outcomes.clear();
    finish();
  }
}
