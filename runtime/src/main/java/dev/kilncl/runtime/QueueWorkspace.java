package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.bridge.Workspace;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The workspace of a further queue, or else of a context's own. */
final class QueueWorkspace implements Workspace {
  private record Kind(ElementType element, BiFunction<Home, Span, DeviceArray> handle) {}

  private static final Map<Class<?>, Kind> KINDS =
      Map.of(
          DeviceBooleans.class, new Kind(ElementType.BOOLEAN, DeviceBooleans::new),
          DeviceBytes.class, new Kind(ElementType.BYTE, DeviceBytes::new),
          DeviceShorts.class, new Kind(ElementType.SHORT, DeviceShorts::new),
          DeviceChars.class, new Kind(ElementType.CHAR, DeviceChars::new),
          DeviceInts.class, new Kind(ElementType.INT, DeviceInts::new),
          DeviceLongs.class, new Kind(ElementType.LONG, DeviceLongs::new),
          DeviceFloats.class, new Kind(ElementType.FLOAT, DeviceFloats::new),
          DeviceDoubles.class, new Kind(ElementType.DOUBLE, DeviceDoubles::new));

  // One of the two is null.
  private final @Nullable DeviceContext context;
  private final @Nullable DeviceQueue further;

  private final ContextCore core;
  private final WorkQueue queue;

  QueueWorkspace(DeviceContext context) {
    this.context = context;
    further = null;
    core = context.requireOpen();
    queue = core.backend.mainQueue();
  }

  QueueWorkspace(DeviceQueue further) {
    further.backend();
    this.further = further;
    context = null;
    core = further.context;
    queue = further.queue;
  }

  @Override
  public Device device() {
    return core.device;
  }

  @Override
  public boolean owns(DeviceArray array) {
    if (further == null) {
      return Objects.requireNonNull(context).owns(array);
    }
    further.backend();
    return array.context == core;
  }

  @Override
  public <L> L launcher(Function<DeviceContext, L> onContext, Function<DeviceQueue, L> onQueue) {
    return further == null
        ? onContext.apply(Objects.requireNonNull(context))
        : onQueue.apply(further);
  }

  @Override
  public <A extends DeviceArray> A reserve(Class<A> type, int length) {
    if (length < 0) {
      throw new IllegalArgumentException(
          "A temporary array would have more than 2^31 - 1 elements");
    }
    Kind kind = Objects.requireNonNull(KINDS.get(type));
    return type.cast(
        kind.handle.apply(new Home(core, null), core.backend.reserve(kind.element, length)));
  }

  @Override
  public void clear(DeviceArray array) {
    array.fillAll(array.span.storage.type.newArray(1), queue);
  }

  @Override
  public void copy(DeviceArray from, DeviceArray to) {
    to.copyAll(from, queue);
  }
}
