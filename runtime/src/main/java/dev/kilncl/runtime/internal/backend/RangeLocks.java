package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Readers-writer locks on ranges of arrays. They make a call that takes several steps, such as a
 * transfer in chunks, one use of its arrays.
 *
 * <p>A call asks for all its ranges at once, and waits only for earlier calls. So calls are served
 * in their order, and cannot deadlock. A thread that holds ranges may ask for more, and then waits
 * only for the calls before its first. A call that may wait for anything else pauses meanwhile.
 */
public final class RangeLocks {
  /** Elements of one array, and the next range of the same request. */
  private record Range(Object array, int from, int to, boolean isExclusive, @Nullable Range next) {
    boolean excludes(Range other) {
      return array == other.array
          && (isExclusive || other.isExclusive)
          && Math.max(from, other.from) < Math.min(to, other.to);
    }
  }

  /** What knows its ranges, and is asked for them only if there is another request. */
  public interface Claim {
    void addTo(Request request);
  }

  /** The ranges of one call. Closing it unlocks them. */
  public final class Request implements AutoCloseable, Awaited {
    private final Thread thread = Thread.currentThread();
    private @Nullable Range ranges;
    private int count;
    private @Nullable Claim claim;
    private boolean isListed;
    private volatile @Nullable Runnable handOver;
    private @Nullable String refusal;

    /** Made for the first thread that waits for this one. Guarded by the list of requests. */
    private @Nullable CountDownLatch changed;

    private Request() {}

    public Request add(Object array, int from, int to, boolean isExclusive) {
      ranges = new Range(array, from, to, isExclusive, ranges);
      count++;
      return this;
    }

    public Request add(Span span, boolean isExclusive) {
      return keepsSlicesApart
          ? add(span.storage, span.offset, span.end, isExclusive)
          : add(span.storage, 0, span.storage.length, isExclusive);
    }

    /** Waits for the earlier calls that are in the way. */
    public void lock() {
      if (ranges != null) {
        lock(null);
      }
    }

    /** The same, with the ranges of a claim too. */
    public void lock(@Nullable Claim further) {
      claim = further;
      while (true) {
        Request earlier;
        CountDownLatch change;
        synchronized (requests) {
          earlier = enqueue();
          if (earlier == null) {
            return;
          }
          change = earlier.handOver == null ? earlier.nextChange() : null;
        }
        if (change == null) {
          earlier.takeOver();
        } else {
          Waiter.await(change, this, Deadline.NONE);
        }
      }
    }

    /**
     * Lets a call that needs any of the ranges unlock all of them, until {@link #reclaim}.
     *
     * @param action what that call must do first, on its own thread
     */
    public void pause(Runnable action) {
      synchronized (requests) {
        handOver = action;
        wakeWaiters();
      }
    }

    /** Ends a pause. After that {@link #lock} gets the ranges back, if they were taken. */
    public synchronized void reclaim() {
      handOver = null;
    }

    /** Has this thread's further calls on the ranges throw with a message, or with null no more. */
    public void refuseOwnCalls(@Nullable String message) {
      refusal = message;
    }

    private synchronized void takeOver() {
      Runnable action = handOver;
      if (action != null && isListed) {
        action.run();
        close();
      }
    }

    private CountDownLatch nextChange() {
      changed = changed == null ? new CountDownLatch(1) : changed;
      return changed;
    }

    @Override
    public void close() {
      if (!isListed) {
        return;
      }
      synchronized (requests) {
        requests.remove(this);
        isListed = false;
        wakeWaiters();
      }
    }

    private void wakeWaiters() {
      if (changed != null) {
        changed.countDown();
        changed = null;
      }
    }

    @Override
    public String describeWait() {
      return "another thread's transfer or launch on the same array";
    }

    /** Takes its place if it has none, and returns the last call that is in the way. */
    private @Nullable Request enqueue() {
      isListed = isListed || requests.add(this);
      Request last = null;
      for (int i = 0; !equals(requests.get(i)); i++) {
        Request other = requests.get(i);
        if (!other.thread.equals(thread) || other.handOver != null) {
          last = excludes(other) ? other : last;
        } else if (other.refusal != null && excludes(other)) {
          throw new IllegalStateException(other.refusal);
        } else {
          // A record's constructor, or a combiner, may call Kiln from inside a call, for which
          // later requests may be waiting.
          break;
        }
      }
      return last;
    }

    private void expand() {
      if (claim != null) {
        claim.addTo(this);
        claim = null;
      }
    }

    private boolean excludes(Request other) {
      expand();
      other.expand();
      if ((long) count * other.count > MOST_PAIRS) {
        return excludesByArray(other);
      }
      for (Range own = ranges; own != null; own = own.next) {
        for (Range each = other.ranges; each != null; each = each.next) {
          if (own.excludes(each)) {
            return true;
          }
        }
      }
      return false;
    }

    private boolean excludesByArray(Request other) {
      IdentityHashMap<Object, List<Range>> byArray = new IdentityHashMap<>();
      for (Range own = ranges; own != null; own = own.next) {
        byArray.computeIfAbsent(own.array, unused -> new ArrayList<>()).add(own);
      }
      for (Range each = other.ranges; each != null; each = each.next) {
        if (byArray.getOrDefault(each.array, List.of()).stream().anyMatch(each::excludes)) {
          return true;
        }
      }
      return false;
    }
  }

  /**
   * For the Java arrays that launches write. A launch on a copy excludes all others, whose atomic
   * updates it would undo. Launches on the JVM device work in place, and share.
   */
  public static final RangeLocks JAVA_ARRAYS = new RangeLocks(true);

  /** A nested array has a range for each row. */
  private static final int MOST_PAIRS = 1024;

  /** In the order of their calls. Guards itself. */
  private final List<Request> requests = new ArrayList<>();

  /** If not, a slice locks its whole array. */
  private final boolean keepsSlicesApart;

  RangeLocks(boolean keepsSlicesApart) {
    this.keepsSlicesApart = keepsSlicesApart;
  }

  public Request request() {
    return new Request();
  }
}
