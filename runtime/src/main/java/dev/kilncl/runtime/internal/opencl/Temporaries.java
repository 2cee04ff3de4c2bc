package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The device's copies of one launch's Java arrays: one for each distinct array. */
final class Temporaries implements AutoCloseable {
  private final Call call;
  private final KernelSpec kernel;

  /** By parameter. An array that is passed again has its copy at the first place only. */
  private final @Nullable Temporary[] copies;

  Temporaries(Call call, KernelSpec kernel) {
    this.call = call;
    this.kernel = kernel;
    copies = new Temporary[kernel.parameters().size()];
  }

  /** Makes the copies, and uploads those whose old elements can matter. */
  void copyIn(OpenClBackend backend, Timeline line, Version version, long[] terms) {
    for (int i = 0; i < copies.length; i++) {
      HostArray array = call.hostArray(i);
      if (array == null || call.firstUse(i) != i) {
        continue;
      }
      boolean passed = false;
      boolean read = false;
      boolean written = false;
      boolean overwritten = false;
      for (int alias = i; alias < copies.length; alias++) {
        if (call.javaArray(alias) == array.array()) {
          passed |= version.takes(Version.Source.BUFFER, alias);
          read |= kernel.parameters().get(alias).read();
          written |= kernel.parameters().get(alias).written();
          overwritten |= kernel.overwrites(alias, terms);
        }
      }
      if (passed) {
        Temporary copy =
            new Temporary(backend, line, array, kernel.parameters().get(i).type(), written);
        copies[i] = copy;
        if (read) {
          copy.upload();
        } else if (written && !overwritten) {
          copy.preserve();
        }
      }
    }
  }

  Block block(int parameter) {
    return Objects.requireNonNull(copies[call.firstUse(parameter)]).block();
  }

  /** Returns where the kernel marks the elements that it writes, or null if nobody asks. */
  @Nullable Block flags(int parameter) {
    Temporary copy = call.hostArray(parameter) == null ? null : copies[call.firstUse(parameter)];
    return copy == null ? null : copy.flags();
  }

  /** Downloads what the kernel wrote. */
  void copyBack() {
    for (Temporary copy : copies) {
      if (copy != null && copy.comesBack()) {
        copy.decode();
      }
    }
    for (Temporary copy : copies) {
      if (copy != null && copy.comesBack()) {
        copy.commit();
      }
    }
  }

  @Override
  public void close() {
    for (Temporary copy : copies) {
      if (copy != null) {
        copy.release();
      }
    }
  }
}
