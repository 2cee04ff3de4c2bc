package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.descriptor.Version;
import java.util.ArrayList;
import java.util.List;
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

  /** Makes the copies, still empty. */
  void allocate(OpenClBackend backend, Timeline line, Version version, long[] terms) {
    for (int i = 0; i < copies.length; i++) {
      HostArray array = call.hostArray(i);
      if (array == null || call.firstUse(i) != i) {
        continue;
      }
      boolean passed = false;
      boolean read = false;
      boolean written = false;
      boolean overwritten = false;
      boolean own = !array.isNested();
      for (int alias = i; alias < copies.length; alias++) {
        if (call.javaArray(alias) == array.array()) {
          Parameter parameter = kernel.parameters().get(alias);
          boolean isTaken = version.takes(Version.Source.BUFFER, alias);
          passed |= isTaken;
          read |= parameter.read();
          written |= parameter.written();
          overwritten |= kernel.overwrites(alias, terms);
          own &= parameter.own() || !isTaken;
        }
      }
      if (passed) {
        Temporary.Use use = new Temporary.Use(read, written, overwritten, own);
        copies[i] = new Temporary(backend, line, array, kernel.parameters().get(i).type(), use);
      }
    }
  }

  /** Returns the copies that can travel in pieces: none, unless all that are written can. */
  List<Temporary> divisible() {
    List<Temporary> found = new ArrayList<>();
    for (Temporary copy : copies) {
      if (copy != null && copy.use.own()) {
        found.add(copy);
      } else if (copy != null && copy.use.written()) {
        return List.of();
      }
    }
    return found;
  }

  /** Uploads the copies whose old elements can matter, but for some. */
  void copyIn(List<Temporary> except) {
    for (Temporary copy : copies) {
      if (copy != null && !except.contains(copy)) {
        copy.copyIn();
      }
    }
  }

  Temporary of(int parameter) {
    return Objects.requireNonNull(copies[call.firstUse(parameter)]);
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
