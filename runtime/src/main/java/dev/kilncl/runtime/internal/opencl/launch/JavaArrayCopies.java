package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.HostArray;
import dev.kilncl.runtime.internal.backend.RangeLocks;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.queue.CommandQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The device's copies of one launch's Java arrays: one for each distinct array. */
final class JavaArrayCopies implements AutoCloseable {
  private final Call call;
  private final KernelSpec kernel;
  private final RangeLocks.Request request = RangeLocks.JAVA_ARRAYS.request();

  /** By parameter. An array that is passed again has its copy at the first place only. */
  private final @Nullable JavaArrayCopy[] copies;

  JavaArrayCopies(Call call, KernelSpec kernel) {
    this.call = call;
    this.kernel = kernel;
    copies = new JavaArrayCopy[kernel.parameters().size()];
  }

  /** Waits for other launches that write the same elements, and makes the copies, still empty. */
  void allocate(OpenClContext context, CommandQueue queue, Version version, long[] terms) {
    JavaArrayCopy.@Nullable Use[] uses = new JavaArrayCopy.Use[copies.length];
    for (int i = 0; i < copies.length; i++) {
      HostArray array = call.hostArray(i);
      if (array != null && call.firstUse(i) == i) {
        JavaArrayCopy.Use use = use(array, version, terms);
        uses[i] = use;
        if (use != null && use.written()) {
          array.addTo(request, use.from(), use.to(), true);
        }
      }
    }
    request.lock();
    for (int i = 0; i < copies.length; i++) {
      JavaArrayCopy.Use use = uses[i];
      if (use != null) {
        HostArray array = Objects.requireNonNull(call.hostArray(i));
        copies[i] =
            new JavaArrayCopy(context, queue, array, kernel.parameters().get(i).type(), use);
      }
    }
  }

  /** Returns null if the version touches no element. */
  private JavaArrayCopy.@Nullable Use use(HostArray array, Version version, long[] terms) {
    JavaArrayCopy.Use all = null;
    for (int p = 0; p < copies.length; p++) {
      if (call.javaArray(p) == array.array() && version.takes(Version.Source.BUFFER, p)) {
        Parameter parameter = kernel.parameters().get(p);
        KernelSpec.Reach reach = kernel.reach(p);
        int length = (int) call.value(p);
        int first = reach == null ? 0 : (int) Math.min(Math.max(terms[reach.first()], 0), length);
        long last = reach == null ? length : Math.max(terms[reach.last()], first - 1);
        int end = last < length ? (int) last + 1 : length;
        int each = length == 0 ? 0 : array.count() / length;
        JavaArrayCopy.Use use =
            new JavaArrayCopy.Use(
                first * each,
                end * each,
                parameter.read(),
                parameter.written(),
                kernel.overwrites(p, terms),
                parameter.own() && parameter.type() instanceof ElementType && !array.isNested());
        all = all == null ? use : all.and(use);
      }
    }
    return all;
  }

  /** Returns the copies that can travel in pieces: none, unless all that are written can. */
  List<JavaArrayCopy> divisible() {
    List<JavaArrayCopy> found = new ArrayList<>();
    for (JavaArrayCopy copy : copies) {
      if (copy != null && copy.use.own()) {
        found.add(copy);
      } else if (copy != null && copy.use.written()) {
        return List.of();
      }
    }
    return found;
  }

  /** Uploads the copies whose old elements can matter, but for some. */
  void copyIn(List<JavaArrayCopy> except) {
    for (JavaArrayCopy copy : copies) {
      if (copy != null && !except.contains(copy)) {
        copy.copyIn();
      }
    }
  }

  JavaArrayCopy of(int parameter) {
    return Objects.requireNonNull(copies[call.firstUse(parameter)]);
  }

  /** Returns where the kernel marks the elements that it writes, or null if nobody asks. */
  @Nullable DeviceBuffer flags(int parameter) {
    JavaArrayCopy copy =
        call.hostArray(parameter) == null ? null : copies[call.firstUse(parameter)];
    return copy == null ? null : copy.flags();
  }

  /** Downloads what the kernel wrote. */
  void copyBack() {
    for (JavaArrayCopy copy : copies) {
      if (copy != null && copy.comesBack()) {
        copy.decode();
      }
    }
    for (JavaArrayCopy copy : copies) {
      if (copy != null && copy.comesBack()) {
        copy.commit();
      }
    }
  }

  @Override
  public void close() {
    request.close();
    for (JavaArrayCopy copy : copies) {
      if (copy != null) {
        copy.release();
      }
    }
  }
}
