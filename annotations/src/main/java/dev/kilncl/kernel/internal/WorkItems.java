package dev.kilncl.kernel.internal;

import dev.kilncl.kernel.WorkItem;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lends the runtime the constructor of {@link WorkItem}, which users cannot call. */
public final class WorkItems {
  private static volatile @Nullable Function<Lane, WorkItem> factory;

  private WorkItems() {}

  public static void install(Function<Lane, WorkItem> constructor) {
    factory = constructor;
  }

  public static WorkItem of(Lane lane) {
    try {
      MethodHandles.lookup().ensureInitialized(WorkItem.class);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    return Objects.requireNonNull(factory).apply(lane);
  }
}
