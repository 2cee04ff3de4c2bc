package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.driver.Commands;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Status;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import dev.kilncl.runtime.internal.waiting.Watcher;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An OpenCL queue, and how far it has come.
 *
 * <p>Progress is read from <em>fences</em>: events that cover all commands up to a position. On a
 * GPU a kernel's own event costs time, and on NVIDIA's driver it waits for the kernels of other
 * queues too. So there a fence is a command of its own, made when somebody asks, where the kernel
 * changes, and often enough to bound the backlog. A CPU pays for each extra command, so there every
 * command brings its event.
 *
 * <p>A command is enqueued between {@link #begin} and {@link #end}, under the lock of the {@link
 * Timelines}.
 */
final class Timeline extends WorkQueue {
  /** Well under the depth at which NVIDIA's driver blocks the caller. */
  private static final int MAX_BACKLOG = 256;

  private static final int FENCE_INTERVAL = 64;

  /**
   * Covers the commands since the last fence, among which is at most one kernel, however often. The
   * status of one that blocks is asked only once a later one has ended.
   */
  private record Fence(
      long position,
      Handle event,
      @Nullable String work,
      QueueProfile.@Nullable Pending profiled,
      @Nullable Timer timer,
      boolean blocks) {}

  /** Takes the nanoseconds of a command that was enqueued at a time of the host's. */
  private record Timer(LongConsumer consumer, long enqueued) {}

  final Handle queue;
  final FaultSlots faults;

  private final Timelines timelines;
  private final Driver driver;
  private final @Nullable QueueProfile profile;

  /** Guards the fences. Taken after the timelines' lock. */
  private final ReentrantLock polling = new ReentrantLock();

  private final Deque<Fence> fences = new ArrayDeque<>();
  private final AtomicBoolean submitting = new AtomicBoolean();

  /** An event whose release is put off until the device is busy, when it costs no latency. */
  private @Nullable Handle spent;

  private volatile long issued;
  private volatile long fenced;
  private volatile long flushed;
  private volatile long completed;

  /** The work since the last fence, and that under the oldest one. Null for transfers. */
  private volatile @Nullable String unfencedWork;

  private volatile @Nullable Fence oldest;

  /** The last command that may take any time: a kernel, or a wait for one. */
  private long lastSlow;

  /** The launches for which the driver may still have to compile. Guarded like the fences. */
  private final Deque<Long> compiling = new ArrayDeque<>();

  /** How many reasons there are to expect commands that Kiln did not enqueue. */
  private final AtomicInteger strangers = new AtomicInteger();

  Timeline(Timelines timelines, Handle queue) {
    super(timelines.pace);
    this.timelines = timelines;
    this.queue = queue;
    driver = timelines.resources.driver;
    profile = Profile.IS_ON ? new QueueProfile(driver) : null;
    faults = new FaultSlots(this, timelines);
  }

  @Override
  public long issued() {
    return issued;
  }

  @Override
  public long completed() {
    return completed;
  }

  /** Tells the profile what the next kernel, transfer or fill does. Needs the lock. */
  void expect(Work work) {
    if (profile != null) {
      profile.expect(work);
    }
  }

  /**
   * Starts a command, and returns whether it should bring an event.
   *
   * @param work names a command that may take long, for those who wait
   */
  boolean begin(@Nullable String work) {
    timelines.requireSound();
    timelines.turnTo(this);
    if (issued - fenced >= FENCE_INTERVAL) {
      submit();
    } else if (work != null
        && fenced < issued
        && (timelines.areSeveral() || !work.equals(unfencedWork))) {
      fence();
    }
    if (profile != null) {
      profile.begin();
    }
    return timelines.isCpu || profile != null;
  }

  /** Counts a command that the driver has taken, and returns its position. */
  long end(@Nullable String work, @Nullable Handle event) {
    return end(work, event, null);
  }

