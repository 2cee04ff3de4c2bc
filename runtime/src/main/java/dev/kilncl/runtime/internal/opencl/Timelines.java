package dev.kilncl.runtime.internal.opencl;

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
final class Timelines implements Awaited {
  final Resources resources;
  final Traits traits;
  final Waiter.Pace pace;
  final boolean isNvidia;
  final boolean isCpu;
  final Timeline main;

  private final ReentrantLock order = new ReentrantLock();
  private volatile List<Timeline> all = List.of();

  /** For transfers while kernels run. It never waits for one. */
  private @Nullable Timeline lane;

  /** Like the lane, for downloads that run beside uploads. */
  private @Nullable Timeline returnLane;

  private @Nullable Timeline current;
  private final AtomicInteger loads = new AtomicInteger();
  private int userQueues;
  private volatile @Nullable String failure;

  /** Starts with a queue of its own, or with a borrowed one. */
  Timelines(Resources resources, @Nullable Handle adopted) {
    this.resources = resources;
    DeviceInfo device = resources.driver.info();
    isCpu = device.kind() == DeviceInfo.Kind.CPU;
    pace = device.discrete() ? Waiter.Pace.GPU : Waiter.Pace.CPU;
    isNvidia = device.isNvidia();
    traits = resources.driver.traits();
    main = open(adopted);
  }

  List<Timeline> all() {
    return all;
  }

  Timeline open(@Nullable Handle adopted) {
    Driver driver = resources.driver;
    lock(Deadline.NONE);
    try {
      Timeline line =
          add(
              resources.own(
                  adopted == null
                      ? driver.createQueue(
                          resources.context, Profile.IS_ON || Tuner.IS_ON || traits.hasWatchdog())
                      : driver.retain(adopted)));
      if (adopted != null) {
        line.expectStrangers(true);
      }
      userQueues++;
      return line;
    } finally {
      unlock();
    }
  }

  /** Frees a queue whose commands have ended. Needs the lock. */
  void close(Timeline line) {
    List<Timeline> rest = new ArrayList<>(all);
    if (!rest.remove(line)) {
      return;
    }
    all = List.copyOf(rest);
    userQueues--;
    try {
      line.dispose();
    } finally {
      resources.release(line.queue);
    }
  }

  /** Needs the lock. */
  private Timeline lane(boolean returns) {
    if (returns) {
      returnLane = returnLane == null ? addLane() : returnLane;
      return returnLane;
    }
    lane = lane == null ? addLane() : lane;
    return lane;
  }

  private Timeline addLane() {
    return add(resources.ownHelper(resources.driver.createQueue(resources.context, Profile.IS_ON)));
  }

  /**
   * Takes the lock, once a queue that is not busy with a kernel has room for a command, and returns
   * that queue.
   */
  Timeline lockPrompt(Timeline preferred, Deadline deadline) {
    return lockWithRoom(preferred, false, deadline);
  }

  /** Like {@link #lockPrompt}, but each direction of transfer has its own queue. */
  Timeline lockLane(boolean uploads) {
    return lockWithRoom(null, !uploads, Deadline.NONE);
  }

  private Timeline lockWithRoom(@Nullable Timeline preferred, boolean returns, Deadline deadline) {
    while (true) {
      lock(deadline);
      Timeline line;
      try {
        line = preferred != null && preferred.isPrompt() ? preferred : lane(returns);
      } catch (RuntimeException | Error e) {
        unlock();
        throw e;
      }
      if (!line.isFull()) {
        return line;
      }
      unlock();
      line.awaitRoom(deadline);
    }
  }

  /** Starts what the last queue in use holds, before another takes a command. Needs the lock. */
  void turnTo(Timeline line) {
    Timeline previous = current;
    if (previous != line) {
      if (previous != null) {
        previous.submit(previous.issued());
      }
      current = line;
    }
  }

  /**
   * Readies the context for a build. NVIDIA's driver loads a program only when the context is idle,
   * and blocks other calls on it until then, so the kernels that run now are waited for out here.
   */
  void beginLoad() {
    if (isNvidia) {
      await(Deadline.NONE);
      loads.incrementAndGet();
    }
  }

  void endLoad() {
    if (isNvidia) {
      loads.decrementAndGet();
    }
  }

  /** Returns whether a kernel that was launched during a build could make the driver block. */
  boolean mayStall() {
    return loads.get() > 0 && !order.isHeldByCurrentThread();
  }

  boolean isLane(Timeline line) {
    return line == lane || line == returnLane;
  }

  /** Returns whether launches may have to wait for each other. Needs the lock. */
  boolean areSeveral() {
    return userQueues > 1;
  }

  boolean areIdle() {
    boolean idle = true;
    for (Timeline line : all) {
      idle &= line.isIdle();
    }
    return idle;
  }

  /** Waits for the commands so far. */
  void await(Deadline deadline) {
    for (Timeline line : all) {
      line.await(line.issued(), deadline);
    }
  }

  void lock(Deadline deadline) {
    Waiter.lock(order, this, deadline);
  }

  /** For a step that must not be left undone. */
  void lockUninterruptibly() {
    order.lock();
  }

  boolean tryLock() {
    return order.tryLock();
  }

  void unlock() {
    order.unlock();
  }

  /** Notes that a command has failed on the device, after which no result can be trusted. */
  void fail(String description) {
    if (failure == null) {
      failure = description + watchdogAdvice();
    }
  }

  void requireSound() {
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
    for (Timeline line : all) {
      if (line.completed() < line.issued()) {
        return line.describeWait();
      }
    }
    return "another thread's call to the driver of " + resources.driver.info().name();
  }

  private Timeline add(Handle queue) {
    Timeline line = new Timeline(this, queue);
    List<Timeline> more = new ArrayList<>(all);
    more.add(line);
    all = List.copyOf(more);
    return line;
  }
}
