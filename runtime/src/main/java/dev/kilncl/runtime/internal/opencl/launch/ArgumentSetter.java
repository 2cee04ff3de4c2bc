package dev.kilncl.runtime.internal.opencl.launch;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.BufferStorage;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.plan.Geometry;
import dev.kilncl.runtime.internal.opencl.program.EntryPoint;
import dev.kilncl.runtime.internal.opencl.transfer.TransferRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives an entry point the arguments that its version lists. Needs the lock of the queues. */
final class ArgumentSetter {
  /** The buffers among the arguments that were set last. */
  final Bindings bindings = new Bindings();

  private final OpenClContext context;
  private final List<Parameter> parameters;

  /** The OpenCL dimension of each index parameter. */
  private final int[] dimensions;

  ArgumentSetter(OpenClContext context, KernelSpec kernel) {
    this.context = context;
    parameters = kernel.parameters();
    dimensions = new int[kernel.indexCount()];
    for (int d = 0; d < dimensions.length; d++) {
      dimensions[kernel.axes().get(d)] = d;
    }
  }

  /** Sets those of a launch's current piece. */
  void set(Launch launch) {
    EntryPoint entry = launch.plan.entry;
    Geometry piece = launch.piece;
    Call call = launch.call;
    bindings.clear();
    List<Version.Argument> arguments = launch.plan.version.arguments();
    for (int at = 0; at < arguments.size(); at++) {
      Version.Argument argument = arguments.get(at);
      int p = argument.parameter();
      int part = argument.part();
      switch (argument.source()) {
        case FIRST ->
            entry.setScalar(at, type(p).bytes(), launch.rangeFirst + piece.first[dimensions[p]]);
        case COUNT -> entry.setScalar(at, Integer.BYTES, piece.count[dimensions[p]]);
        case FIRST_GROUP ->
            entry.setScalar(at, Integer.BYTES, piece.first[part] / piece.local[part]);
        case GROUPS -> entry.setScalar(at, Integer.BYTES, call.groups(part));
        case LANES -> entry.setScalar(at, Integer.BYTES, launch.plan.schedule.sizes().width());
        case PHASE -> entry.setScalar(at, Integer.BYTES, launch.phase);
        case TERM -> entry.setScalar(at, Integer.BYTES, launch.plan.terms[part]);
        case SCALAR -> entry.setScalar(at, type(p).bytes(), call.value(p));
        case FIELD -> entry.setScalar(at, type(p).leaves().get(part).bytes(), call.field(p, part));
        case BUFFER -> setArray(at, launch, p);
        case OFFSET -> entry.setScalar(at, Integer.BYTES, offset(call, p));
        case LENGTH -> entry.setScalar(at, Integer.BYTES, call.value(p));
        case INNER -> entry.setScalar(at, Integer.BYTES, call.inner(p, part));
        case WRITTEN ->
            entry.setBuffer(at, own(launch.copies == null ? null : launch.copies.flags(p)));
        case RESULTS, SPILL -> entry.setBuffer(at, own(launch.scratch));
        case OUTPUT -> entry.setBuffer(at, own(requireNonNull(launch.prints).buffer));
        case FILLED -> entry.setBuffer(at, own(requireNonNull(launch.partials).filled()));
        case PARTIALS -> entry.setBuffer(at, requireNonNull(launch.partials).bind(bindings));
        case FAULTS -> {
          DeviceBuffer records = context.log.slots(launch.queue).nextBuffer();
          entry.setBuffer(
              at, context.queues.traits.sharesBuffers() ? records.handle : own(records));
        }
        case SLOT -> {
          entry.setScalar(at, Integer.BYTES, context.log.slots(launch.queue).nextInBuffer());
          entry.ignore(at);
        }
      }
    }
  }

  private ValueType type(int parameter) {
    return parameters.get(parameter).type();
  }

  /** Binds a buffer that belongs to this launch alone. */
  private @Nullable Handle own(@Nullable DeviceBuffer buffer) {
    return buffer == null ? null : bindings.add(buffer, true);
  }

  private void setArray(int at, Launch launch, int parameter) {
    boolean writes = parameters.get(parameter).written();
    Span span = launch.call.deviceArray(parameter);
    if (span != null) {
      bindings.add(span, writes);
      launch.plan.entry.setArray(at, BufferStorage.buffer(span));
      return;
    }
    JavaArrayCopy copy = requireNonNull(launch.copies).of(parameter);
    if (launch.rangeCount == 0 || !copy.use.own()) {
      bindings.add(copy.buffer(), writes);
    } else {
      TransferRange range = copy.range(launch.rangeFirst, launch.rangeCount);
      bindings.add(copy.buffer(), range.start(), range.end(), writes);
    }
    launch.plan.entry.setBuffer(at, copy.buffer().handle);
  }

  private static int offset(Call call, int parameter) {
    Span span = call.deviceArray(parameter);
    return span == null ? 0 : span.offset();
  }
}