  /** The same for a command whose event is to tell a timer how many nanoseconds it took. */
  long end(@Nullable String work, @Nullable Handle event, @Nullable LongConsumer timer) {
    long position = issued + 1;
    issued = position;
    if (work != null) {
      unfencedWork = work;
      lastSlow = position;
    }
    if (event != null) {
      addFence(
          event,
          profile == null ? null : profile.end(),
          timer == null ? null : new Timer(timer, System.nanoTime()),
          work != null && timelines.traits.blocksOnKernels());
    }
    return position;
  }

  void noteCompiling(long position) {
    polling.lock();
    try {
      compiling.removeIf(earlier -> earlier <= completed);
      compiling.addLast(position);
    } finally {
      polling.unlock();
    }
  }

  /**
   * Returns whether the driver may have to compile for a launch that has not started. That launch
   * is the next to run, or else any.
   */
  boolean mayCompile(boolean isNext) {
    polling.lock();
    try {
      advance(issued);
      Fence first = fences.peekFirst();
      boolean hasStarted = first != null && status(first) <= Commands.RUNNING;
      long started = hasStarted ? completed + 1 : completed;
      long horizon = !isNext ? issued : first == null ? issued : first.position();
      return compiling.stream().anyMatch(position -> position > started && position <= horizon);
    } finally {
      polling.unlock();
    }
  }

  /** Keeps other threads from asking the driver about this queue, for good. */
  void stopPolling(Deadline deadline) {
    Waiter.lock(polling, this, deadline);
  }

  /**
   * Starts the commands so far, for a caller that will not wait. NVIDIA's driver needs no telling.
   */
  void start() {
    if (!timelines.isNvidia) {
      flush();
    }
  }

  /** Makes later commands wait for a position of another queue. */
  void follow(Timeline other, long position) {
    other.submit(position);
    other.polling.lock();
    try {
      other.advance(position);
      if (other.completed < position) {
        Fence fence = other.covering(position);
        begin(fence.work());
        driver.barrier(queue, fence.event());
        end(fence.work() == null ? "work on another queue" : fence.work(), null);
      }
    } finally {
      other.polling.unlock();
    }
  }

  boolean isFull() {
    return issued - completed >= MAX_BACKLOG;
  }

  /** Asks whether a full queue has room again. */
  boolean pollRoom() {
    return poll(issued - MAX_BACKLOG + FENCE_INTERVAL);
  }

  void awaitRoom(Deadline deadline) {
    await(issued - MAX_BACKLOG + FENCE_INTERVAL, deadline);
  }

  /** Returns whether a command would start here without waiting for a kernel. Needs the lock. */
  boolean isPrompt() {
    return !hasStrangers()
        && !isClosing()
        && (completed >= lastSlow || (fenced >= lastSlow && poll(lastSlow)));
  }

  boolean hasStrangers() {
    return strangers.get() > 0;
  }

  /** Needs the lock. */
  void expectStrangers(boolean more) {
    strangers.addAndGet(more ? 1 : -1);
  }

  /** Counts whatever other code has enqueued as one command. Needs the lock. */
  long countStrangers() {
    return end(unfencedWork == null ? "commands that other code enqueued" : unfencedWork, null);
  }

  @Override
  public long mark(Deadline deadline) {
    if (!hasStrangers()) {
      return issued;
    }
    timelines.lock(deadline);
    try {
      return hasStrangers() ? countStrangers() : issued;
    } finally {
      timelines.unlock();
    }
  }

  @Override
  public boolean poll(long position) {
    if (completed >= position) {
      return true;
    }
    try {
      ask(position);
    } catch (KilnException e) {
      throw timelines.explain(e);
    }
    return completed >= position;
  }

  private void ask(long position) {
    if (fenced < position || flushed < position) {
      if (timelines.mayStall()) {
        submitElsewhere();
      } else {
        trySubmit(position);
      }
    }
    if (polling.tryLock()) {
      try {
        advance(position);
      } finally {
        polling.unlock();
      }
    }
  }

  /** Like {@link #poll}, but its answer is never stale because another thread is asking. */
  boolean pollSurely(long position) {
    polling.lock();
    try {
      advance(position);
      return completed >= position;
    } finally {
      polling.unlock();
    }
  }

