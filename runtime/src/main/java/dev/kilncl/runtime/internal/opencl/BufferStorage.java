package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Storage;

/** A device array's memory on an OpenCL device. */
final class BufferStorage extends Storage {
  final Handle buffer;
  private final Resources resources;
  private final Staging staging;

  BufferStorage(
      Arena arena,
      ValueType type,
      int length,
      Handle buffer,
      Resources resources,
      Staging staging) {
    super(arena, type, length);
    this.buffer = buffer;
    this.resources = resources;
    this.staging = staging;
  }

  @Override
  protected void write(Object array, int offset, int count) {
    staging.write(type(), array, buffer, offset, count);
  }

  @Override
  protected void read(Object array, int offset, int count) {
    staging.read(type(), array, buffer, offset, count);
  }

  @Override
  protected void dispose() {
    resources.release(buffer);
  }
}
