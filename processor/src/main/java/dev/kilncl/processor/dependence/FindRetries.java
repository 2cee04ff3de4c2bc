package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Update}s that no one atomic operation can stand for, and that are retried. */
final class FindRetries {
  /** How many accesses before and after a store are looked at. */
  private static final int NEAR = 16;

  private final Trace trace;
  private @Nullable Regions regions;

  FindRetries(Trace trace) {
    this.trace = trace;
  }

  static List<Access> latest(List<Access> accesses) {
    return accesses.subList(Math.max(0, accesses.size() - NEAR), accesses.size());
  }

  /** Such as {@code a[k] = a[k] + u + v} on floats, which rounds twice. */
  @Nullable Update fold(Access store, @Nullable Operator operator, Access load) {
    Region region = regions().of(store, List.of(load), Set.of());
    return region == null ? null : new Update(store, operator, null, null, false, region);
  }

  /**
   * Such as {@code if (h[key[i]] < 255) h[key[i]]++} or {@code if (x[i] > 0) out[size[0]++] = i},
   * where no search could find a race.
   *
   * @param updating the earlier stores that are updates themselves
   */
  @Nullable Update any(Access store, List<Access> own, Set<Access> updating) {
    if (!store.element.isLoaded && store.place.guard().stream().noneMatch(c -> c.isLoaded)) {
      return null;
    }
    List<Access> candidates = new ArrayList<>(own);
    candidates.removeIf(
        load ->
            !load.hasElementOf(store)
                || !load.source.calls().equals(store.source.calls())
                || !load.place.loops().equals(store.place.loops()));
    Region region =
        candidates.isEmpty() ? null : regions().of(store, candidates, deferrable(store, updating));
    return region == null || isHalfOfSwap(store, region)
        ? null
        : new Update(store, null, null, null, false, region);
  }

  /** The plain stores to other arrays just before, which may wait until a try has succeeded. */
  private Set<Node> deferrable(Access store, Set<Access> updating) {
    Set<Node> stores = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Access other : latest(trace.accesses.subList(0, store.number))) {
      if (other.isStore()
          && !other.sharesOrigin(store)
          && (!updating.contains(other) || new Ownership(trace).apart(other, other).is(1))) {
        stores.add(other.node);
      }
    }
    return stores;
  }

  /**
   * Whether the old contents go to another element that was loaded too. An atomic for one would
   * mend nothing.
   */
  private boolean isHalfOfSwap(Access store, Region region) {
    int end = Math.min(store.number + NEAR, trace.accesses.size());
    List<Symbol> stored = new ArrayList<>();
    for (Access next : trace.accesses.subList(store.number + 1, end)) {
      if (next.isStore()
          && next.sharesOrigin(store)
          && next.element != store.element
          && isLoaded(next)) {
        stored.add(next.value);
      }
    }
    Set<Symbol> parts = Symbols.below(stored);
    return region.loads().stream().anyMatch(load -> parts.contains(load.value));
  }

  private boolean isLoaded(Access store) {
    return latest(trace.accesses.subList(0, store.number)).stream()
        .anyMatch(load -> load.isLoad() && load.hasElementOf(store));
  }

  private Regions regions() {
    if (regions == null) {
      regions = new Regions(trace.kernel.program());
    }
    return regions;
  }
}
