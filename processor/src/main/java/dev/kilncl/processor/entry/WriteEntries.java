package dev.kilncl.processor.entry;

import dev.kilncl.processor.group.GroupResources;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each version of a kernel the entry that its schedule calls for. */
public final class WriteEntries {
  private WriteEntries() {}

  public static KernelEntries run(Plan plan) {
    Combiner fold = Combiner.of(plan);
    List<KernelEntries.Version> versions = new ArrayList<>();
    for (Plan.Version version : plan.versions()) {
      GroupResources group =
          plan.spec().isGroup() ? GroupResources.of(version.program(), plan.spec()) : null;
      Entry entry =
          group == null
              ? overIndices(plan, version, fold)
              : new GroupEntry(plan, version, group).withBarriers(version.program());
      versions.add(new KernelEntries.Version(version, entry, group, null));
    }
    Entry finish =
        fold == null || fold.identity() == null
            ? null
            : FinishEntry.write(plan, fold, fold.identity());
    return new KernelEntries(plan, List.copyOf(versions), finish);
  }

  private static Entry overIndices(Plan plan, Plan.Version version, @Nullable Combiner fold) {
    if (fold != null) {
      return new ReductionEntry(plan, version, fold).write();
    }
    return switch (version.schedule().walk()) {
      case LOOPS, CPU_BINS, GPU_BINS -> BinnedEntry.write(plan, version);
      case TILE, CPU_TILE, GPU_TILE -> new TileEntry(plan, version).tile();
      case BLOCKS -> new TileEntry(plan, version).blocks();
      case STRIPS, CHUNKS -> new RowEntry(plan, version).strips();
      case ROW_TEAMS, COLUMN_TEAMS, SEGMENTS -> new TeamEntry(plan, version).teams();
      default -> new RowEntry(plan, version).vectors();
    };
  }
}
