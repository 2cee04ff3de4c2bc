package dev.kilncl.runtime.internal.opencl.transfer;

import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.queue.Queues;
import dev.kilncl.runtime.internal.waiting.Deadline;
import dev.kilncl.runtime.internal.waiting.Waiter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's large transfers, in chunks. Each chunk takes a staging buffer and two steps: going
 * up, a copy on the host and then a command; coming down, the reverse. The steps of different
 * chunks overlap. This thread gives all the commands, and copies when it has none to give.
 *
 * <p>It waits for a staging buffer only while it holds none, so transfers cannot starve each other.
 */
public final class ChunkedTransfer {
  /** Work that the thread does between its transfers. It never waits for the device. */
  public interface Companion {
    /** Does what is due, and returns whether there was any. */
    boolean advance();

    boolean isDone();
  }

  /** The most staging buffers that one direction holds. */
  private static final int WINDOW = 8;

  /** On a CPU the driver copies one chunk while this thread copies the other. */
  private static final int CPU_WINDOW = 2;

  /** A transfer is cut into so many chunks, unless they would be too small or too large. */
  private static final int CHUNKS = 4;

  private static final int LEAST_CHUNK_BYTES = 1 << 20;

  /** Less is copied before another thread has woken. */
  private static final int LEAST_SHARED_BYTES = 1 << 20;

  private static final class Chunk {
    final TransferRange range;
    final boolean isShared;
    @Nullable StagingBuffer staging;
    @Nullable HostCopy copy;

    Chunk(TransferRange range, boolean isShared) {
      this.range = range;
      this.isShared = isShared;
    }

    StagingBuffer staging() {
      return Objects.requireNonNull(staging);
    }

    HostCopy copy() {
      return Objects.requireNonNull(copy);
    }
  }

  /** The chunks of one direction, by their step. They stay in order. */
  private static final class Belt {
    final boolean goesUp;
    final Deque<Chunk> waiting = new ArrayDeque<>();
    final Deque<Chunk> copying = new ArrayDeque<>();
    final Deque<Chunk> travelling = new ArrayDeque<>();
    int added;

    Belt(boolean goesUp) {
      this.goesUp = goesUp;
    }

    int stagings() {
      return copying.size() + travelling.size();
    }
  }

  private final Transfers transfers;
  private final Queues queues;
  private final StagingPool stagings;
  private final @Nullable CommandQueue preferred;
  private final Belt up = new Belt(true);
  private final Belt down = new Belt(false);

  /**
   * Without a preferred queue, each direction takes a transfer queue, and so both can run at once.
   */
  public ChunkedTransfer(Transfers transfers, Queues queues, @Nullable CommandQueue preferred) {
    this.transfers = transfers;
    this.queues = queues;
    this.preferred = preferred;
    stagings = transfers.large;
  }

  /** Adds an upload to a range that no command uses. Returns a mark for {@link #hasUploaded}. */
  public int upload(TransferRange range) {
    add(up, range);
    return up.added;
  }

  /** Adds a download from a range that no command writes. */
  public void download(TransferRange range) {
    add(down, range);
  }

  /** Returns whether the uploads up to a mark are on the device. */
  public boolean hasUploaded(int mark) {
    return up.added - up.waiting.size() - up.stagings() >= mark;
  }

  /**
   * Runs until only the last uploads' commands are left. However it ends, no thread touches the
   * host's elements afterwards.
   */
  public void run(@Nullable Companion companion) {
    Waiter waiter = null;
    try {
      while (!isDone() || (companion != null && !companion.isDone())) {
        queues.main.requireNotAbandoned();
        boolean hasMoved = companion != null && companion.advance();
        hasMoved |= advance();
        if (!hasMoved && !copySlice(down) && !copySlice(up)) {
          waiter = waiter == null ? new Waiter(queues, Deadline.NONE) : waiter;
          waiter.pause(queues.pace);
        } else if (waiter != null) {
          waiter.close();
          waiter = null;
        }
      }
    } catch (KilnInterruptedException e) {
      giveUp(up);
      giveUp(down);
      throw e;
    } finally {
      if (waiter != null) {
        waiter.close();
      }
      clear(up);
      clear(down);
    }
  }

