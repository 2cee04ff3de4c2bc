package dev.kilncl.runtime.internal.opencl.context;

import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import dev.kilncl.runtime.internal.opencl.transfer.TransferRange;
import dev.kilncl.runtime.internal.profile.Profile;

/** A device array's memory on an OpenCL device. */
public final class BufferStorage extends Storage {
  public final DeviceBuffer buffer;

  private final OpenClContext context;

  /** The queue that its transfers take while no kernel is in their way there. */
  private final CommandQueue home;

  BufferStorage(
      OpenClContext context, ValueType type, int length, DeviceBuffer buffer, CommandQueue home) {
    super(context.backend.arena(), type, length);
    this.context = context;
    this.buffer = buffer;
    this.home = home;
  }

  public static DeviceBuffer buffer(Span span) {
    return ((BufferStorage) span.storage).buffer;
  }

  /** Returns a span's first byte. */
  public static long start(Span span) {
    return span.offset * span.storage.elementBytes;
  }

  public static long end(Span span) {
    return span.end * span.storage.elementBytes;
  }

  @Override
  protected void write(Object host, int from, int offset, int count) {
    long start = Profile.begin();
    context.transfers.write(type, host, from, buffer, offset, count, home);
    Profile.endCall(context.backend.deviceName(), "upload", start);
  }

  @Override
  protected void read(Object host, int to, int offset, int count) {
    read(new TransferRange(type, host, to, buffer, offset, count));
  }

  /** Downloads along a range that starts in this storage. */
  public void download(TransferRange range) {
    read(range);
    countDownload(range.count());
  }

  private void read(TransferRange range) {
    long start = Profile.begin();
    context.transfers.read(range, home);
    Profile.endCall(context.backend.deviceName(), "download", start);
  }

  @Override
  protected void dispose() {
    if (buffer.isShared) {
      context.sharing.forgetClosed();
    }
    context.pool.giveBack(buffer);
  }
}