  @Override
  public String describeWait() {
    Fence first = oldest;
    String work = first == null ? unfencedWork : first.work();
    return (work == null ? "a transfer" : work) + " on " + driver.info().name();
  }

  @Override
  protected void requireSound() {
    timelines.requireSound();
  }

  /** Releases the events, after which nothing here calls the driver. Needs the lock. */
  void dispose() {
    polling.lock();
    try {
      strangers.set(0);
      completed = issued;
      Failures failures = new Failures();
      failures.run(this::releaseSpent);
      for (Fence fence : fences) {
        failures.run(() -> record(fence));
        failures.run(() -> driver.release(fence.event()));
      }
      fences.clear();
      failures.throwFirst();
    } finally {
      polling.unlock();
    }
  }

  private void trySubmit(long position) {
    if (timelines.tryLock()) {
      try {
        submit(position);
      } finally {
        timelines.unlock();
      }
    }
  }

  /** Keeps the thread that polls, which may have a deadline, out of a driver that may block it. */
  private void submitElsewhere() {
    if (submitting.compareAndSet(false, true)) {
      Watcher.soon(
          () -> {
            try {
              trySubmit(issued);
            } finally {
              submitting.set(false);
            }
          });
    }
  }

  /** Sees that a position is covered by a fence, and started. Needs the lock. */
  void submit(long position) {
    if (completed < position && fenced < position) {
      submit();
    } else if (completed < position && flushed < position) {
      flush();
    }
  }

  private void submit() {
    fence();
    flush();
  }

  private void fence() {
    addFence(driver.fence(queue), null, null, false);
    // The fence is a command too, which a flush for earlier ones did not cover.
    flushed = Math.min(flushed, issued - 1);
  }

  private void flush() {
    driver.flush(queue);
    flushed = issued;
  }

  private void addFence(
      Handle event,
      QueueProfile.@Nullable Pending profiled,
      @Nullable Timer timer,
      boolean blocks) {
    polling.lock();
    try {
      fences.addLast(new Fence(issued, event, unfencedWork, profiled, timer, blocks));
      oldest = fences.peekFirst();
      if (!blocks) {
        fenced = issued;
        unfencedWork = null;
      }
    } finally {
      polling.unlock();
    }
  }

  private Fence covering(long position) {
    for (Fence fence : fences) {
      if (fence.position() >= position) {
        return fence;
      }
    }
    throw new IllegalStateException("No fence covers " + position);
  }

  private void advance(long position) {
    for (Fence first = fences.peekFirst();
        first != null && completed < position;
        first = fences.peekFirst()) {
      releaseSpent();
      int status = status(first);
      if (status > 0) {
        return;
      } else if (status < 0) {
        timelines.fail(Status.describe("Running " + describeWait(), status));
      } else {
        driver.synchronize(first.event());
      }
      fences.removeFirst();
      oldest = fences.peekFirst();
      spent = first.event();
      try {
        record(first);
      } finally {
        completed = first.position();
      }
    }
  }

  private int status(Fence first) {
    if (first.blocks()) {
      Fence later = fences.stream().filter(each -> !each.blocks()).findFirst().orElse(null);
      if (later == null || driver.status(queue, later.event()) > 0) {
        return Commands.RUNNING;
      }
    }
    return driver.status(queue, first.event());
  }

  private void record(Fence ended) {
    if (profile != null && ended.profiled() != null) {
      profile.complete(ended.profiled(), ended.event());
    }
    Timer timer = ended.timer();
    if (timer != null) {
      // An adopted queue may keep no times. The command cannot have taken longer than this.
      Commands.Times times = driver.times(ended.event());
      timer
          .consumer()
          .accept(
              times == null
                  ? System.nanoTime() - timer.enqueued()
                  : times.ended() - times.started());
    }
  }

  private void releaseSpent() {
    Handle event = spent;
    if (event != null) {
      spent = null;
      driver.release(event);
    }
  }
}
