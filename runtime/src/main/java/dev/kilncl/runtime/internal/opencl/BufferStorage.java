package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import dev.kilncl.runtime.internal.profile.Profile;

/** A device array's memory on an OpenCL device. */
final class BufferStorage extends Storage {
  final Block block;

  private final OpenClBackend backend;

  /** The queue that its transfers take while no kernel is in their way there. */
  private final Timeline home;

  BufferStorage(OpenClBackend backend, ValueType type, int length, Block block, Timeline home) {
    super(backend.arena(), type, length);
    this.backend = backend;
    this.block = block;
    this.home = home;
  }

  static Block block(Span span) {
    return ((BufferStorage) span.storage()).block;
  }

  /** Returns a span's first byte. */
  static long start(Span span) {
    return (long) span.offset() * span.storage().type().bytes();
  }

  static long end(Span span) {
    return (long) span.end() * span.storage().type().bytes();
  }

  @Override
  protected void write(Object host, int from, int offset, int count) {
    long start = Profile.begin();
    backend.transfers.write(type(), host, from, block, offset, count, home);
    Profile.endCall(backend.deviceName(), "upload", start);
  }

  @Override
  protected void read(Object host, int to, int offset, int count) {
    read(new Route(type(), host, to, block, offset, count));
  }

  /** Downloads along a route that starts in this storage. */
  void download(Route route) {
    read(route);
    countDownload(route.count());
  }

  private void read(Route route) {
    long start = Profile.begin();
    backend.transfers.read(route, home);
    Profile.endCall(backend.deviceName(), "download", start);
  }

  @Override
  protected void dispose() {
    if (block.isShared) {
      backend.sharing.forgetClosed();
    }
    backend.pool.giveBack(block);
  }
}
