package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import java.util.List;

/**
 * A launch on Java arrays in pieces, so that uploads, kernels and downloads run at once, each on a
 * queue of its own. The thread starts a step when it has seen the one before end. So no stage and
 * no lane is ever held behind a kernel, which may never end.
 */
final class Overlap implements Conveyor.Companion {
  /** Enqueues the kernel for a range of its index. */
  interface Launcher {
    /** Returns the position of the last command. */
    long launch(int first, int count);
  }

  /** Fills a GPU several times over, so that a piece's last groups leave little of it idle. */
  private static final int LEAST_INDICES = 1 << 21;

  private static final int MOST_PIECES = 32;

  /** Keeps the device busy, and leaves other threads' launches their turn. */
  private static final int MOST_RUNNING = 4;

  private final Conveyor conveyor;
  private final Timeline line;
  private final Launcher launcher;
  private final List<Temporary> copies;
  private final int extent;
  private final int length;

  // By piece: the mark of its uploads, and the position of its kernel.
  private final int[] marks;
  private final long[] positions;

  private int launched;
  private int ended;

  /** Prepares a launch, given the copies that travel piece by piece. */
  Overlap(
      OpenClBackend backend,
      Timeline line,
      List<Temporary> copies,
      int extent,
      int pieces,
      Launcher launcher) {
    this.line = line;
    this.copies = copies;
    this.extent = extent;
    this.launcher = launcher;
    conveyor = new Conveyor(backend.transfers, backend.timelines, null);
    length = (int) Geometry.ceilDiv(extent, (long) pieces * Geometry.CUT) * Geometry.CUT;
    marks = new int[(int) Geometry.ceilDiv(extent, length)];
    positions = new long[marks.length];
  }

  /**
   * Returns the fewest indices in a piece, or 0 if the kernel's launches stay whole. A CPU has no
   * bus to keep busy, so only Kiln's tests cut there.
   */
  static int leastIndices(KernelSpec spec, Timelines timelines) {
    return timelines.traits.sharesBuffers()
            && spec.indexCount() == 1
            && spec.group() == null
            && spec.reduce() == null
        ? Integer.getInteger("kiln.test.pieceIndices", timelines.isCpu ? 0 : LEAST_INDICES)
        : 0;
  }

  /** Returns into how many pieces a launch may be cut, if its arrays allow. */
  static int pieces(int leastIndices, Version version, Call call) {
    // After a fault the Java arrays must be as they were.
    if (leastIndices == 0
        || version.canFault()
        || call.hasDeviceArrays()
        || call.value(0) > Integer.MAX_VALUE
        || (version.walk() != Version.Walk.ONCE && version.walk() != Version.Walk.STRETCHES)) {
      return 1;
    }
    return (int) Math.max(1, Math.min(call.value(0) / leastIndices, MOST_PIECES));
  }

  void run() {
    for (Temporary copy : copies) {
      copy.reserveSnapshot();
      copy.block().uses.await(0, copy.block().capacity, true);
    }
    for (int piece = 0; piece < marks.length; piece++) {
      for (Temporary copy : copies) {
        if (copy.goesUp()) {
          marks[piece] = conveyor.upload(route(copy, piece));
        }
      }
    }
    try {
      conveyor.run(this);
    } catch (KilnInterruptedException e) {
      line.giveUp(line.isFull() ? line.issued() : positions[Math.max(launched - 1, 0)]);
      throw e;
    }
    for (Temporary copy : copies) {
      copy.countTraffic(extent);
    }
  }

  @Override
  public boolean advance() {
    boolean hasMoved = false;
    if (mayLaunch()) {
      for (Temporary copy : copies) {
        copy.takeSnapshot(launched * length, count(launched));
      }
      positions[launched] = launcher.launch(launched * length, count(launched));
      launched++;
      hasMoved = true;
    }
    if (ended < launched && line.poll(positions[ended]) && mayDownload()) {
      for (Temporary copy : copies) {
        if (copy.comesBack()) {
          conveyor.download(copy.returnRoute(ended * length, count(ended)));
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
        && conveyor.hasUploaded(marks[launched])
        && (!line.isFull() || line.pollRoom());
  }

  /** A block that has merged its uses would put the download behind later pieces. */
  private boolean mayDownload() {
    for (Temporary copy : copies) {
      Route route = route(copy, ended);
      for (Uses.Use<Timeline> use :
          copy.block().uses.conflicts(route.start(), route.end(), false, null)) {
        if (!use.queue().poll(use.position())) {
          return false;
        }
      }
    }
    return true;
  }

  private Route route(Temporary copy, int piece) {
    return copy.route(piece * length, count(piece));
  }

  private int count(int piece) {
    return Math.min(length, extent - piece * length);
  }
}
