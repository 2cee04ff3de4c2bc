package dev.kilncl.runtime.internal.opencl.queue;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.driver.Traits;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one context, and the lock under which any of them takes a command. Setting a
 * kernel's arguments, ordering it after other queues and enqueueing it are one step under it.
 */
public final class Queues implements Awaited {
  public final Resources resources;
  public final Traits traits;
  public final Waiter.Pace pace;
  final boolean isNvidia;
  public final boolean isCpu;
  public final CommandQueue main;

  private final boolean keepsTimes;
  private final ReentrantLock order = new ReentrantLock();
  private volatile List<CommandQueue> all = List.of();

  /** For transfers while kernels run. It never waits for one. */
  private @Nullable CommandQueue transferQueue;

  /** Like the transfer queue, for downloads that run beside uploads. */
  private @Nullable CommandQueue downloadQueue;

  private @Nullable CommandQueue current;
  private final AtomicInteger loads = new AtomicInteger();
  private int userQueues;
  private volatile @Nullable String failure;

  /** Starts with a queue of its own, or with a borrowed one. */
  public Queues(Resources resources, @Nullable Handle adopted, boolean keepsTimes) {
    this.keepsTimes = keepsTimes;
    this.resources = resources;
    DeviceInfo device = resources.driver.info();
    isCpu = device.kind() == DeviceInfo.Kind.CPU;
    pace = device.discrete() ? Waiter.Pace.GPU : Waiter.Pace.CPU;
    isNvidia = device.isNvidia();
    traits = resources.driver.traits();
    main = open(adopted);
  }

  public List<CommandQueue> all() {
    return all;
  }

  public CommandQueue open(@Nullable Handle adopted) {
    Driver driver = resources.driver;
    lock(Deadline.NONE);
    try {
      CommandQueue queue =
          add(
              resources.own(
                  adopted == null
                      ? driver.createQueue(resources.context, keepsTimes || traits.hasWatchdog())
                      : driver.retain(adopted)));
      if (adopted != null) {
        queue.expectForeignCommands(true);
      }
      userQueues++;
      return queue;
    } finally {
      unlock();
    }
  }

  /** Frees a queue whose commands have ended. Needs the lock. */
  public void close(CommandQueue queue) {
    List<CommandQueue> rest = new ArrayList<>(all);
    if (!rest.remove(queue)) {
      return;
    }
    all = List.copyOf(rest);
    userQueues--;
    try {
      queue.dispose();
    } finally {
      resources.release(queue.handle);
    }
  }

  /** Needs the lock. */
  private CommandQueue transferQueue(boolean returns) {
    if (returns) {
      downloadQueue = downloadQueue == null ? addTransferQueue() : downloadQueue;
      return downloadQueue;
    }
    transferQueue = transferQueue == null ? addTransferQueue() : transferQueue;
    return transferQueue;
  }

  private CommandQueue addTransferQueue() {
    return add(resources.ownHelper(resources.driver.createQueue(resources.context, Profile.IS_ON)));
  }

  /**
   * Takes the lock, once a queue that is not busy with a kernel has room for a command, and returns
   * that queue.
   */
  public CommandQueue lockPrompt(CommandQueue preferred, Deadline deadline) {
    return lockWithRoom(preferred, false, deadline);
  }

  /** Like {@link #lockPrompt}, but each direction of transfer has its own queue. */
  public CommandQueue lockTransferQueue(boolean uploads) {
    return lockWithRoom(null, !uploads, Deadline.NONE);
  }

  private CommandQueue lockWithRoom(
      @Nullable CommandQueue preferred, boolean returns, Deadline deadline) {
    while (true) {
      lock(deadline);
      CommandQueue queue;
      try {
        queue = preferred != null && preferred.isPrompt() ? preferred : transferQueue(returns);
      } catch (RuntimeException | Error e) {
        unlock();
        throw e;
      }
      if (!queue.isFull()) {
        return queue;
      }
      unlock();
      queue.awaitRoom(deadline);
    }
  }

  /** Starts what the last queue in use holds, before another takes a command. Needs the lock. */
  void turnTo(CommandQueue queue) {
    CommandQueue previous = current;
    if (previous != queue) {
      if (previous != null) {
        previous.submit(previous.issued());
      }
      current = queue;
    }
  }

  /**
   * Readies the context for a build. NVIDIA's driver loads a program only when the context is idle,
   * and blocks other calls on it until then, so the kernels that run now are waited for out here.
   */
  public void beginLoad() {
    if (isNvidia) {
      await(Deadline.NONE);
      loads.incrementAndGet();
    }
  }

  public void endLoad() {
    if (isNvidia) {
      loads.decrementAndGet();
    }
  }

  /** Returns whether a kernel that was launched during a build could make the driver block. */
  boolean mayStall() {
    return loads.get() > 0 && !order.isHeldByCurrentThread();
  }

  public boolean isTransferQueue(CommandQueue queue) {
    return queue == transferQueue || queue == downloadQueue;
  }

  /** Returns whether launches may have to wait for each other. Needs the lock. */
  boolean areSeveral() {
    return userQueues > 1;
  }

  public boolean areIdle() {
    boolean idle = true;
    for (CommandQueue queue : all) {
      idle &= queue.isIdle();
    }
    return idle;
  }

  /** Waits for the commands so far. */
  public void await(Deadline deadline) {
    for (CommandQueue queue : all) {
      queue.await(queue.issued(), deadline);
    }
  }

  public void lock(Deadline deadline) {
    Waiter.lock(order, this, deadline);
  }

  /** For a step that must not be left undone. */
  public void lockUninterruptibly() {
    order.lock();
  }

  public boolean tryLock() {
    return order.tryLock();
  }

  public void unlock() {
    order.unlock();
  }

  /** Notes that a command has failed on the device, after which no result can be trusted. */
  void fail(String description) {
    if (failure == null) {
      failure = description + watchdogAdvice();
    }
  }

  public void requireSound() {
    if (failure != null) {
      throw new KilnException(failure + ". Close this context and open another.");
    }
  }

  /** Once a watchdog has struck, a driver may fail any call that asks after the work. */
  KilnException explain(KilnException cause) {
    return traits.hasWatchdog()
        ? new KilnException(cause.getMessage() + watchdogAdvice(), cause)
        : cause;
  }

  private String watchdogAdvice() {
    return traits.hasWatchdog()
        ? ". The system's watchdog may have ended a kernel that kept this GPU from its display for seconds. Kiln cuts a launch only between indices, so give each index less work, or use a GPU without a display"
        : "";
  }

  @Override
  public String describeWait() {
    for (CommandQueue queue : all) {
      if (queue.completed() < queue.issued()) {
        return queue.describeWait();
      }
    }
    return "another thread's call to the driver of " + resources.driver.info().name();
  }

  private CommandQueue add(Handle handle) {
    CommandQueue queue = new CommandQueue(this, handle);
    List<CommandQueue> more = new ArrayList<>(all);
    more.add(queue);
    all = List.copyOf(more);
    return queue;
  }
}
