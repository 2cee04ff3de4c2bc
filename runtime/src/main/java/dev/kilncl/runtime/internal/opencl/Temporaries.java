package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.Handle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The device's copies of one launch's Java arrays: one for each distinct array. */
final class Temporaries implements AutoCloseable {
  private final Call call;
  private final KernelSpec kernel;

  /** By parameter. An array that is passed again has its storage at the first place only. */
  private final @Nullable BufferStorage[] storages;

  private final boolean[] written;

  Temporaries(Call call, KernelSpec kernel) {
    this.call = call;
    this.kernel = kernel;
    storages = new BufferStorage[kernel.parameters().size()];
    written = new boolean[storages.length];
  }

  /** Makes the copies, and uploads those whose old elements can matter. */
  void copyIn(OpenClBackend backend, Version version, long[] terms) {
    for (int i = 0; i < storages.length; i++) {
      Object array = call.javaArray(i);
      if (array == null || firstUse(i) != i) {
        continue;
      }
      boolean passed = false;
      boolean read = false;
      boolean overwritten = false;
      for (int alias = i; alias < storages.length; alias++) {
        if (call.javaArray(alias) == array) {
          passed |= version.takes(Version.Source.BUFFER, alias);
          read |= kernel.parameters().get(alias).read();
          written[i] |= kernel.parameters().get(alias).written();
          overwritten |= kernel.overwrites(alias, terms);
        }
      }
      if (passed) {
        BufferStorage storage =
            backend.newStorage(kernel.parameters().get(i).type(), (int) call.value(i), false);
        storages[i] = storage;
        if (read || (written[i] && !overwritten)) {
          storage.upload(array, 0, storage.length());
        }
      }
    }
  }

  Handle buffer(int parameter) {
    return Objects.requireNonNull(storages[firstUse(parameter)]).buffer;
  }

  /** Downloads what the kernel wrote, and returns whether that meant waiting for it. */
  boolean copyBack() {
    boolean waited = false;
    for (int i = 0; i < storages.length; i++) {
      BufferStorage storage = storages[i];
      if (storage != null && written[i] && storage.length() > 0) {
        storage.download(Objects.requireNonNull(call.javaArray(i)), 0, storage.length());
        waited = true;
      }
    }
    return waited;
  }

  @Override
  public void close() {
    for (BufferStorage storage : storages) {
      if (storage != null) {
        storage.release();
      }
    }
  }

  private int firstUse(int parameter) {
    int first = 0;
    while (call.javaArray(first) != call.javaArray(parameter)) {
      first++;
    }
    return first;
  }
}
