package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Reducer;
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
  private final CompiledKernel kernel;
  private final KernelSpec spec;
  private final FaultDecoder decoder;
  private final List<Entry> entries;

  /** The least of all versions, so that the order of a reduction does not depend on the version. */
  private final int groupLimit;

  /** The OpenCL dimension of each index parameter. */
  private final int[] dimensions;

  OpenClKernel(OpenClBackend backend, CompiledKernel kernel, List<Entry> entries) {
    this.backend = backend;
    this.kernel = kernel;
    this.entries = entries;
    log = backend.log;
    spec = kernel.spec();
    decoder = kernel.faults();
    int limit = GroupShape.limit(backend.device, spec.privateBytes());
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
  public @Nullable Object execute(Call call, @Nullable Reducer reducer) {
    long[] terms = Terms.evaluate(spec.terms(), call);
    int chosen = spec.chooseVersion(terms);
    Version version = spec.versions().get(chosen);
    Geometry geometry =
        new Geometry(
            backend.device, groupLimit, call.extentsByAxis(), version.width(), reducer != null);
    if (!call.waits()) {
      enqueue(chosen, call, geometry, null, null, null);
      return null;
    }
    try (Temporaries temporaries = new Temporaries(call, spec)) {
      temporaries.copyIn(backend, version, terms);
      Object result = null;
      try (Printout printout =
          version.takes(Version.Source.OUTPUT, -1) ? new Printout(backend, kernel) : null) {
        if (reducer == null) {
          throwFaults(call, enqueue(chosen, call, geometry, temporaries, printout, null));
        } else {
          do {
            try (Shares shares = new Shares(backend, reducer, geometry.groups())) {
              shares.prepare();
              throwFaults(call, enqueue(chosen, call, geometry, temporaries, printout, shares));
              shares.collect();
            }
          } while (geometry.next());
          // A combiner can throw, and must do so before Java arrays change.
          result = reducer.takeBoxed();
        }
      }
      // Reading fault records or partial results has waited for the kernel already.
      if (!temporaries.copyBack() && reducer == null && !version.canFault()) {
        backend.waitForQueue();
      }
      return result;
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
      @Nullable Printout printout,
      @Nullable Shares shares) {
    Version version = spec.versions().get(chosen);
    List<Version.Argument> arguments = version.arguments();
    Entry entry = entries.get(chosen);
    log.lock(version.canFault());
    try {
      LaunchLog.Ticket ticket = log.add(call, decoder, version.canFault());
      do {
        for (int at = 0; at < arguments.size(); at++) {
          int p = arguments.get(at).parameter();
          int part = arguments.get(at).part();
          switch (arguments.get(at).source()) {
            case FIRST -> entry.setScalar(at, bytes(p), piece.first[dimensions[p]]);
            case COUNT -> entry.setScalar(at, Integer.BYTES, piece.count[dimensions[p]]);
            case SCALAR -> entry.setScalar(at, bytes(p), call.value(p));
            case BUFFER -> entry.setBuffer(at, buffer(call, temporaries, p));
            case OFFSET -> entry.setScalar(at, Integer.BYTES, offset(call, p));
            case LENGTH -> entry.setScalar(at, Integer.BYTES, call.value(p));
            case INNER -> entry.setScalar(at, Integer.BYTES, call.inner(p, part));
            case WRITTEN -> entry.setBuffer(at, temporaries == null ? null : temporaries.flags(p));
            case FIELD -> entry.setScalar(at, bytes(p, part), call.field(p, part));
            case OUTPUT -> entry.setBuffer(at, Objects.requireNonNull(printout).buffer);
            case FILLED -> entry.setBuffer(at, Objects.requireNonNull(shares).filled());
            case FAULTS -> entry.setBuffer(at, log.records());
            case SLOT -> entry.setScalar(at, Integer.BYTES, Objects.requireNonNull(ticket).slot);
            case PARTIALS -> entry.setBuffer(at, Objects.requireNonNull(shares).partials());
          }
        }
        entry.launch(piece);
      } while (shares == null && piece.next());
      return ticket;
    } finally {
      log.unlock();
    }
  }

  private int bytes(int parameter) {
    return spec.parameters().get(parameter).type().bytes();
  }

  private int bytes(int parameter, int leaf) {
    return spec.parameters().get(parameter).type().leaves().get(leaf).bytes();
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
