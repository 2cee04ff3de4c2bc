package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.plan.Geometry;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.transfer.ChunkedTransfer;
import dev.kilncl.runtime.internal.opencl.transfer.TransferRange;
import java.util.List;

/**
 * A launch on Java arrays in pieces, so that uploads, kernels and downloads run at once, each on a
 * queue of its own. The thread starts a step when it has seen the one before end. So no staging
 * buffer and no transfer queue is ever held behind a kernel, which may never end.
 */
final class PipelinedLaunch implements ChunkedTransfer.Companion {
  /** Keeps the device busy, and leaves other threads' launches their turn. */
  private static final int MOST_RUNNING = 4;

  private final ChunkedTransfer transfer;
  private final CommandQueue queue;
  private final Launch launch;
  private final List<JavaArrayCopy> copies;
  private final int extent;
  private final int length;

  // By piece: the mark of its uploads, and the position of its kernel.
  private final int[] marks;
  private final long[] positions;

  private int launched;
  private int ended;

  /** Prepares a launch, given the copies that travel piece by piece. */
  PipelinedLaunch(OpenClContext context, Launch launch, List<JavaArrayCopy> copies, int pieces) {
    this.launch = launch;
    this.copies = copies;
    queue = launch.queue;
    extent = (int) launch.call.value(0);
    transfer = new ChunkedTransfer(context.transfers, context.queues, null);
    length = (int) Geometry.ceilDiv(extent, (long) pieces * Geometry.CUT) * Geometry.CUT;
    marks = new int[(int) Geometry.ceilDiv(extent, length)];
    positions = new long[marks.length];
  }

  void run() {
    for (JavaArrayCopy copy : copies) {
      copy.reserveSnapshot();
      copy.buffer().uses.await(0, copy.buffer().capacity, true);
    }
    for (int piece = 0; piece < marks.length; piece++) {
      for (JavaArrayCopy copy : copies) {
        if (copy.goesUp()) {
          marks[piece] = transfer.upload(range(copy, piece));
        }
      }
    }
    try {
      transfer.run(this);
    } catch (KilnInterruptedException e) {
      queue.giveUp(queue.isFull() ? queue.issued() : positions[Math.max(launched - 1, 0)]);
      throw e;
    }
    for (JavaArrayCopy copy : copies) {
      copy.countTraffic(extent);
    }
  }

  @Override
  public boolean advance() {
    boolean hasMoved = false;
    if (mayLaunch()) {
      for (JavaArrayCopy copy : copies) {
        copy.takeSnapshot(launched * length, count(launched));
      }
      positions[launched] = launch.enqueue(launched * length, count(launched));
      launched++;
      hasMoved = true;
    }
    if (ended < launched && queue.poll(positions[ended]) && mayDownload()) {
      for (JavaArrayCopy copy : copies) {
        if (copy.comesBack()) {
          transfer.download(copy.returnRange(ended * length, count(ended)));
        }
      }
      ended++;
      hasMoved = true;
    }
    return hasMoved;
  }

  @Override
  public boolean isDone() {
    return ended == marks.length;
  }

  private boolean mayLaunch() {
    return launched < marks.length
        && launched - ended < MOST_RUNNING
        && transfer.hasUploaded(marks[launched])
        && (!queue.isFull() || queue.pollRoom());
  }

  /** A buffer that has merged its uses would put the download behind later pieces. */
  private boolean mayDownload() {
    for (JavaArrayCopy copy : copies) {
      TransferRange range = range(copy, ended);
      for (Uses.Use<CommandQueue> use :
          copy.buffer().uses.conflicts(range.start(), range.end(), false, null)) {
        if (!use.queue().poll(use.position())) {
          return false;
        }
      }
    }
    return true;
  }

  private TransferRange range(JavaArrayCopy copy, int piece) {
    return copy.range(piece * length, count(piece));
  }

  private int count(int piece) {
    return Math.min(length, extent - piece * length);
  }
}
