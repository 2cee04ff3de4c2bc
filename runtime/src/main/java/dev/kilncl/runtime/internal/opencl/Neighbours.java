package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Chore;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import dev.kilncl.runtime.internal.waiting.Watcher;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The open contexts on NVIDIA's driver. It frees a context only when all the others are idle, and
 * blocks their calls until then, so that last release waits out here for their work so far.
 */
final class Neighbours {
  private static final Set<Timelines> OPEN = ConcurrentHashMap.newKeySet();

  /** How long closing waits for other contexts, before it leaves the release to the background. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private Neighbours() {}

  static void add(Timelines timelines) {
    if (timelines.isNvidia) {
      OPEN.add(timelines);
    }
  }

  /** Removes a context that holds nothing else any more, and releases it, now or later. */
  static void leave(Timelines timelines, Runnable release) {
    Map<Timeline, Long> work = new HashMap<>();
    if (OPEN.remove(timelines)) {
      for (Timelines other : OPEN) {
        other.all().forEach(line -> work.put(line, line.issued()));
      }
    }
    LastRelease last = new LastRelease(work, release);
    if (last.awaitBriefly()) {
      release.run();
    } else {
      Watcher.add(last);
    }
  }

  private record LastRelease(Map<Timeline, Long> work, Runnable release) implements Chore, Awaited {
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
