package dev.kilncl.runtime.internal.opencl.queue;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.driver.Commands;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.profile.Interval;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Track;
import dev.kilncl.runtime.internal.profile.Work;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Puts the commands of one queue into the profile, at the host's times. */
final class QueueProfile {
  /** A command, and when it was given to the driver. */
  record Pending(Work work, long enqueued) {}

  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private final Driver driver;
  private final Track track = Track.newQueue();

  // Guarded by the lock of the queues.
  private @Nullable Work next;
  private long begun;

  /** Guarded by the lock for polling. */
  private long lastEnd = System.nanoTime();

  QueueProfile(Driver driver) {
    this.driver = driver;
  }

  /** Says what the next command with an event does. */
  void expect(Work work) {
    next = work;
  }

  void begin() {
    begun = System.nanoTime();
  }

  @Nullable Pending end() {
    Work work = next;
    next = null;
    return work == null ? null : new Pending(work, begun);
  }

  /** Records a command that has ended. */
  void complete(Pending command, Handle event) {
    Commands.Times times = driver.times(event);
    if (times == null) {
      if (WARNED.compareAndSet(false, true)) {
        Log.warn(
            "The profile lacks some device times. An adopted queue needs CL_QUEUE_PROFILING_ENABLE.");
      }
      times = new Commands.Times(0, 0, 0);
    }
    // The device has a clock of its own. Only the moment of enqueueing is known on both.
    long queued = Math.max(0, times.started() - times.enqueued());
    long start = Math.max(command.enqueued() + queued, lastEnd);
    long nanos = Math.max(0, times.ended() - times.started());
    lastEnd = start + nanos;
    Profile.record(new Interval(command.work(), driver.title(), track, start, nanos, queued));
  }
}