  private void add(Belt belt, TransferRange range) {
    // A transfer queue's transfers are parts of a larger one, and a CPU pays for each command.
    long bytes =
        preferred == null || queues.isCpu
            ? stagings.stageBytes
            : Math.max(range.stagedBytes() / CHUNKS, LEAST_CHUNK_BYTES);
    int length =
        (int) Math.max(1, Math.min(bytes, stagings.stageBytes) / range.stagedElementBytes());
    boolean isShared =
        !queues.isCpu
            && range.bytes() >= LEAST_SHARED_BYTES
            && !(range.type() instanceof ReferenceType);
    for (long done = 0; done < range.count(); done += length) {
      belt.waiting.addLast(new Chunk(range.part((int) done, length), isShared));
      belt.added++;
    }
  }

  private boolean isDone() {
    return up.waiting.isEmpty()
        && up.copying.isEmpty()
        && down.waiting.isEmpty()
        && down.stagings() == 0;
  }

  /** Downloads get a free staging buffer first: they cannot outrun the uploads that they follow. */
  private boolean advance() {
    boolean hasMoved = endCopy(up);
    hasMoved |= endTravel(down);
    hasMoved |= endCopy(down);
    hasMoved |= endTravel(up);
    return begin(down) || begin(up) || hasMoved;
  }

  private boolean begin(Belt belt) {
    if (belt.waiting.isEmpty() || belt.stagings() >= (queues.isCpu ? CPU_WINDOW : WINDOW)) {
      return false;
    }
    Chunk chunk = belt.waiting.getFirst();
    chunk.staging =
        up.stagings() + down.stagings() == 0
            ? stagings.borrow(Deadline.NONE)
            : stagings.tryBorrowAnother();
    if (chunk.staging == null) {
      return false;
    }
    if (belt.goesUp) {
      startCopy(belt, belt.waiting);
    } else {
      startTravel(belt, belt.waiting);
    }
    return true;
  }

  private boolean endCopy(Belt belt) {
    if (belt.copying.isEmpty() || !belt.copying.getFirst().copy().finish()) {
      return false;
    }
    if (belt.goesUp) {
      startTravel(belt, belt.copying);
    } else {
      belt.copying.removeFirst().staging().close();
    }
    return true;
  }

  private boolean endTravel(Belt belt) {
    if (belt.travelling.isEmpty() || !belt.travelling.getFirst().staging().hasArrived()) {
      return false;
    }
    queues.requireSound();
    if (belt.goesUp) {
      belt.travelling.removeFirst().staging().close();
    } else {
      startCopy(belt, belt.travelling);
    }
    return true;
  }

  /** A chunk moves on once its step has begun, so that {@link #clear} finds it after a failure. */
  private static void startCopy(Belt belt, Deque<Chunk> source) {
    Chunk chunk = source.getFirst();
    chunk.copy = HostCopy.start(chunk.range, chunk.staging().memory, belt.goesUp, chunk.isShared);
    belt.copying.addLast(source.removeFirst());
  }

  private void startTravel(Belt belt, Deque<Chunk> source) {
    Chunk chunk = source.getFirst();
    transfers.send(chunk.staging(), chunk.range, belt.goesUp, preferred);
    belt.travelling.addLast(source.removeFirst());
  }

  private static boolean copySlice(Belt belt) {
    for (Chunk chunk : belt.copying) {
      if (chunk.copy().work()) {
        return true;
      }
    }
    return false;
  }

  private static void giveUp(Belt belt) {
    for (Chunk chunk : belt.travelling) {
      chunk.staging().giveUp();
    }
  }

  private static void clear(Belt belt) {
    clear(belt.copying);
    clear(belt.travelling);
    clear(belt.waiting);
  }

  private static void clear(Deque<Chunk> chunks) {
    for (Chunk chunk = chunks.pollLast(); chunk != null; chunk = chunks.pollLast()) {
      if (chunk.copy != null) {
        chunk.copy.cancel();
      }
      if (chunk.staging != null) {
        chunk.staging.close();
      }
    }
  }
}
