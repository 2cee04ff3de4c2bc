package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.driver.Commands;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Watcher;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An OpenCL queue, and how far it has come.
 *
 * <p>Progress is read from <em>fences</em>: events that cover all commands up to a position. On a
 * GPU a kernel's own event costs time, and on NVIDIA's driver it waits for the kernels of other
 * queues too. So there a fence is a command of its own, made when somebody asks, where the kernel
 * changes in a short chain, and often enough to bound the backlog. A CPU pays for each extra
 * command, so there every command brings its event.
 *
 * <p>A command is enqueued between {@link #begin} and {@link #end}, under the lock of the {@link
 * Timelines}.
 */
final class Timeline extends WorkQueue {
  /** Well under the depth at which NVIDIA's driver blocks the caller. */
  private static final int MAX_BACKLOG = 256;

  private static final int FENCE_INTERVAL = 64;

  /** In a longer chain of launches, a fence for each kernel would take longer than the launches. */
  private static final int SHORT_CHAIN = 8;

  final Handle queue;
  final FaultSlots faults;
  final Fences fences;

  private final Timelines timelines;
  private final Driver driver;
  private final @Nullable QueueProfile profile;

  private final AtomicBoolean submitting = new AtomicBoolean();

  private volatile long issued;
  private volatile long fenced;
  private volatile long flushed;

  /** The work since the last fence. Null for transfers. */
  private volatile @Nullable String unfencedWork;

  /** Whether other kernels came before that since the last fence. */
  private volatile boolean isMixed;

  /** The last command that may take any time: a kernel, or a wait for one. */
  private long lastSlow;

  /** How many reasons there are to expect commands that Kiln did not enqueue. */
  private final AtomicInteger strangers = new AtomicInteger();

  Timeline(Timelines timelines, Handle queue) {
    super(timelines.pace);
    this.timelines = timelines;
    this.queue = queue;
    driver = timelines.resources.driver;
    profile = Profile.IS_ON ? new QueueProfile(driver) : null;
    faults = new FaultSlots(this, timelines);
    fences = new Fences(this, timelines);
  }

  @Override
  public long issued() {
    return issued;
  }

  @Override
  public long completed() {
    return fences.completed();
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
        && (timelines.areSeveral()
            || (!work.equals(unfencedWork) && issued - completed() < SHORT_CHAIN))) {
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
      isMixed |= unfencedWork != null && !work.equals(unfencedWork);
      unfencedWork = work;
      lastSlow = position;
    }
    if (event != null) {
      addFence(event, timing(timer), work != null && timelines.traits.blocksOnKernels());
    }
    return position;
  }

  /** Returns what reads the times of the command that has just been enqueued, if anything does. */
  private @Nullable Consumer<Handle> timing(@Nullable LongConsumer timer) {
    QueueProfile.Pending profiled = profile == null ? null : profile.end();
    if (profiled == null && timer == null) {
      return null;
    }
    long enqueued = System.nanoTime();
    return event -> {
      if (profile != null && profiled != null) {
        profile.complete(profiled, event);
      }
      if (timer != null) {
        // An adopted queue may keep no times. The command cannot have taken longer than this.
        Commands.Times times = driver.times(event);
        timer.accept(
            times == null ? System.nanoTime() - enqueued : times.ended() - times.started());
      }
    };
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
    other.fences.holdUp(this, position);
  }

  /** Makes later commands wait for a fence of another queue. */
  void barrier(Fences.Fence fence) {
    begin(fence.work());
    driver.barrier(queue, fence.event());
    end(fence.work() == null ? "work on another queue" : fence.work(), null);
  }

  boolean isFull() {
    return issued - completed() >= MAX_BACKLOG;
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
        && (completed() >= lastSlow || (fenced >= lastSlow && poll(lastSlow)));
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
    if (completed() >= position) {
      return true;
    }
    try {
      ask(position);
    } catch (KilnException e) {
      throw timelines.explain(e);
    }
    return completed() >= position;
  }

  private void ask(long position) {
    if (fenced < position || flushed < position) {
      if (timelines.mayStall()) {
        submitElsewhere();
      } else {
        trySubmit(position);
      }
    }
    fences.tryAdvance(position);
  }

  @Override
  public String describeWait() {
    Fences.Fence first = fences.oldest();
    String work = first == null ? unfenced() : first.work();
    return (work == null ? "a transfer" : work) + " on " + driver.info().name();
  }

  @Override
  protected void requireSound() {
    timelines.requireSound();
  }

  /** Releases the events, after which nothing here calls the driver. Needs the lock. */
  void dispose() {
    strangers.set(0);
    fences.dispose();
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
    if (completed() < position && fenced < position) {
      submit();
    } else if (completed() < position && flushed < position) {
      flush();
    }
  }

  private void submit() {
    fence();
    flush();
  }

  private void fence() {
    addFence(driver.fence(queue), null, false);
    // The fence is a command too, which a flush for earlier ones did not cover.
    flushed = Math.min(flushed, issued - 1);
  }

  private void flush() {
    driver.flush(queue);
    flushed = issued;
  }

  private void addFence(Handle event, @Nullable Consumer<Handle> ended, boolean blocks) {
    fences.add(new Fences.Fence(issued, event, unfenced(), ended, blocks));
    if (!blocks) {
      fenced = issued;
      unfencedWork = null;
      isMixed = false;
    }
  }

  private @Nullable String unfenced() {
    String last = unfencedWork;
    return last != null && isMixed ? last + " or work shortly before it" : last;
  }
}
