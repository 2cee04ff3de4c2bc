package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Fold;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Terms;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Launches one kernel on an OpenCL device. */
final class OpenClKernel implements Executable {
  private final OpenClBackend backend;
  private final LaunchLog log;
  private final KernelSpec spec;
  private final FaultDecoder decoder;
  private final List<Entry> entries;

  /** The least of all versions, so that the order of a reduction does not depend on the version. */
  private final int groupLimit;

  /** The OpenCL dimension of each index parameter. */
  private final int[] dimensions;

  OpenClKernel(OpenClBackend backend, CompiledKernel kernel, List<Entry> entries) {
    this.backend = backend;
    this.entries = entries;
    log = backend.log;
    spec = kernel.spec();
    decoder = kernel.faults();
    int limit = Integer.MAX_VALUE;
    for (Entry entry : entries) {
      limit = Math.min(limit, entry.groupLimit);
    }
    groupLimit = limit;
    dimensions = new int[spec.indexCount()];
    for (int d = 0; d < dimensions.length; d++) {
      dimensions[spec.axes().get(d)] = d;
    }
  }

  @Override
  public void execute(Call call, @Nullable Fold fold) {
    long[] terms = Terms.evaluate(spec.terms(), call);
    int chosen = spec.chooseVersion(terms);
    Version version = spec.versions().get(chosen);
    Geometry geometry =
        new Geometry(
            backend.device, groupLimit, call.extentsByAxis(), version.width(), fold != null);
    if (!call.waits()) {
      enqueue(chosen, call, geometry, null, null);
      return;
    }
    try (Temporaries temporaries = new Temporaries(call, spec)) {
      temporaries.copyIn(backend, version, terms);
      if (fold == null) {
        throwFaults(call, enqueue(chosen, call, geometry, temporaries, null));
      } else {
        reduce(chosen, call, geometry, temporaries, fold);
      }
      // Reading fault records or partial results has waited for the kernel already.
      if (!temporaries.copyBack() && fold == null && !version.canFault()) {
        backend.waitForQueue();
      }
    }
  }

  private void reduce(
      int chosen, Call call, Geometry geometry, Temporaries temporaries, Fold fold) {
    Handle partials = backend.partials.borrow();
    try {
      do {
        LaunchLog.Ticket ticket = enqueue(chosen, call, geometry, temporaries, partials);
        throwFaults(call, ticket);
        backend.staging.readInto(fold, partials, geometry.groups());
      } while (geometry.next());
    } finally {
      backend.partials.giveBack(partials);
    }
  }

  private void throwFaults(Call call, LaunchLog.@Nullable Ticket ticket) {
    if (ticket != null || call.hasDeviceArrays()) {
      log.settle();
      call.throwFaults(backend.ledger(), ticket == null ? null : ticket.fault);
    }
  }

  /** Enqueues all pieces; of a reduction only the current one, as they share the partials. */
  private LaunchLog.@Nullable Ticket enqueue(
      int chosen,
      Call call,
      Geometry piece,
      @Nullable Temporaries temporaries,
      @Nullable Handle partials) {
    Version version = spec.versions().get(chosen);
    List<Version.Argument> arguments = version.arguments();
    Entry entry = entries.get(chosen);
    log.lock(version.canFault());
    try {
      LaunchLog.Ticket ticket = log.add(call, decoder, version.canFault());
      do {
        for (int at = 0; at < arguments.size(); at++) {
          int p = arguments.get(at).parameter();
          switch (arguments.get(at).source()) {
            case FIRST -> entry.setScalar(at, bytes(p), piece.first[dimensions[p]]);
            case COUNT -> entry.setScalar(at, Integer.BYTES, piece.count[dimensions[p]]);
            case SCALAR -> entry.setScalar(at, bytes(p), call.value(p));
            case BUFFER -> entry.setBuffer(at, buffer(call, temporaries, p));
            case OFFSET -> entry.setScalar(at, Integer.BYTES, offset(call, p));
            case LENGTH -> entry.setScalar(at, Integer.BYTES, call.value(p));
            case FAULTS -> entry.setBuffer(at, log.records());
            case SLOT -> entry.setScalar(at, Integer.BYTES, Objects.requireNonNull(ticket).slot);
            case PARTIALS -> entry.setBuffer(at, Objects.requireNonNull(partials));
          }
        }
        entry.launch(piece);
      } while (partials == null && piece.next());
      return ticket;
    } finally {
      log.unlock();
    }
  }

  private int bytes(int parameter) {
    return spec.parameters().get(parameter).type().bytes();
  }

  private static Handle buffer(Call call, @Nullable Temporaries temporaries, int parameter) {
    Span span = call.deviceArray(parameter);
    return span != null
        ? ((BufferStorage) span.storage()).buffer
        : Objects.requireNonNull(temporaries).buffer(parameter);
  }

  private static int offset(Call call, int parameter) {
    Span span = call.deviceArray(parameter);
    return span == null ? 0 : span.offset();
  }
}
