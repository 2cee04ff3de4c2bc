package dev.kilncl.runtime.internal.opencl.launch;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.Signature;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.BufferStorage;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.program.Arguments;
import dev.kilncl.runtime.internal.opencl.transfer.TransferRange;
import org.jspecify.annotations.Nullable;

/** Computes the arguments that one version lists. Needs the lock of the queues. */
final class ArgumentSetter {
  /** Those that were set last. */
  final Arguments arguments;

  private final OpenClContext context;
  private final Signature signature;
  private final Bindings bindings;

  // By argument.
  private final Version.Source[] sources;
  private final int[] parameters;

  /** What the version says, but for an index its OpenCL dimension. */
  private final int[] parts;

  ArgumentSetter(OpenClContext context, Signature signature, Version version, Bindings bindings) {
    this.context = context;
    this.signature = signature;
    this.bindings = bindings;
    int count = version.arguments().size();
    arguments = new Arguments(new int[count]);
    sources = new Version.Source[count];
    parameters = new int[count];
    parts = new int[count];
    for (int at = 0; at < count; at++) {
      Version.Argument argument = version.arguments().get(at);
      int p = argument.parameter();
      sources[at] = argument.source();
      parameters[at] = p;
      parts[at] =
          p >= 0 && p < signature.indexCount ? signature.spec.axes().indexOf(p) : argument.part();
      arguments.sizes[at] = size(argument);
      arguments.rotating = sources[at] == Version.Source.SLOT ? at : arguments.rotating;
    }
  }

  private int size(Version.Argument argument) {
    return switch (argument.source()) {
      case FIRST, SCALAR -> type(argument).bytes();
      case FIELD -> type(argument).leaves().get(argument.part()).bytes();
      case COUNT, FIRST_GROUP, GROUPS, LANES, PHASE, DIRECT, TERM, OFFSET, LENGTH, INNER, SLOT ->
          Integer.BYTES;
      case BUFFER, WRITTEN, RESULTS, SPILL, OUTPUT, FILLED, PARTIALS, FAULTS -> 0;
    };
  }

  private ValueType type(Version.Argument argument) {
    return signature.spec.parameters().get(argument.parameter()).type();
  }

  /** Sets those of a launch's current piece, and binds the buffers among them. */
  void set(Launch launch) {
    Call call = launch.call;
    long[] scalars = arguments.scalars;
    bindings.clear();
    for (int at = 0; at < sources.length; at++) {
      // Most are of these kinds, which take no call. A switch would.
      Version.Source source = sources[at];
      int p = parameters[at];
      if (source == Version.Source.BUFFER) {
        setArray(at, launch, p);
      } else if (source == Version.Source.OFFSET) {
        Span span = call.spans[p];
        scalars[at] = span == null ? 0 : span.offset;
      } else if (source == Version.Source.LENGTH || source == Version.Source.SCALAR) {
        scalars[at] = call.values[p];
      } else if (source == Version.Source.FIRST) {
        scalars[at] = launch.rangeFirst + launch.piece.first[parts[at]];
      } else if (source == Version.Source.COUNT) {
        scalars[at] = launch.piece.count[parts[at]];
      } else if (arguments.sizes[at] > 0) {
        scalars[at] = scalar(launch, source, p, parts[at]);
      } else {
        arguments.buffers[at] = buffer(launch, source, p);
      }
    }
  }

  private long scalar(Launch launch, Version.Source source, int parameter, int part) {
    return switch (source) {
      case FIRST_GROUP -> launch.piece.first[part] / launch.piece.local[part];
      case GROUPS -> launch.call.groups(part);
      case LANES -> launch.plan.schedule.sizes().width();
      case PHASE -> launch.phase;
      case DIRECT -> requireNonNull(launch.folds).partials == null ? 1 : 0;
      case TERM -> launch.plan.terms[part];
      case FIELD -> launch.call.field(parameter, part);
      case INNER -> launch.call.inner(parameter, part);
      case SLOT -> context.log.slots(launch.queue).nextInBuffer();
      default -> throw new AssertionError(source);
    };
  }

  private @Nullable Handle buffer(Launch launch, Version.Source source, int parameter) {
    return switch (source) {
      case WRITTEN -> own(flags(launch, parameter));
      case RESULTS, SPILL -> own(launch.scratch);
      case OUTPUT -> own(requireNonNull(launch.prints).buffer);
      case FILLED -> own(requireNonNull(launch.partials).filled());
      case PARTIALS ->
          launch.folds != null
              ? own(launch.folds.partials)
              : requireNonNull(launch.partials).bind(bindings);
      case FAULTS -> {
        DeviceBuffer records = context.log.slots(launch.queue).nextBuffer();
        yield context.queues.traits.sharesBuffers() ? records.handle : own(records);
      }
      default -> throw new AssertionError(source);
    };
  }

  private static @Nullable DeviceBuffer flags(Launch launch, int parameter) {
    Span marks = launch.call.marks == null ? null : launch.call.marks[parameter];
    if (marks != null) {
      return BufferStorage.buffer(marks);
    }
    return launch.copies == null ? null : launch.copies.flags(parameter);
  }

  /** Binds a buffer that belongs to this launch alone. */
  private @Nullable Handle own(@Nullable DeviceBuffer buffer) {
    return buffer == null ? null : bindings.add(buffer, true);
  }

  private void setArray(int at, Launch launch, int parameter) {
    boolean writes = signature.written[parameter];
    Span span = launch.call.spans[parameter];
    if (span != null) {
      DeviceBuffer buffer = ((BufferStorage) span.storage).buffer;
      long bytes = span.storage.elementBytes;
      arguments.arrays[at] = buffer;
      arguments.buffers[at] = bindings.add(buffer, span.offset * bytes, span.end * bytes, writes);
      return;
    }
    JavaArrayCopy copy = requireNonNull(launch.copies).of(parameter);
    arguments.arrays[at] = null;
    if (launch.rangeCount == 0 || !copy.use.own()) {
      arguments.buffers[at] = bindings.add(copy.buffer(), writes);
    } else {
      TransferRange range = copy.range(launch.rangeFirst, launch.rangeCount);
      arguments.buffers[at] = bindings.add(copy.buffer(), range.start(), range.end(), writes);
    }
  }
}
