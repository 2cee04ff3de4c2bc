package dev.kilncl.runtime.internal.opencl.queue;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.driver.Commands;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Poller;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
 * queues too. So there a fence is a command of its own, made when somebody asks, before a kernel
 * that might hold up a wait for earlier commands, and often enough to bound the backlog. A CPU pays
 * for each extra command, so there every command brings its event.
 *
 * <p>A command is enqueued between {@link #begin} and {@link #end}, under the lock of the {@link
 * Queues}.
 */
public final class CommandQueue extends WorkQueue {
  /** Well under the depth at which NVIDIA's driver blocks the caller. */
  private static final int MAX_BACKLOG = 256;

  private static final int FENCE_INTERVAL = 64;

  /** In a longer chain of launches, a fence for each kernel would take longer than the launches. */
  private static final int SHORT_CHAIN = 8;

  /** A wait names at most so many of the kernels that may be running. */
  private static final int MOST_NAMED = 4;

  public final Handle handle;
  public final Fences fences;

  private final Queues queues;
  private final Driver driver;
  private final @Nullable QueueProfile profile;

  private final AtomicBoolean submitting = new AtomicBoolean();

  private volatile long issued;
  private volatile long fenced;
  private volatile long flushed;

  /** What the latest commands do, by position in a ring. Null for a transfer. */
  private final @Nullable String[] works = new String[2 * MAX_BACKLOG];

  /** The last command that may take any time: a kernel, or a wait for one. */
  private long lastSlow;

  /** How many reasons there are to expect commands that Kiln did not enqueue. */
  private final AtomicInteger foreignSources = new AtomicInteger();

  CommandQueue(Queues queues, Handle handle) {
    super(queues.pace);
    this.queues = queues;
    this.handle = handle;
    driver = queues.resources.driver;
    profile = Profile.IS_ON ? new QueueProfile(driver) : null;
    fences = new Fences(this, queues);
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
  public void expect(Work work) {
    if (profile != null) {
      profile.expect(work);
    }
  }

  /**
   * Starts a command, and returns whether it should bring an event.
   *
   * @param work names a command that may take long, for those who wait
   */
  public boolean begin(@Nullable String work) {
    return begin(work, false);
  }

  /** The same for a command that may be too brief to be worth a fence before it. */
  public boolean begin(@Nullable String work, boolean isBrief) {
    queues.requireSound();
    queues.turnTo(this);
    if (issued - fenced >= FENCE_INTERVAL) {
      submit();
    } else if (work != null
        && fenced < issued
        && (queues.areSeveral()
            || (!isBrief && !work.equals(work(issued)) && issued - completed() < SHORT_CHAIN))) {
      fence();
    }
    if (profile != null) {
      profile.begin();
    }
    return queues.isCpu || profile != null;
  }

  /** Counts a command that the driver has taken, and returns its position. */
  public long end(@Nullable String work, @Nullable Handle event) {
    return end(work, event, null);
  }

  /** The same for a command whose event is to tell a timer how many nanoseconds it took. */
  public long end(@Nullable String work, @Nullable Handle event, @Nullable LongConsumer timer) {
    long position = issued + 1;
    works[(int) (position % works.length)] = work;
    issued = position;
    if (work != null) {
      lastSlow = position;
    }
    if (event != null) {
      addFence(event, timing(timer), work != null && queues.traits.blocksOnKernels());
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
  public void start() {
    if (!queues.isNvidia) {
      flush();
    }
  }

  /** Makes later commands wait for a position of another queue. */
  public void follow(CommandQueue other, long position) {
    other.submit(position);
    other.fences.holdUp(this, position);
  }

  /** Makes later commands wait for a fence of another queue. */
  void barrier(CommandQueue other, Fences.Fence fence) {
    String work = other.work(fence.position());
    begin(work);
    driver.barrier(handle, fence.event());
    end(work == null ? "work on another queue" : work, null);
  }

  public boolean isFull() {
    return issued - completed() >= MAX_BACKLOG;
  }

  /** Asks whether a full queue has room again. */
  public boolean pollRoom() {
    return poll(issued - MAX_BACKLOG + FENCE_INTERVAL);
  }

  public void awaitRoom(Deadline deadline) {
    await(issued - MAX_BACKLOG + FENCE_INTERVAL, deadline);
  }

  /** Returns whether a command would start here without waiting for a kernel. Needs the lock. */
  boolean isPrompt() {
    return !hasForeignCommands()
        && !isClosing()
        && (completed() >= lastSlow || (fenced >= lastSlow && poll(lastSlow)));
  }

  public boolean hasForeignCommands() {
    return foreignSources.get() > 0;
  }

  /** Needs the lock. */
  public void expectForeignCommands(boolean more) {
    foreignSources.addAndGet(more ? 1 : -1);
  }

  /** Counts whatever other code has enqueued as one command. Needs the lock. */
  public long countForeignCommands() {
    return end("commands that other code enqueued", null);
  }

  @Override
  public long mark(Deadline deadline) {
    if (!hasForeignCommands()) {
      return issued;
    }
    queues.lock(deadline);
    try {
      return hasForeignCommands() ? countForeignCommands() : issued;
    } finally {
      queues.unlock();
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
      throw queues.explain(e);
    }
    return completed() >= position;
  }

  private void ask(long position) {
    if (fenced < position || flushed < position) {
      if (queues.mayStall()) {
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
    Set<String> names = new LinkedHashSet<>();
    long last = first == null ? issued : first.position();
    for (long position = completed() + 1; position <= last; position++) {
      names.add(work(position));
    }
    names.remove(null);
    List<String> named = new ArrayList<>(names).subList(0, Math.min(names.size(), MOST_NAMED));
    return (names.isEmpty() ? "a transfer" : String.join(" or ", named))
        + (names.size() > MOST_NAMED ? " or later work on " : " on ")
        + driver.info().name();
  }

  private @Nullable String work(long position) {
    return works[(int) (position % works.length)];
  }

  @Override
  protected void requireSound() {
    queues.requireSound();
  }

  /** Releases the events, after which nothing here calls the driver. Needs the lock. */
  public void dispose() {
    foreignSources.set(0);
    fences.dispose();
  }

  private void trySubmit(long position) {
    if (queues.tryLock()) {
      try {
        submit(position);
      } finally {
        queues.unlock();
      }
    }
  }

  /** Keeps the thread that polls, which may have a deadline, out of a driver that may block it. */
  private void submitElsewhere() {
    if (submitting.compareAndSet(false, true)) {
      Poller.soon(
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
    addFence(driver.fence(handle), null, false);
    // The fence is a command too, which a flush for earlier ones did not cover.
    flushed = Math.min(flushed, issued - 1);
  }

  private void flush() {
    driver.flush(handle);
    flushed = issued;
  }

  private void addFence(Handle event, @Nullable Consumer<Handle> ended, boolean blocks) {
    fences.add(new Fences.Fence(issued, event, ended, blocks));
    if (!blocks) {
      fenced = issued;
    }
  }
}
