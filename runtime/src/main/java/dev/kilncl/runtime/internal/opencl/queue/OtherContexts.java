package dev.kilncl.runtime.internal.opencl.queue;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.DeferredTask;
import dev.kilncl.runtime.internal.waiting.Poller;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The open contexts on NVIDIA's driver. It frees a context only when all the others are idle, and
 * blocks their calls until then, so that last release waits out here for their work so far.
 */
public final class OtherContexts {
  private static final Set<Queues> OPEN = ConcurrentHashMap.newKeySet();

  /** How long closing waits for other contexts, before it leaves the release to the background. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private OtherContexts() {}

  public static void add(Queues queues) {
    if (queues.isNvidia) {
      OPEN.add(queues);
    }
  }

  /** Removes a context that holds nothing else any more, and releases it, now or later. */
  public static void leave(Queues queues, Runnable release) {
    Map<CommandQueue, Long> work = new HashMap<>();
    if (OPEN.remove(queues)) {
      for (Queues other : OPEN) {
        other.all().forEach(queue -> work.put(queue, queue.issued()));
      }
    }
    LastRelease last = new LastRelease(work, release);
    if (last.awaitBriefly()) {
      release.run();
    } else {
      Poller.add(last);
    }
  }

  private record LastRelease(Map<CommandQueue, Long> work, Runnable release)
      implements DeferredTask, Awaited {
    @Override
    public boolean isDue() {
      return hasEnded();
    }

    @Override
    public void run() {
      release.run();
    }

    @Override
    public String describeWait() {
      return "other contexts";
    }

    /** Does not use the queues' own waits, whose timeout would count as giving up on their work. */
    boolean awaitBriefly() {
      try (Waiter waiter = new Waiter(this, Deadline.after(PATIENCE))) {
        while (!hasEnded()) {
          waiter.pause(Waiter.Pace.CPU);
        }
        return true;
      } catch (KilnException e) {
        return false;
      }
    }

    private boolean hasEnded() {
      return work.entrySet().stream().allMatch(each -> each.getKey().poll(each.getValue()));
    }
  }
}
