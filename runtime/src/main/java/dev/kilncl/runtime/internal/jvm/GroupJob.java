package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.fault.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One launch of a group kernel on the JVM device. A few {@link GroupThreads}s take its groups in
 * order, so a group that waits for an earlier one waits for one that runs.
 */
final class GroupJob {
  private static final int MOST_THREADS = 2048;
  private static final long STACK_BYTES = 1 << 20;

  /** Starts a thread for each task that finds none idle. They end when idle. */
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), GroupJob::newThread);

  final Group group;
  final JvmArguments arguments;
  final Failure failure = new Failure();
  final int[] counts = new int[Group.DIMENSIONS];

  private final CompiledKernel kernel;
  private final long groups;
  private final AtomicLong nextGroup = new AtomicLong();

  GroupJob(CompiledKernel kernel, Call call, JvmArguments arguments) {
    this.kernel = kernel;
    this.arguments = arguments;
    group = Objects.requireNonNull(kernel.spec().group());
    Arrays.setAll(counts, call::groups);
    groups = call.size() / group.items();
  }

  static void refuseInInitializer(CompiledKernel kernel) {
    Group group = kernel.spec().group();
    if (group != null && group.cooperation() != null && Initializers.areRunning()) {
      throw new KilnException(
          kernel.name()
              + " has barriers or local arrays, so the JVM device cannot run it from a static initialiser. Launch it later.");
    }
  }

  /** Runs the launch to its end, and returns the fault of the first group that had one. */
  @Nullable Fault runToEnd(boolean isQueued, boolean isSerial) {
    int lanes = group.cooperation() == null ? 1 : group.items();
    int cores =
        isSerial || (!isQueued && Initializers.areRunning())
            ? 1
            : Runtime.getRuntime().availableProcessors();
    int teams = (int) Math.min(groups, Math.min(cores, MOST_THREADS / lanes));
    List<GroupThreads.Member> members = new ArrayList<>();
    for (int i = 0; i < teams; i++) {
      members.addAll(new GroupThreads(this, lanes).members);
    }
    run(members);
    return failure.conclude(kernel);
  }

  /** The caller is the first member. Each team's first comes last, when the others are in place. */
  private void run(List<GroupThreads.Member> members) {
    Semaphore ended = new Semaphore(0);
    int started = 0;
    try {
      for (int i = members.size() - 1; i > 0; i--) {
        GroupThreads.Member member = members.get(i);
        THREADS.execute(
            () -> {
              try {
                failure.guard(kernel, member);
              } finally {
                ended.release();
              }
            });
        started++;
      }
      failure.guard(kernel, members.get(0));
    } catch (RuntimeException | Error noThread) {
      members.forEach(member -> member.fail(noThread));
    }
    ended.acquireUninterruptibly(started);
  }

  /** Returns the number of the next group, or -1. */
  long claim() {
    long number = nextGroup.getAndIncrement();
    return number < groups && !failure.halt.isRaised() ? number : -1;
  }

  private static Thread newThread(Runnable task) {
    Thread thread = new Thread(null, task, "kiln-work-item", STACK_BYTES, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(GroupJob.class.getClassLoader());
    return thread;
  }
}
