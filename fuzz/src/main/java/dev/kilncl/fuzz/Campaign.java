package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Family;
import dev.kilncl.fuzz.generate.RandomKernel;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Shares a range of seeds among child JVMs, and reports what fails. */
final class Campaign {
  /** Drivers keep every kernel that they have compiled, in memory and on disk. */
  private static final int BATCHES_PER_CHILD = 25;

  private static final int PROGRESS_KERNELS = 500;

  private final Queue<Batch> batches;
  private final PrintStream out;
  private final Counts counts = new Counts();
  private boolean deviceNamed;

  private Campaign(Family family, long from, long count, PrintStream out) {
    this.batches = new ConcurrentLinkedQueue<>(Batch.cover(family, from, count));
    this.out = out;
  }

  static Counts run(Family family, long from, long count, int jobs, PrintStream out)
      throws IOException, InterruptedException {
    Campaign campaign = new Campaign(family, from, count, out);
    List<Callable<Job>> tasks = Collections.nCopies(jobs, () -> campaign.new Job().work());
    ExecutorService threads = Executors.newFixedThreadPool(jobs);
    try {
      for (Future<Job> job : threads.invokeAll(tasks)) {
        job.get();
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw new IllegalStateException(e);
    } finally {
      threads.shutdownNow();
    }
    return campaign.counts;
  }

  private synchronized void nameDevice(String name) {
    if (!deviceNamed) {
      out.println("Device: " + name);
      deviceNamed = true;
    }
  }

  private synchronized void countKernel() {
    counts.add(Count.KERNELS);
    if (counts.get(Count.KERNELS) % PROGRESS_KERNELS == 0) {
      out.println(
          counts.get(Count.KERNELS)
              + " kernels, "
              + counts.get(Count.DIFFERENCES)
              + " differences");
    }
  }

  private synchronized void report(Batch batch, List<String> problems) {
    counts.add(Count.DIFFERENCES);
    out.printf(
        Locale.ROOT,
        "%n=== FAILED: scripts/fuzz%s --from %d --count %d (assertions %s)%n",
        batch.family().option(),
        batch.from(),
        batch.count(),
        batch.enablesAssertions() ? "on" : "off");
    problems.forEach(out::println);
    int number = 1;
    for (String line : RandomKernel.source(batch.kernels()).lines().toList()) {
      out.printf(Locale.ROOT, "/* %3d */ %s%n", number++, line);
    }
  }

  /** One thread, and the child that it keeps busy. */
  private final class Job {
    private @Nullable Child child;
    private int served;

    Job work() throws IOException, InterruptedException {
      try {
        for (Batch batch = batches.poll(); batch != null; batch = batches.poll()) {
          check(batch);
        }
        return this;
      } finally {
        retire();
      }
    }

    /**
     * Runs a batch, and then alone each kernel that did not pass: a compile error or a crash stops
     * its innocent neighbours too. The whole batch is reported only if no kernel fails alone.
     */
    private boolean check(Batch batch) throws IOException, InterruptedException {
      Child.Verdict verdict = child().run(batch);
      boolean explained = false;
      for (long seed : batch.seeds()) {
        String passed = verdict.passed().get(seed);
        if (passed == null && batch.count() > 1) {
          explained |= !check(new Batch(batch.family(), seed, 1));
          continue;
        }
        if (passed != null) {
          counts.addEncoded(passed);
        }
        countKernel();
      }
      if (!verdict.problems().isEmpty() && !explained) {
        report(batch, verdict.problems());
      }
      return verdict.problems().isEmpty();
    }

    private Child child() throws IOException, InterruptedException {
      if (child == null || !child.isAlive() || served == BATCHES_PER_CHILD) {
        retire();
        child = new Child();
        served = 0;
        nameDevice(child.awaitDevice());
      }
      served++;
      return child;
    }

    private void retire() throws IOException {
      if (child != null) {
        child.close();
        child = null;
      }
    }
  }
}
